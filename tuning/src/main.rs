//! The toolkit that takes Ferz from nothing to a tested network.

mod child;
mod files;
mod flags;
mod games;
mod inspect;
mod label;
mod model;
mod outputs;
mod policy;
mod progress;
mod random;
mod record;
mod shard;
mod train;
mod wdl;

use std::{io::Write, process::ExitCode};

use clap::Parser;

/// Labels positions, trains networks and runs matches for the Ferz chess engine.
#[derive(Parser)]
#[command(name = "ferz-tuning", version)]
enum Command {
    Label(label::Arguments),
    Inspect(inspect::Arguments),
    Train(train::Arguments),
    Rounds(train::rounds::Arguments),
    Export(train::export::Arguments),
    Policy(policy::Arguments),
    Match(games::MatchArguments),
    Sprt(games::SprtArguments),
    Spsa(games::spsa::Arguments),
    Wdl(wdl::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Label(arguments) => label::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
        Command::Rounds(arguments) => train::rounds::run(&arguments),
        Command::Export(arguments) => train::export::run(&arguments),
        Command::Policy(arguments) => policy::run(&arguments),
        Command::Match(arguments) => games::run_match(&arguments),
        Command::Sprt(arguments) => games::run_sprt(&arguments),
        Command::Spsa(arguments) => games::spsa::run(&arguments),
        Command::Wdl(arguments) => wdl::run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
