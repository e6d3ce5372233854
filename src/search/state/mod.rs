//! What a search remembers of positions: the transposition table, and the path from the root.

mod cuckoo;
pub mod path;
pub mod table;
