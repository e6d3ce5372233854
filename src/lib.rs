//! Ferz is a chess engine, and the library that it is built from.
#![warn(missing_docs)]

pub mod chess;
mod memory;
mod nnue;
pub mod notation;
mod simd;

/// What the training tools and the benchmarks need beyond the public API. Any release may change it.
#[cfg(feature = "internals")]
pub mod internals {
    pub use crate::nnue::*;
}
