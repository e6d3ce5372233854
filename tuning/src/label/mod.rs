//! The `label` subcommand: a pool of teachers fills the shards that a folder still lacks.

mod game;
mod starts;
mod teacher;

use std::{
    fs,
    num::NonZeroUsize,
    path::PathBuf,
    sync::Mutex,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::ProgressBar;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use self::{starts::Starts, teacher::Teacher};
use crate::{
    progress,
    record::Record,
    shard::{self, Labels, Manifest},
};

/// How often a teacher may fail on one shard before the job gives up.
const ATTEMPTS: u32 = 4;

/// Label positions with a UCI engine as teacher. Run it again to resume, or with more positions to extend.
#[derive(clap::Args)]
pub struct Arguments {
    /// The engine that scores positions: a path, or a name on the PATH
    #[arg(long)]
    teacher: PathBuf,
    /// How many positions the folder should hold from this seed, rounded up to whole shards
    #[arg(long)]
    positions: u64,
    /// The folder for the shards
    #[arg(long)]
    out: PathBuf,
    /// Runs with different seeds make different games, and may share a folder
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Teachers to run at once [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Lines to ask of each search; each gives a label
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(1..=218))]
    lines: u32,
    /// The depth of each search
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=100))]
    depth: u32,
    /// Training reads a score as an expected result of sigmoid(centipawns / this)
    #[arg(long, default_value_t = 170, value_parser = value_parser!(u32).range(1..))]
    score_scale: u32,
    /// Positions in a shard, which then ends with the game in hand
    #[arg(long, default_value_t = 250_000, value_parser = value_parser!(u64).range(1..=10_000_000))]
    shard_size: u64,
    /// Seconds after which a silent teacher is restarted
    #[arg(long, default_value_t = 30, value_parser = value_parser!(u64).range(1..))]
    patience: u64,
}

impl Arguments {
    fn manifest_path(&self, shard: u64) -> PathBuf {
        self.out.join(format!("seed{}-{shard:06}.json", self.seed))
    }

    fn recipe(&self) -> String {
        let Self { seed, lines, depth, score_scale, shard_size, .. } = self;
        format!(
            "--seed {seed} --lines {lines} --depth {depth} --score-scale {score_scale} --shard-size {shard_size}"
        )
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let out = arguments.out.display();
    fs::create_dir_all(&arguments.out).with_context(|| format!("cannot create {out}"))?;
    let missing = missing_shards(arguments)?;
    let threads = arguments.threads.map_or_else(thread::available_parallelism, Ok)?.get().min(missing.len());
    let job = Job {
        arguments,
        starts: Starts::new(),
        bar: progress::bar(missing.len() as u64 * arguments.shard_size, "positions"),
        queue: Mutex::new(missing.into_iter()),
    };
    let started = Instant::now();
    let written = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(|| job.work())).collect();
        workers.into_iter().map(|worker| worker.join().expect("workers do not panic")).sum::<Result<u64>>()
    })?;
    job.bar.finish_and_clear();
    let seconds = started.elapsed().as_secs_f64();
    println!("{written} new positions in {out}: {seconds:.1} s, {:.0} a second", written as f64 / seconds);
    Ok(())
}

fn missing_shards(arguments: &Arguments) -> Result<Vec<u64>> {
    let mut missing = Vec::new();
    for shard in 0..arguments.positions.div_ceil(arguments.shard_size) {
        let path = arguments.manifest_path(shard);
        if path.exists() {
            let recipe = Manifest::read(&path)?.labels.recipe;
            ensure!(
                recipe == arguments.recipe(),
                "{} was made with `{recipe}`: use the same settings, or another seed",
                path.display()
            );
        } else {
            missing.push(shard);
        }
    }
    Ok(missing)
}

struct Job<'a> {
    arguments: &'a Arguments,
    starts: Starts,
    queue: Mutex<std::vec::IntoIter<u64>>,
    bar: ProgressBar,
}

impl Job<'_> {
    /// Fills shards until none is left, and returns the number of positions written.
    fn work(&self) -> Result<u64> {
        let queue = || self.queue.lock().expect("workers do not panic");
        let mut teacher = None;
        let mut written = 0;
        loop {
            let Some(shard) = queue().next() else { return Ok(written) };
            // A failure empties the queue, so that the other workers end with the shards they hold.
            written += self.fill(shard, &mut teacher).inspect_err(|_| queue().by_ref().for_each(drop))?;
        }
    }

    fn fill(&self, shard: u64, teacher: &mut Option<Teacher>) -> Result<u64> {
        let mut attempt = 1;
        let (records, games, labels) = loop {
            match self.play_shard(shard, teacher) {
                Ok(played) => break played,
                Err(error) if attempt == ATTEMPTS => {
                    let name = self.arguments.teacher.display();
                    return Err(error.context(format!("the teacher {name} failed {ATTEMPTS} times")));
                }
                Err(_) => (attempt, *teacher) = (attempt + 1, None),
            }
        };
        shard::write(&self.arguments.manifest_path(shard), &records, games, labels)?;
        Ok(records.len() as u64)
    }

    /// A shard depends only on the settings and its number, so one that was cut off is simply played again.
    fn play_shard(&self, shard: u64, teacher: &mut Option<Teacher>) -> Result<(Vec<Record>, u32, Labels)> {
        let arguments = self.arguments;
        let teacher = match teacher {
            Some(teacher) => teacher,
            None => {
                let patience = Duration::from_secs(arguments.patience);
                teacher.insert(Teacher::start(&arguments.teacher, arguments.lines, patience)?)
            }
        };
        teacher.forget()?;
        let stream = Xoshiro256PlusPlus::seed_from_u64(arguments.seed).next_u64();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(stream ^ shard);
        let (mut records, mut games) = (Vec::new(), 0);
        while (records.len() as u64) < arguments.shard_size {
            let start = self.starts.pick(teacher.variant(), &mut rng);
            let labelled = game::label_lines(teacher, start, arguments.depth, games)?;
            self.bar.inc(labelled.len() as u64);
            records.extend(labelled);
            games += 1;
        }
        let labels = Labels {
            score_scale: arguments.score_scale as f32,
            results_trainable: false,
            teacher: teacher.name().into(),
            recipe: arguments.recipe(),
        };
        Ok((records, games, labels))
    }
}
