//! A training run in progress: its steps, and the network, checkpoint and chart that it writes.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use super::{
    chart,
    checkpoint::{Checkpoint, Progress, Report},
    data::Data,
    export,
    settings::{Schedule, Settings},
};
use crate::{
    files,
    flags::Threads,
    model::{Batch, Sample, Step},
    outputs::{self, Force, Lock},
    progress::{self, say},
};

pub const AFRESH: &str = "to start afresh, remove it or choose another --out";

#[derive(clap::Args)]
pub struct Flags {
    /// The network to write. Beside it go OUT.checkpoint, the chart OUT.svg and, for the run, a shuffled copy of the data
    #[arg(long)]
    pub out: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub threads: Threads,
    /// Seconds between checkpoints
    #[arg(long, default_value_t = 60)]
    save_every: u64,
    #[command(flatten)]
    pub force: Force,
}

impl Flags {
    pub fn checkpoint_path(&self) -> PathBuf {
        self.out.with_added_extension("checkpoint")
    }

    fn chart_path(&self) -> PathBuf {
        self.out.with_added_extension("svg")
    }

    pub fn scratch_folder(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(&self.out)?.with_file_name(""))
    }
}

pub struct Run<'a> {
    flags: &'a Flags,
    pub checkpoint: Checkpoint,
    pub is_resumed: bool,
    _locks: Vec<Lock>,
}

impl<'a> Run<'a> {
    /// Takes the run's files, and goes on from its checkpoint if there is one. It writes nothing yet.
    pub fn open(flags: &'a Flags, mut inputs: Vec<PathBuf>) -> Result<Self> {
        let (settings, path) = (&flags.settings, flags.checkpoint_path());
        inputs.extend(settings.start.clone());
        let outputs = [&flags.out, &path, &flags.chart_path()];
        let _locks =
            outputs.into_iter().map(|output| outputs::claim(output, &inputs)).collect::<Result<_>>()?;

        let is_resumed = path.exists();
        let checkpoint = if is_resumed {
            let checkpoint = Checkpoint::read(&path)?;
            ensure!(
                checkpoint.is_of(settings),
                "{} is from a run with other settings or another --start, {}: {AFRESH}",
                path.display(),
                serde_json::to_string(&checkpoint.progress.settings)?
            );
            export::check_replaceable(&flags.out, &checkpoint.model.to_weights(), flags.force)?;
            checkpoint
        } else {
            flags.force.check(&flags.out)?;
            flags.force.check(&flags.chart_path())?;
            Checkpoint { model: settings.first_model()?, progress: Progress::new(settings) }
        };
        Ok(Self { flags, checkpoint, is_resumed, _locks })
    }

    pub fn save(&self) -> Result<()> {
        self.checkpoint.write(&self.flags.checkpoint_path())
    }

    /// Takes the steps that remain up to `last`, of those that follow `first` and draw on `data`.
    pub fn train(
        &mut self,
        data: &Data,
        held_out: &[Sample],
        schedule: &Schedule,
        [first, last]: [u64; 2],
    ) -> Result<()> {
        let (settings, shape) = (&self.flags.settings, *self.checkpoint.model.shape());
        let loss = settings.loss();
        let held_out_batches: Vec<_> =
            held_out.chunks(16_384).map(|samples| Batch::new(&shape, samples)).collect();

        let (steps_before, batch_size) =
            (self.checkpoint.progress.steps_done.clamp(first, last), schedule.batch);
        let bar = progress::resumed_bar(steps_before * batch_size, schedule.steps * batch_size, "positions");
        let (started, mut saved) = (Instant::now(), Instant::now());
        let mut stream = data.stream((steps_before - first) * batch_size)?;
        let mut next_batch = || stream.take(batch_size as usize).map(|samples| Batch::new(&shape, &samples));
        let mut batch = next_batch()?;
        // The checkpoint comes first, as it shows that the chart is this run's.
        self.save()?;
        for step in steps_before + 1..=last {
            let Checkpoint { model, progress } = &mut self.checkpoint;
            let update = Step::new(step, schedule.learning_rate(step), settings.weight_decay);
            let train = || model.train_step(&batch, loss, update, schedule.rounding(step));
            let (batch_loss, next) = rayon::join(train, &mut next_batch);
            batch = next?;
            progress.steps_done = step;
            progress.recent_loss_sum += batch_loss;
            bar.inc(batch_size);

            if step == last || schedule.reports_after(step) {
                let recent_steps = step.saturating_sub(progress.reports.last().map_or(0, |last| last.step));
                let losses =
                    held_out_batches.iter().map(|batch| model.loss(batch, loss) * batch.targets.len() as f32);
                let report = Report {
                    step,
                    epoch: (step * batch_size) as f32 / schedule.positions as f32,
                    training_loss: std::mem::take(&mut progress.recent_loss_sum) / recent_steps as f32,
                    held_out_loss: losses.sum::<f32>() / held_out.len() as f32,
                };
                bar.set_message(format!("(held-out loss {:.6})", report.held_out_loss));
                progress.reports.push(report);
                files::write_whole(&self.flags.chart_path(), chart::draw(&progress.reports).as_bytes())?;
            }
            if step == last || saved.elapsed() >= Duration::from_secs(self.flags.save_every) {
                self.save()?;
                saved = Instant::now();
            }
        }
        bar.finish_and_clear();
        say!("trained on {}", progress::rate((last - steps_before) * batch_size, "positions", started));
        if let Some(Report { training_loss, held_out_loss, .. }) = self.checkpoint.progress.reports.last() {
            say!("training loss {training_loss:.6}, held-out loss {held_out_loss:.6}");
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        export::write(&mut self.checkpoint.model, &self.flags.out, self.flags.force)
    }
}
