//! Ferz is a chess engine, and the library that it is built from.
#![warn(missing_docs)]

pub mod chess;
pub mod engine;
mod memory;
mod nnue;
pub mod notation;
mod search;
#[allow(missing_docs)]
mod simd;
pub mod uci;

/// What the training tools and the benchmarks need beyond the public API. Any release may change it.
#[cfg(feature = "internals")]
pub mod internals {
    pub use crate::{
        nnue::*,
        simd::{Block, CpuLevel, Isa, LANES},
        with_isa,
    };
}
