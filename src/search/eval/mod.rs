//! What the network's output misses: corrections, known endings, the fifty-move count and stalemate.

pub mod correction;
pub mod endgame;
#[cfg(all(test, feature = "syzygy"))]
mod endgame_proofs;
pub mod fifty_moves;
mod kpk;
pub mod mating;
pub mod stalemate;
