//! Alpha-beta search with its move ordering, transposition table, time management and threads.
//!
//! Read from the outside in: `threads` starts one `Searcher` for each thread, `deepening` runs its iterations,
//! `root` searches the root moves, and `node` is the spine that every other position goes through.

mod clock;
mod control;
mod correction;
mod cuckoo;
mod deepening;
mod endgame;
#[cfg(all(test, feature = "syzygy"))]
mod endgame_proofs;
mod evaluation;
mod events;
pub mod exchange;
mod extension;
mod fifty_moves;
mod handicap;
mod hints;
mod history;
mod kpk;
mod learning;
mod limits;
mod mating;
mod node;
mod options;
mod outcome;
pub mod params;
mod path;
mod picker;
mod pruning;
mod quiescence;
mod reduction;
mod root;
mod score;
mod searcher;
mod stalemate;
mod table;
mod tablebase;
mod threads;

pub use control::Control;
pub use events::{Analysis, Bound, Chances, Event, Line, Score, Stats};
pub use handicap::{ELO_RANGE, Handicap};
pub use limits::{Clock, Limits};
pub use options::Options;
pub use outcome::WdlModel;
pub use searcher::Worker;
pub use table::Table;
pub use threads::{Request, search};

/// No line is followed further than this many half-moves.
const MAX_PLY: usize = 240;
/// The deepest iteration.
pub const MAX_DEPTH: i32 = 220;
