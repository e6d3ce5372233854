//! What `review` and `solve` share: the files to read, and how hard to search each position.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::value_parser;
use ferz::engine::{Engine, Limits};

use super::source::Source;

/// What stands beside the progress bar.
pub const POSITIONS_LEFT: &str = "{pos}/{len} positions, {eta} left";
const DEFAULT_NODES: u64 = 300_000;

#[derive(clap::Args)]
pub struct Task {
    #[command(flatten)]
    pub source: Source,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("limit").args(["depth", "nodes", "time"]))]
pub struct Effort {
    /// Search each position to this depth
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search this many nodes in each position [default: 300000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search each position for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    time: Option<u32>,
    /// Search with this many threads; with more than one, results vary from run to run
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The size of the transposition table
    #[arg(long, value_name = "MiB", default_value_t = 16, value_parser = value_parser!(u32).range(1..))]
    hash: u32,
}

impl Effort {
    pub fn engine(&self) -> Result<Engine> {
        let mut engine = Engine::new()?;
        engine.options_mut().move_overhead = Duration::ZERO;
        engine.set_threads(self.threads.into()).context("--threads")?;
        engine.set_hash(self.hash as usize).context("--hash")?;
        Ok(engine)
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.depth = self.depth;
        limits.move_time = self.time.map(|milliseconds| Duration::from_millis(milliseconds.into()));
        limits.nodes = self.nodes.or((self.depth.is_none() && self.time.is_none()).then_some(DEFAULT_NODES));
        limits
    }
}
