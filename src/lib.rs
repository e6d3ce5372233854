//! Ferz is a chess engine, and the library that it is built from.
#![warn(missing_docs)]

pub mod chess;
pub mod notation;
mod simd;
