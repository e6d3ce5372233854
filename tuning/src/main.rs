//! The toolkit that takes Ferz from nothing to a tested network.

mod files;
mod label;
mod progress;
mod record;
mod shard;

use std::process::ExitCode;

use clap::Parser;

/// Labels positions, trains networks and runs matches for the Ferz chess engine.
#[derive(Parser)]
#[command(name = "ferz-tuning", version)]
enum Command {
    Label(label::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Label(arguments) => label::run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
