//! A perft as a user of the library would write it, beside the same on `cozy-chess`: `cargo bench --bench perft`.
//!
//! Both count the last ply in bulk. Ferz checks each move that it plays, and the peer does not.

mod common;

use std::hint::black_box;

use anyhow::Result;
use common::{cozy_perft_speed, print_heading, print_row, time_perfts};
use ferz::chess::{IllegalMove, Position};

const ROUNDS: u32 = 5;

fn perft(position: &Position, depth: u8) -> Result<u64, IllegalMove> {
    let moves = position.move_list();
    if depth == 1 {
        return Ok(moves.len() as u64);
    }
    let mut leaves = 0;
    for &mv in &moves {
        leaves += perft(&position.play(mv)?, depth - 1)?;
    }
    Ok(leaves)
}

fn main() -> Result<()> {
    let ours = || time_perfts(|fen, depth| Ok(perft(&black_box(fen.parse()?), depth)?));
    print_heading();
    print_row("perft, million leaves a second", ROUNDS, &ours, &cozy_perft_speed)
}
