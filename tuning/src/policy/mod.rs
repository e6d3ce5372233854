//! The `policy` subcommand: trains the engine's ordering of quiet moves on nodes of its own searches.

mod games;
mod model;

use std::{path::PathBuf, time::Instant};

use anyhow::Result;
use clap::value_parser;
use rand::seq::SliceRandom;

use self::model::Model;
use crate::{
    files,
    flags::Threads,
    outputs::{self, Force},
    progress::{self, say},
    random,
};

const BATCH: usize = 1024;
const LEARNING_RATE: f32 = 0.004;
/// One game in this many is held out.
const HELD_OUT_SHARE: usize = 32;

/// Train the policy, by which the engine orders quiet moves, on searches from self-play.
#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write. The engine is built with src/search/order/policy/ferz.policy
    #[arg(long)]
    out: PathBuf,
    /// How many games to learn from. At the default nodes, each takes about 2.5 MB of memory
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(2..=20_000))]
    games: u32,
    /// The nodes of each move's search, with those that the samples take
    #[arg(long, default_value_t = 10_000, value_parser = value_parser!(u32).range(1000..=1_000_000))]
    nodes: u32,
    /// Passes over the samples
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u32).range(1..=100))]
    epochs: u32,
    /// Decides the games and the order of the samples
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
}

pub fn run(Arguments { out, games, nodes, epochs, seed, threads, force }: &Arguments) -> Result<()> {
    let _lock = outputs::claim(out, &[])?;
    force.check(out)?;
    let started = Instant::now();
    let mut games = threads.pool()?.install(|| games::play(*games, *nodes, *seed))?;
    let held_out = Vec::from_iter(games.drain(..games.len().div_ceil(HELD_OUT_SHARE)).flatten());
    let mut samples = Vec::from_iter(games.into_iter().flatten());
    say!("sampled {}", progress::rate((samples.len() + held_out.len()) as u64, "nodes", started));

    let steps = u64::from(*epochs) * samples.len().div_ceil(BATCH) as u64;
    let (mut model, bar) = (Model::new(), progress::bar(steps, "batches"));
    for epoch in 1..=*epochs {
        samples.shuffle(&mut random::stream(*seed, u64::MAX - u64::from(epoch)));
        for batch in samples.chunks(BATCH) {
            let angle = std::f32::consts::PI * model.steps as f32 / steps as f32;
            model.train(batch, LEARNING_RATE * (1.0 + angle.cos()) / 2.0);
            bar.inc(1);
        }
        let (loss, hits) = model.test(&held_out);
        bar.suspend(|| {
            say!("epoch {epoch}: held-out loss {loss:.4}, first move cuts off in {:.1}%", 100.0 * hits)
        });
    }
    files::write_whole(out, &model.to_bytes())
}
