//! The toolkit that takes Ferz from nothing to a tested network.

mod export;
mod files;
mod flags;
mod label;
mod model;
mod progress;
mod random;
mod record;
mod shard;
mod train;

use std::process::ExitCode;

use clap::Parser;

/// Labels positions, trains networks and runs matches for the Ferz chess engine.
#[derive(Parser)]
#[command(name = "ferz-tuning", version)]
enum Command {
    Label(label::Arguments),
    Train(train::Arguments),
    Export(export::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Label(arguments) => label::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
        Command::Export(arguments) => export::run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
