//! The `export` subcommand: a model becomes a network file, once the engine is seen to agree with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use ferz::{
    chess::Position,
    internals::{Evaluator, MAX_EVAL, Network, SCORE_SCALE},
};
use rand::seq::IndexedRandom;

use crate::{
    files,
    model::{Batch, Model, Sample},
    random,
    record::Record,
    train::Checkpoint,
};

/// In the engine's units, of which 400 make the odds of winning e times as good. Only the rounding of
/// the output weights sets the two apart.
const MAX_MEAN_DIFFERENCE: f32 = 20.0;
const CHECKED_GAMES: usize = 20;
const CHECKED_PLIES: usize = 200;

/// Write the network of a checkpoint, which need not be finished.
#[derive(clap::Args)]
pub struct Arguments {
    /// A checkpoint that `train` wrote
    #[arg(long)]
    checkpoint: PathBuf,
    /// The network to write
    #[arg(long)]
    out: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    files::check_target(&arguments.out)?;
    write(&mut Checkpoint::read(&arguments.checkpoint)?.model, &arguments.out)
}

pub fn write(model: &mut Model, path: &Path) -> Result<()> {
    let weights = model.to_weights();
    let bytes = weights.to_bytes();
    let agreement = check(model, &bytes).with_context(|| format!("{} was not written", path.display()))?;
    files::write_whole(path, &bytes)?;
    println!("wrote {}: {} bytes, output scale {}", path.display(), bytes.len(), weights.output_scale);
    println!("{agreement}");
    Ok(())
}

/// Compares the model with the engine's evaluation by a network file, and says how well they agree.
fn check(model: &mut Model, file: &[u8]) -> Result<String> {
    let differences = differences(model, file)?;
    let mean = differences.iter().sum::<f32>() / differences.len() as f32;
    let (count, most) = (differences.len(), differences.into_iter().fold(0.0, f32::max));
    let report = format!(
        "on {count} positions the engine differs from the trainer by {mean:.1} on average \
         (the bound is {MAX_MEAN_DIFFERENCE}) and {most:.1} at most"
    );
    ensure!(mean <= MAX_MEAN_DIFFERENCE, report);
    Ok(report)
}

fn differences(model: &mut Model, file: &[u8]) -> Result<Vec<f32>> {
    let positions = random_positions();
    let sample = |position| Sample { record: Record::new(position, 0, 0.5, 0), target: 0.5 };
    let batch = Batch::new(model.shape(), &positions.iter().map(sample).collect::<Vec<_>>());
    let mut evaluator = Evaluator::new(Arc::new(Network::from_bytes(file)?), &positions[0], 0);
    let difference = |(position, output): (&Position, f32)| {
        evaluator.reset(position);
        let score = (output * SCORE_SCALE as f32).clamp(-MAX_EVAL as f32, MAX_EVAL as f32);
        (evaluator.evaluate(position) as f32 - score).abs()
    };
    Ok(positions.iter().zip(model.forward(&batch)).map(difference).collect())
}

/// Random games take the kings and the number of men through the buckets.
pub fn random_positions() -> Vec<Position> {
    let mut rng = random::stream(0, 0);
    let mut positions = Vec::new();
    for _ in 0..CHECKED_GAMES {
        let next = |position: &Position| position.play(*position.legal_moves().choose(&mut rng)?).ok();
        positions.extend(std::iter::successors(Some(Position::default()), next).take(CHECKED_PLIES));
    }
    positions
}
