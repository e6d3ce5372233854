use std::process::ExitCode;

use anyhow::Result;
use ferz::chess::{Position, Variant};

/// Count the sequences of legal moves of a given length, for each first move and in all
#[derive(clap::Args)]
pub struct Arguments {
    /// The length in half-moves
    depth: u32,
    /// The position, of standard chess or Chess960 [default: the start]
    #[arg(long)]
    fen: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    // Chess960's reading of a FEN includes the standard one, and the FEN written back names the rook where needed.
    let position =
        arguments.fen.as_ref().map(|fen| Position::from_fen(fen, Variant::Chess960)).transpose()?;
    let fen = position.unwrap_or_default().to_fen(Variant::Standard);
    super::uci::run_commands(format!("position fen {fen}\ngo perft {}", arguments.depth))
}
