//! What `ferz bench` and `ferz perft` share with the protocol. It is for that program alone, and no promise.

use std::io::Write;

pub use super::{bench::Bench, perft::parse_depth as parse_perft_depth};
use super::{output::Output, perft};
use crate::{
    chess::{Position, Variant},
    engine::{Control, Engine, EngineError},
};

pub fn bench(bench: &Bench, output: impl Write + Send + 'static) -> Result<(), EngineError> {
    bench.run(&Engine::new()?, &Control::default(), &Output::new(output))
}

pub fn perft(position: &Position, depth: u8, output: impl Write + Send + 'static) {
    perft::run(position, depth, Variant::Standard, &Control::default(), &Output::new(output));
}
