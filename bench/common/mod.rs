//! What the comparisons share: the perft positions, the `cozy-chess` peer, and the table of medians.

use std::{hint::black_box, time::Instant};

use anyhow::{Context, Result, ensure};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const PERFTS: [(&str, u8, u64); 2] = [(START, 6, 119_060_324), (KIWIPETE, 5, 193_690_690)];

pub type Measure<'a> = &'a dyn Fn() -> Result<f64>;

pub fn print_heading() {
    println!("{:<44}{:>10}{:>10}{:>8}", "median of each", "Ferz", "other", "ratio");
}

/// Takes the two measures in turn, so that a drift in the machine's speed meets both.
pub fn print_row(name: &str, rounds: u32, ours: Measure, other: Measure) -> Result<()> {
    let rounds = (0..rounds).map(|_| Ok((ours()?, other()?))).collect::<Result<Vec<_>>>()?;
    let median = |figure: fn(&(f64, f64)) -> f64| {
        let mut figures: Vec<_> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    let (ours, other, ratio) =
        (median(|round| round.0), median(|round| round.1), median(|round| round.0 / round.1));
    println!("{name:<44}{ours:>10.2}{other:>10.2}{ratio:>8.3}");
    Ok(())
}

/// Millions of leaves a second, from a function that counts them.
pub fn time_perfts(mut count: impl FnMut(&str, u8) -> Result<u64>) -> Result<f64> {
    let started = Instant::now();
    for (fen, depth, leaves) in PERFTS {
        ensure!(count(fen, depth)? == leaves, "a wrong count for {fen}");
    }
    Ok(PERFTS.iter().map(|perft| perft.2).sum::<u64>() as f64 / started.elapsed().as_secs_f64() / 1e6)
}

pub fn cozy_perft_speed() -> Result<f64> {
    fn count(board: &cozy_chess::Board, depth: u8) -> u64 {
        let mut leaves = 0;
        board.generate_moves(|moves| {
            if depth == 1 {
                leaves += moves.len() as u64;
            } else {
                for mv in moves {
                    let mut next = board.clone();
                    next.play_unchecked(mv);
                    leaves += count(&next, depth - 1);
                }
            }
            false
        });
        leaves
    }
    time_perfts(|fen, depth| {
        Ok(count(&black_box(fen.parse().ok().context("cozy-chess refused a FEN")?), depth))
    })
}
