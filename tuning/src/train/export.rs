//! The `export` subcommand: a model becomes a network file, once the engine is seen to agree with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use ferz::{
    chess::Variant,
    internals::{Evaluator, MAX_EVAL, Network, SCORE_SCALE, Weights},
};

use super::checkpoint::Checkpoint;
use crate::{
    files,
    model::{Batch, Model, Sample},
    outputs::{self, Force},
    progress::say,
    random,
    record::Record,
};

/// In the engine's units, of which 400 make the odds of winning e times as good. The engine rounds its
/// score towards zero, and scales it in fixed point.
const MAX_DIFFERENCE: f32 = 2.0;

/// Write the network of a checkpoint, which need not be finished.
#[derive(clap::Args)]
pub struct Arguments {
    /// A checkpoint that `train` wrote
    #[arg(long)]
    checkpoint: PathBuf,
    /// The network to write
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run(Arguments { checkpoint, out, force }: &Arguments) -> Result<()> {
    let _lock = outputs::claim(out, std::slice::from_ref(checkpoint))?;
    write(&mut Checkpoint::read(checkpoint)?.model, out, *force)
}

pub fn write(model: &mut Model, path: &Path, force: Force) -> Result<()> {
    let weights = model.to_weights();
    let bytes = weights.to_bytes();
    check(model, &bytes).with_context(|| format!("{} was not written", path.display()))?;
    check_replaceable(path, &weights, force)?;
    files::write_whole(path, &bytes)?;
    say!(
        "wrote {}: {} bytes; the engine agrees with the trainer within {MAX_DIFFERENCE}",
        path.display(),
        bytes.len()
    );
    Ok(())
}

/// A file that holds the same network, in any version of the format, loses nothing.
pub fn check_replaceable(path: &Path, weights: &Weights, force: Force) -> Result<()> {
    let is_same = files::read_network(Some(path)).is_ok_and(|file| file.weights == *weights);
    if is_same { Ok(()) } else { force.check(path) }
}

/// Compares the model with the engine's evaluation by a network file.
fn check(model: &mut Model, file: &[u8]) -> Result<()> {
    let positions = random::positions();
    let samples: Vec<_> =
        positions.iter().map(|position| Sample::new(Record::new(position, 0, 0.5, 0).board(), 0.5)).collect();
    let outputs = model.evaluate(&Batch::new(model.shape(), &samples));
    let mut evaluator = Evaluator::new(Arc::new(Network::from_bytes(file)?), 0);
    for (position, output) in positions.iter().zip(outputs) {
        evaluator.reset();
        let engine = evaluator.evaluate(position) as f32;
        let trainer = (output * SCORE_SCALE as f32).clamp(-MAX_EVAL as f32, MAX_EVAL as f32);
        ensure!(
            (engine - trainer).abs() <= MAX_DIFFERENCE,
            "the engine gives {engine} and the trainer {trainer:.1} for {}",
            position.to_fen(Variant::Standard)
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use ferz::internals::{
        Architecture::{Pairwise, Squared},
        Shape,
    };
    use rand::{RngExt, seq::SliceRandom};

    use super::*;

    #[test]
    fn the_check_passes_a_models_own_network_and_no_other() {
        for (architecture, mirrored) in [(Squared, false), (Squared, true), (Pairwise, true)] {
            let king_buckets = std::array::from_fn(|square| (square % 5) as u8);
            let shape = Shape {
                architecture,
                width: 128,
                threat_width: 64,
                mirrored,
                king_buckets,
                output_buckets: 8,
            };
            let mut weights = Model::random(shape, &mut random::stream(1, 0)).to_weights();
            // Makes the buckets of both kinds differ.
            weights.feature_weights.shuffle(&mut random::stream(2, 0));
            weights.output_weights.shuffle(&mut random::stream(3, 0));
            let rng = &mut random::stream(4, 0);
            weights.threat_weights.fill_with(|| rng.random_range(-20..=20));
            for head in &mut weights.heads {
                head.correction_weights.fill_with(|| rng.random_range(-0.5..0.5));
            }
            let mut model = Model::from_weights(&weights);
            check(&mut model, &weights.to_bytes()).unwrap();
            let mut others = [weights.clone(), weights.clone(), weights];
            others[0].shape.king_buckets.rotate_left(1);
            others[1].threat_weights.rotate_left(64);
            if architecture == Pairwise {
                others[2].heads.rotate_left(1);
            } else {
                others[2].output_weights.rotate_left(128);
            }
            for other in others {
                assert!(
                    check(&mut model, &other.to_bytes())
                        .unwrap_err()
                        .to_string()
                        .contains("the engine gives")
                );
            }
        }
    }
}
