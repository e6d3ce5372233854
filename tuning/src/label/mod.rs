//! The `label` subcommand: a pool of workers fills the shards that a folder still lacks.

mod game;
mod quiet;
mod searcher;
mod self_play;
mod starts;
mod teacher;
mod worker;

use std::{fs, path::PathBuf, sync::Mutex, thread, time::Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;

use self::{starts::Starts, worker::Worker};
use crate::{
    files,
    flags::Threads,
    progress::{self, say},
    shard::Shard,
};

/// Of one seed: their numbers have six digits.
const MAX_SHARDS: u64 = 1_000_000;

/// Label positions by a UCI engine or by self-play. Run it again to resume, or with more positions to extend.
#[derive(clap::Args)]
pub struct Arguments {
    /// The engine that scores positions: a path, or a name on the PATH
    #[arg(long, required_unless_present = "self_play")]
    teacher: Option<PathBuf>,
    /// In place of a teacher, record the scores and results of Ferz's own games
    #[arg(long, conflicts_with_all = ["teacher", "lines", "depth", "score_scale", "skip", "sampled", "patience"])]
    self_play: bool,
    /// How many positions the folder should hold from this seed, rounded up to whole shards
    #[arg(long)]
    positions: u64,
    /// The folder for the shards
    #[arg(long)]
    out: PathBuf,
    /// Runs with different seeds make different games, and may share a folder
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Lines to ask of each search; each gives a label
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(1..=i64::from(teacher::MAX_LINES)))]
    lines: u32,
    /// The depth of each search
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
    depth: u32,
    /// Training reads a score as an expected result of sigmoid(centipawns / this)
    #[arg(long, default_value_t = 170, value_parser = value_parser!(u32).range(1..))]
    score_scale: u32,
    /// Half-moves that Ferz plays at a glance after each of the teacher's, so that labels are less alike
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(0..=100))]
    skip: u32,
    /// The percentage of the teacher's games that start from a position inside a search by Ferz
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(0..=100))]
    sampled: u32,
    /// The percentage of games that start from an ending. Those are short, and give less than their share
    #[arg(long, default_value_t = 50, value_parser = value_parser!(u32).range(0..=100))]
    endings: u32,
    /// Each of Ferz's searches ends with the iteration that passes this many nodes
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u64).range(1..=100_000_000))]
    nodes: u64,
    /// The network for Ferz's searches [default: the one built in]
    #[arg(long)]
    network: Option<PathBuf>,
    /// Positions in a shard, which then ends with the game in hand; 10000 with --self-play
    #[arg(long, default_value_t = 250_000, default_value_if("self_play", "true", "10000"))]
    #[arg(value_parser = value_parser!(u64).range(1..=10_000_000))]
    shard_size: u64,
    /// Seconds after which a silent teacher is restarted
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u64).range(1..=1_000_000))]
    patience: u64,
}

impl Arguments {
    fn manifest_path(&self, shard: u64) -> PathBuf {
        self.out.join(format!("seed{}-{shard:06}.json", self.seed))
    }

    fn recipe(&self) -> Result<String> {
        let Self { seed, lines, depth, score_scale, skip, sampled, endings, nodes, shard_size, .. } = self;
        let teacher = format!(
            "--lines {lines} --depth {depth} --score-scale {score_scale} --skip {skip} --sampled {sampled}"
        );
        let network = crc32fast::hash(&files::read_network(self.network.as_deref())?.to_bytes());
        let ferz = format!("--nodes {nodes} --network crc32:{network:08x}");
        let source = if self.self_play { "--self-play" } else { &teacher };
        Ok(format!("--seed {seed} {source} --endings {endings} {ferz} --shard-size {shard_size}"))
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (out, recipe) = (arguments.out.display(), arguments.recipe()?);
    let missing = missing_shards(arguments, &recipe)?;
    fs::create_dir_all(&arguments.out).with_context(|| format!("cannot create {out}"))?;
    let threads = arguments.threads.count()?.min(missing.len());
    let bar = progress::bar(missing.len() as u64 * arguments.shard_size, "positions");
    let starts = Starts::new(arguments.endings);
    let (queue, started) = (Mutex::new(missing.into_iter()), Instant::now());
    let queue = || queue.lock().expect("workers do not panic");
    let work = || {
        let mut worker = Worker::new(arguments, &recipe, &starts, &bar)?;
        // A failure empties the queue, so that the other workers end with the shards they hold.
        std::iter::from_fn(|| queue().next())
            .map(|shard| worker.fill(shard).inspect_err(|_| queue().by_ref().for_each(drop)))
            .sum::<Result<u64>>()
    };
    let written = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().expect("workers do not panic")).sum::<Result<u64>>()
    })?;
    bar.finish_and_clear();
    say!("added to {out}: {}", progress::rate(written, "positions", started));
    Ok(())
}

fn missing_shards(arguments: &Arguments, recipe: &str) -> Result<Vec<u64>> {
    let shards = arguments.positions.div_ceil(arguments.shard_size);
    ensure!(shards <= MAX_SHARDS, "{shards} shards are more than the {MAX_SHARDS} that one seed may have");
    let mut missing = Vec::new();
    for number in 0..shards {
        let path = arguments.manifest_path(number);
        if path.exists() {
            let shard = Shard::open(&path)?;
            let found = &shard.manifest.labels.recipe;
            ensure!(
                found == recipe,
                "{} was made with `{found}`: use the same settings, or another seed",
                path.display()
            );
            shard.check_length()?;
        } else {
            missing.push(number);
        }
    }
    Ok(missing)
}
