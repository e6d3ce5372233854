//! The `train` subcommand: from shards to a network, with checkpoints on the way.

mod chart;
mod checkpoint;
mod data;
pub mod export;
mod king_buckets;
mod prune;
pub mod rounds;
mod run;
mod settings;

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use anyhow::{Context, Result, bail, ensure};

use self::{
    checkpoint::Progress,
    data::Data,
    run::{AFRESH, Flags, Run},
};
use crate::{progress::say, shard::Shard};

/// Train a network on shards. Run it again to resume.
#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of shards
    #[arg(long, required = true, num_args = 1..)]
    data: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(Arguments { data, flags }: &Arguments) -> Result<()> {
    let (present, settings) = (Shard::find(data)?, &flags.settings);
    let mut run = Run::open(flags, present.iter().flat_map(Shard::files).collect())?;
    let wanted = first_shards(&present, settings.positions);
    let shards = if run.is_resumed {
        resume(flags, &run.checkpoint.progress, &present, wanted)?
    } else {
        run.checkpoint.progress.shards = wanted.iter().map(Shard::identity).collect();
        wanted.to_vec()
    };
    flags.threads.pool()?.install(|| {
        let data = Data::mix(&shards, settings, &flags.scratch_folder()?, true)?;
        let schedule = settings.schedule(data.training_positions);
        let (positions, steps, batch) = (schedule.positions, schedule.steps, schedule.batch);
        say!(
            "{positions} positions to train on and {} held out; {steps} steps of {batch}",
            data.held_out.len()
        );
        run.train(&data, &data.held_out, &schedule, [0, steps])?;
        run.finish()
    })
}

/// As few as hold `positions`.
fn first_shards(shards: &[Shard], positions: Option<u64>) -> &[Shard] {
    let mut held = 0;
    let is_needed = |shard: &&Shard| {
        let before = held;
        held += shard.manifest.positions;
        positions.is_none_or(|wanted| before < wanted)
    };
    &shards[..shards.iter().take_while(is_needed).count()]
}

/// A run keeps the shards that it began with, so its folders may grow meanwhile. A new folder makes another run.
fn resume(flags: &Flags, progress: &Progress, present: &[Shard], wanted: &[Shard]) -> Result<Vec<Shard>> {
    let path = flags.checkpoint_path().display().to_string();
    ensure!(progress.rounds.is_none(), "{path} is from a run of `rounds`: {AFRESH}");
    let present: HashMap<_, _> = present.iter().map(|shard| (shard.identity(), shard)).collect();
    let shards: Option<Vec<_>> =
        progress.shards.iter().map(|identity| present.get(identity).copied().cloned()).collect();
    let shards =
        shards.with_context(|| format!("{path} is from a run with shards that are missing: {AFRESH}"))?;
    let folders: HashSet<_> = shards.iter().map(Shard::folder).collect();
    if let Some(folder) = wanted.iter().map(Shard::folder).find(|folder| !folders.contains(folder)) {
        bail!("{path} is from a run with other data, without the folder {}: {AFRESH}", folder.display());
    }
    let (step, used) = (progress.steps_done, shards.len());
    say!("resuming {path} after step {step}, on the {used} of {} shards that it began with", present.len());
    Ok(shards)
}
