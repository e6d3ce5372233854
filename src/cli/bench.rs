use std::process::ExitCode;

use anyhow::Result;

/// Search a fixed set of positions, and print the node count and the speed
#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search [default: 13]
    depth: Option<u32>,
    /// With more than one thread the count varies from run to run [default: 1]
    threads: Option<u32>,
    /// The size of the transposition table in MiB [default: 16]
    hash: Option<u32>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let numbers = [arguments.depth, arguments.threads, arguments.hash].into_iter().flatten();
    super::uci::run_commands(numbers.fold("bench".into(), |command, number| format!("{command} {number}")))
}
