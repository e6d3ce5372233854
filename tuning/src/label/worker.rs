//! One thread's part of a labelling job. A shard depends only on the settings and its number,
//! so one that was cut off is simply played again.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, ensure};
use ferz::{chess::Variant, internals::SCORE_SCALE};
use indicatif::ProgressBar;
use rand::RngExt;

use super::{
    Arguments, game,
    searcher::{Sampler, Searcher},
    self_play,
    starts::Starts,
    teacher::Teacher,
};
use crate::{
    random::{self, Generator},
    record::Record,
    shard::{self, Labels},
};

/// How often a teacher may fail on one shard before the job gives up.
const ATTEMPTS: u32 = 4;
/// So many games in a row without a label show that none will come.
const MAX_BARREN_GAMES: u32 = 100;

pub struct Worker<'a> {
    job: Job<'a>,
    teacher: Option<Teacher>,
    searcher: Searcher,
}

#[derive(Clone, Copy)]
struct Job<'a> {
    arguments: &'a Arguments,
    recipe: &'a str,
    starts: &'a Starts,
    bar: &'a ProgressBar,
}

struct Played {
    records: Vec<Record>,
    games: u32,
}

impl<'a> Worker<'a> {
    pub fn new(
        arguments: &'a Arguments,
        recipe: &'a str,
        starts: &'a Starts,
        bar: &'a ProgressBar,
    ) -> Result<Self> {
        let searcher = Searcher::new(arguments.network.as_deref(), arguments.nodes)?;
        Ok(Self { job: Job { arguments, recipe, starts, bar }, teacher: None, searcher })
    }

    /// Writes a shard, and returns the number of its positions.
    pub fn fill(&mut self, shard: u64) -> Result<u64> {
        let (Played { records, games }, labels) = match &self.job.arguments.teacher {
            Some(program) => (1..ATTEMPTS)
                .fold(self.ask_teacher(program, shard), |outcome, _| {
                    outcome.or_else(|_| self.ask_teacher(program, shard))
                })
                .with_context(|| format!("the teacher {} failed {ATTEMPTS} times", program.display()))?,
            None => self.play_itself(shard).context("self-play failed")?,
        };
        shard::write(&self.job.arguments.manifest_path(shard), &records, games, labels)?;
        Ok(records.len() as u64)
    }

    /// Keeps the teacher for the next shard only if all went well.
    fn ask_teacher(&mut self, program: &Path, shard: u64) -> Result<(Played, Labels)> {
        let Job { arguments, recipe, starts, .. } = self.job;
        let start = || Teacher::start(program, arguments.lines, Duration::from_secs(arguments.patience));
        let mut teacher = self.teacher.take().map_or_else(start, Ok)?;
        teacher.forget()?;
        self.searcher.forget();
        let mut sampler = Sampler::default();
        let played = self.job.play(shard, |number, rng| {
            let mut start = starts.pick(teacher.variant(), rng);
            if arguments.sampled > 0 && rng.random_ratio(arguments.sampled, 100) {
                start = sampler.sample(&mut self.searcher, start, rng)?;
            }
            game::label_lines(&mut teacher, &mut self.searcher, arguments, start, number)
        })?;
        let labels = Labels {
            score_scale: arguments.score_scale as f32,
            results_trainable: false,
            teacher: teacher.name().into(),
            recipe: recipe.into(),
        };
        self.teacher = Some(teacher);
        Ok((played, labels))
    }

    fn play_itself(&mut self, shard: u64) -> Result<(Played, Labels)> {
        let job = self.job;
        let played = job.play(shard, |number, rng| {
            self_play::play(&mut self.searcher, job.starts.pick(Variant::Chess960, rng), number)
        })?;
        let labels = Labels {
            score_scale: SCORE_SCALE as f32,
            results_trainable: true,
            teacher: concat!("Ferz ", env!("CARGO_PKG_VERSION")).into(),
            recipe: job.recipe.into(),
        };
        Ok((played, labels))
    }
}

impl Job<'_> {
    /// Plays games until the shard is full.
    fn play(
        self,
        shard: u64,
        mut play_game: impl FnMut(u32, &mut Generator) -> Result<Vec<Record>>,
    ) -> Result<Played> {
        let size = self.arguments.shard_size as usize;
        let mut rng = random::stream(self.arguments.seed, shard);
        let (mut records, mut games, mut barren_games) = (Vec::new(), 0, 0);
        while records.len() < size {
            let labelled = play_game(games, &mut rng)
                .and_then(|labelled| {
                    barren_games = if labelled.is_empty() { barren_games + 1 } else { 0 };
                    ensure!(barren_games < MAX_BARREN_GAMES, "{barren_games} games in a row gave no label");
                    Ok(labelled)
                })
                .inspect_err(|_| self.bar.dec(records.len() as u64))?;
            self.bar.inc(labelled.len().min(size - records.len()) as u64);
            records.extend(labelled);
            games += 1;
        }
        Ok(Played { records, games })
    }
}
