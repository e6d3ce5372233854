//! What the network's output misses: corrections, known endings, the fifty-move count and stalemate.

pub mod correction;
pub mod endgame;
pub mod fifty_moves;
mod kpk;
pub mod mating;
#[cfg(all(test, feature = "syzygy"))]
mod public_table_tests;
pub mod stalemate;
