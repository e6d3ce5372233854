//! The `train` subcommand: from shards to a network, with checkpoints on the way.

mod chart;
mod checkpoint;
mod data;
mod king_buckets;
mod settings;

use std::{
    collections::HashMap,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

pub use self::checkpoint::Checkpoint;
use self::{
    checkpoint::{Progress, Report},
    data::Data,
    settings::Settings,
};
use crate::{
    export, files,
    flags::Threads,
    model::{Batch, Loss, Step},
    progress::{self, say},
    shard::Shard,
};

/// Train a network on shards. Run it again to resume.
#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of shards
    #[arg(long, required = true, num_args = 1..)]
    data: Vec<PathBuf>,
    /// The network to write. Beside it go OUT.checkpoint, the chart OUT.svg and, for the run, a shuffled copy of the data
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    threads: Threads,
    /// Seconds between checkpoints
    #[arg(long, default_value_t = 60)]
    save_every: u64,
}

impl Arguments {
    fn checkpoint_path(&self) -> PathBuf {
        self.out.with_added_extension("checkpoint")
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    files::check_target(&arguments.out)?;
    let shards = Shard::find(&arguments.data)?;
    let (mut checkpoint, shards) = if arguments.checkpoint_path().exists() {
        resume(arguments, &shards)?
    } else {
        begin(arguments, shards)?
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.count()?).build()?;
    pool.install(|| {
        let folder = std::path::absolute(&arguments.out)?.with_file_name("");
        train(arguments, &Data::mix(&shards, &arguments.settings, &folder)?, &mut checkpoint)?;
        export::write(&mut checkpoint.model, &arguments.out)
    })
}

fn begin(arguments: &Arguments, mut shards: Vec<Shard>) -> Result<(Checkpoint, Vec<Shard>)> {
    let settings = arguments.settings.clone();
    let mut positions = 0;
    shards.retain(|shard| {
        let is_needed = settings.positions.is_none_or(|wanted| positions < wanted);
        positions += shard.manifest.positions;
        is_needed
    });
    let model = settings.first_model()?;
    let progress = Progress {
        settings,
        shards: shards.iter().map(Shard::identity).collect(),
        steps_done: 0,
        recent_loss_sum: 0.0,
        reports: Vec::new(),
    };
    Ok((Checkpoint { progress, model }, shards))
}

/// A run keeps the shards that it began with, so the folders may grow meanwhile.
fn resume(arguments: &Arguments, shards: &[Shard]) -> Result<(Checkpoint, Vec<Shard>)> {
    let checkpoint = Checkpoint::read(&arguments.checkpoint_path())?;
    let (path, progress) = (arguments.checkpoint_path().display().to_string(), &checkpoint.progress);
    let advice = "to start afresh, remove it or choose another --out";
    ensure!(
        progress.settings == arguments.settings,
        "{path} is from a run with other settings, {}: {advice}",
        serde_json::to_string(&progress.settings)?
    );
    let present: HashMap<_, _> = shards.iter().map(|shard| (shard.identity(), shard)).collect();
    let shards: Option<Vec<_>> =
        progress.shards.iter().map(|identity| present.get(identity).copied().cloned()).collect();
    let shards =
        shards.with_context(|| format!("{path} is from a run with shards that are missing: {advice}"))?;
    say!(
        "resuming {path} after step {}, on the {} shards that it began with",
        progress.steps_done,
        shards.len()
    );
    Ok((checkpoint, shards))
}

fn train(arguments: &Arguments, data: &Data, checkpoint: &mut Checkpoint) -> Result<()> {
    let (settings, shape) = (&arguments.settings, *checkpoint.model.shape());
    let loss = Loss { exponent: settings.loss_exponent, steepness: settings.steepness };
    let positions = data.training_positions;
    let schedule = settings.schedule(positions);
    let (steps, batch_size) = (schedule.steps, schedule.batch);
    say!(
        "{positions} positions to train on and {} held out; {steps} steps of {batch_size}",
        data.held_out.len()
    );
    let held_out: Vec<_> = data.held_out.chunks(16_384).map(|samples| Batch::new(&shape, samples)).collect();

    let steps_before = checkpoint.progress.steps_done.min(steps);
    let bar = progress::resumed_bar(steps_before * batch_size, steps * batch_size, "positions");
    let (started, mut saved) = (Instant::now(), Instant::now());
    let mut stream = data.stream(steps_before * batch_size)?;
    let mut next_batch = || stream.take(batch_size as usize).map(|samples| Batch::new(&shape, &samples));
    let mut batch = next_batch()?;
    for step in steps_before + 1..=steps {
        let Checkpoint { model, progress } = &mut *checkpoint;
        let update = Step::new(step, schedule.learning_rate(step), settings.weight_decay);
        let learn = || model.learn(&batch, loss, update, schedule.phase(step));
        let (batch_loss, next) = rayon::join(learn, &mut next_batch);
        batch = next?;
        progress.steps_done = step;
        progress.recent_loss_sum += batch_loss;
        bar.inc(batch_size);

        if schedule.reports_after(step) {
            let recent_steps = step.saturating_sub(progress.reports.last().map_or(0, |last| last.step));
            let losses = held_out.iter().map(|batch| model.loss(batch, loss) * batch.targets.len() as f32);
            let report = Report {
                step,
                epoch: (step * batch_size) as f32 / positions as f32,
                training_loss: std::mem::take(&mut progress.recent_loss_sum) / recent_steps as f32,
                held_out_loss: losses.sum::<f32>() / data.held_out.len() as f32,
            };
            bar.set_message(format!("(held-out loss {:.6})", report.held_out_loss));
            progress.reports.push(report);
            let chart = chart::draw(&progress.reports);
            files::write_whole(&arguments.out.with_added_extension("svg"), chart.as_bytes())?;
        }
        if step == steps || saved.elapsed() >= Duration::from_secs(arguments.save_every) {
            checkpoint.write(&arguments.checkpoint_path())?;
            saved = Instant::now();
        }
    }
    bar.finish_and_clear();
    say!("trained on {}", progress::rate((steps - steps_before) * batch_size, "positions", started));
    if let Some(Report { training_loss, held_out_loss, .. }) = checkpoint.progress.reports.last() {
        say!("training loss {training_loss:.6}, held-out loss {held_out_loss:.6}");
    }
    Ok(())
}
