use std::{io, process::ExitCode};

use anyhow::Result;
use ferz::{
    chess::{Position, Variant},
    uci::shell,
};

/// Count the sequences of legal moves of a given length, for each first move and in all
#[derive(clap::Args)]
pub struct Arguments {
    /// The length in half-moves
    #[arg(value_parser = shell::parse_perft_depth)]
    depth: u8,
    /// The position, of standard chess or Chess960 [default: the start]
    #[arg(long)]
    fen: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    // Chess960's reading of a FEN includes the standard one.
    let position =
        arguments.fen.as_ref().map(|fen| Position::from_fen(fen, Variant::Chess960)).transpose()?;
    shell::perft(&position.unwrap_or_default(), arguments.depth, io::stdout());
    Ok(ExitCode::SUCCESS)
}
