use std::{io, process::ExitCode};

use anyhow::Result;
use ferz::uci::shell::{self, Bench};

/// Search a fixed set of positions, and print the node count and the speed
#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search
    #[arg(default_value_t = Bench::DEFAULT.depth, value_parser = Bench::parse_depth)]
    depth: u32,
    /// With more than one thread the count varies from run to run
    #[arg(default_value_t = Bench::DEFAULT.threads, value_parser = Bench::parse_threads)]
    threads: u32,
    /// The size of the transposition table in MiB
    #[arg(default_value_t = Bench::DEFAULT.hash, value_parser = Bench::parse_hash)]
    hash: u32,
}

pub fn run(&Arguments { depth, threads, hash }: &Arguments) -> Result<ExitCode> {
    shell::bench(&Bench { depth, threads, hash }, io::stdout())?;
    Ok(ExitCode::SUCCESS)
}
