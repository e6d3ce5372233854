//! The policy in training.
//!
//! It is fitted beside the histories, so that it learns what they miss. The loss is the cross-entropy of a softmax over a
//! node's moves, against two targets: the moves that cut off and, as most nodes have none, how near each one came.

use bytemuck::Zeroable;
use ferz::internals::{
    LANES, Sample, SampledMove,
    policy::{LOGIT_SCALE, ROW_LENGTH, ROWS, Weights},
};

use crate::model::{
    optimiser::{Parameter, Step},
    row::Row,
};

const WEIGHT_DECAY: f32 = 0.03;
/// A move's surplus counts up to zero. A cutoff is worth this much more.
const CUTOFF_BONUS: f32 = 60.0;
/// A move whose surplus is lower by this gets 1 / e of the share.
const TEMPERATURE: f32 = 50.0;

struct Target {
    /// Of this target in the loss.
    weight: f32,
    /// The history that is worth a logit of 1. Histories say more of cutoffs than of near misses.
    history_scale: f32,
    /// A move's share, before the shares are brought to a sum of 1.
    share: fn(surplus: i32, best_surplus: i32) -> f32,
}

const CUTOFFS: Target =
    Target { weight: 1.0, history_scale: 21_000.0, share: |surplus, _| f32::from(surplus >= 0) };
const NEAR_MISSES: Target = Target {
    weight: 0.3,
    history_scale: 90_000.0,
    share: |surplus, best| ((merit(surplus) - merit(best)) / TEMPERATURE).exp(),
};

fn merit(surplus: i32) -> f32 {
    if surplus >= 0 { CUTOFF_BONUS } else { surplus as f32 }
}

pub struct Model {
    parameters: Vec<Parameter>,
    /// Those of the parameters, in the order of the engine's.
    weights: Vec<f32>,
    pub steps: u64,
}

impl Model {
    pub fn new() -> Self {
        let count = ROWS * ROW_LENGTH;
        Self { parameters: vec![Parameter::zeroed(); count / LANES], weights: vec![0.0; count], steps: 0 }
    }

    pub fn train(&mut self, batch: &[Sample], learning_rate: f32) {
        let mut gradients = vec![Row::ZERO; self.parameters.len()];
        for sample in batch {
            self.backward(sample, bytemuck::cast_slice_mut(&mut gradients));
        }
        self.steps += 1;
        let step = Step::new(self.steps, learning_rate, WEIGHT_DECAY);
        let rows = self.parameters.iter_mut().zip(self.weights.as_chunks_mut().0);
        for ((parameter, weights), gradient) in rows.zip(gradients) {
            step.apply(parameter, gradient, f32::from(i8::MAX) / LOGIT_SCALE as f32);
            *weights = parameter.weights.0;
        }
    }

    /// The mean loss and, of the nodes with a cutoff, the share in which the first move in order gives one.
    pub fn test(&self, samples: &[Sample]) -> (f32, f32) {
        let (mut total, mut hits, mut nodes) = (0.0, 0, 0);
        for sample in samples {
            let logits = self.forward(sample);
            total += f64::from(loss(&sample.moves, &logits).0);
            let order = CUTOFFS.with_histories(&sample.moves, &logits).zip(&sample.moves);
            let first = order.max_by(|a, b| a.0.total_cmp(&b.0));
            hits += u32::from(first.is_some_and(|(_, mv)| mv.surplus >= 0));
            nodes += u32::from(sample.moves.iter().any(|mv| mv.surplus >= 0));
        }
        (total as f32 / samples.len().max(1) as f32, hits as f32 / nodes.max(1) as f32)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.weights.iter().map(|weight| (weight * LOGIT_SCALE as f32).round() as i8 as u8).collect()
    }

    /// The logit of each move.
    fn forward(&self, sample: &Sample) -> Vec<f32> {
        let logit = |mv| terms(&sample.rows, mv).map(|(index, sign)| sign * self.weights[index]).sum::<f32>();
        sample.moves.iter().map(logit).collect()
    }

    fn backward(&self, sample: &Sample, gradients: &mut [f32]) {
        let (_, by_logit) = loss(&sample.moves, &self.forward(sample));
        for (mv, gradient) in sample.moves.iter().zip(by_logit) {
            terms(&sample.rows, mv).for_each(|(index, sign)| gradients[index] += sign * gradient);
        }
    }
}

/// The weights that make up a move's logit, each with its sign.
fn terms(rows: &[u16], &SampledMove { inputs, .. }: &SampledMove) -> impl Iterator<Item = (usize, f32)> {
    let column = |column: u16, sign| {
        rows.iter().map(move |&row| (usize::from(row) * ROW_LENGTH + usize::from(column), sign))
    };
    let extras = inputs.extras.map(|extra| (Weights::FIRST_EXTRA + usize::from(extra), 1.0));
    column(inputs.target, 1.0).chain(column(inputs.origin, -1.0)).chain(extras)
}

/// The loss of a node, and its gradient by each logit.
fn loss(moves: &[SampledMove], logits: &[f32]) -> (f32, Vec<f32>) {
    let (mut loss, mut gradients) = (0.0, vec![0.0; moves.len()]);
    let best = moves.iter().map(|mv| mv.surplus).max().unwrap_or(0);
    for target in [CUTOFFS, NEAR_MISSES] {
        let Some(shares) = normalise(moves.iter().map(|mv| (target.share)(mv.surplus, best))) else {
            continue;
        };
        let Some(chances) = normalise(target.with_histories(moves, logits).map(f32::exp)) else { continue };
        for ((gradient, share), chance) in gradients.iter_mut().zip(shares).zip(chances) {
            loss -= target.weight * share * chance.ln();
            *gradient += target.weight * (chance - share);
        }
    }
    (loss, gradients)
}

impl Target {
    fn with_histories(&self, moves: &[SampledMove], logits: &[f32]) -> impl Iterator<Item = f32> {
        moves.iter().zip(logits).map(|(mv, logit)| logit + mv.history as f32 / self.history_scale)
    }
}

/// To a sum of 1, if they have a sum.
fn normalise(values: impl Iterator<Item = f32>) -> Option<Vec<f32>> {
    let values = Vec::from_iter(values);
    let sum: f32 = values.iter().sum();
    sum.is_normal().then(|| values.into_iter().map(|value| value / sum).collect())
}

#[cfg(test)]
mod tests {
    use ferz::internals::policy::{Check, Inputs, Policy};
    use rand::RngExt;

    use super::*;
    use crate::random;

    /// Made-up results for real moves: those of knights cut off.
    fn samples() -> Vec<(ferz::chess::Position, Sample)> {
        let rng = &mut random::stream(1, 1);
        let sample = |position: ferz::chess::Position| {
            let inputs = Inputs::new(&position);
            let moves = position.legal_moves().into_iter().map(|mv| {
                let kind = position.piece_on(mv.from()).unwrap().kind();
                SampledMove {
                    inputs: inputs.of_move(kind, mv.from(), mv.to(), Check::None),
                    history: rng.random_range(-9000..9000),
                    surplus: if kind == ferz::chess::PieceKind::Knight {
                        5
                    } else {
                        rng.random_range(-300..0)
                    },
                }
            });
            (position, Sample { rows: Inputs::rows(&position).collect(), moves: moves.collect() })
        };
        random::positions().into_iter().step_by(10).map(sample).collect()
    }

    fn random_model() -> Model {
        let (mut model, rng) = (Model::new(), &mut random::stream(1, 2));
        model.weights.fill_with(|| rng.random_range(-2..=2) as f32 / LOGIT_SCALE as f32);
        model
    }

    #[test]
    fn the_engine_gives_the_trainers_logits() {
        let model = random_model();
        let mut weights: Box<Weights> = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(&model.to_bytes());
        let mut policy = Policy::new(Box::leak(weights));
        for (position, sample) in samples() {
            let logits = policy.logits(&position);
            let found = sample.moves.iter().map(|mv| logits.get(mv.inputs) as f32 / LOGIT_SCALE as f32);
            assert_eq!(Vec::from_iter(found), model.forward(&sample));
        }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        const NUDGE: f32 = 0.02;
        let mut model = random_model();
        for (_, sample) in samples().iter().take(20) {
            let mut gradients = vec![0.0; model.weights.len()];
            model.backward(sample, &mut gradients);
            for (index, _) in terms(&sample.rows, &sample.moves[0]) {
                let weight = model.weights[index];
                let [above, below, _] = [NUDGE, -NUDGE, 0.0].map(|nudge| {
                    model.weights[index] = weight + nudge;
                    loss(&sample.moves, &model.forward(sample)).0
                });
                assert!(((above - below) / (2.0 * NUDGE) - gradients[index]).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn training_puts_the_moves_that_cut_off_first() {
        let samples = Vec::from_iter(samples().into_iter().map(|(_, sample)| sample));
        let mut model = Model::new();
        let (loss, hits) = model.test(&samples);
        (0..10).for_each(|_| model.train(&samples, 0.05));
        let (trained_loss, trained_hits) = model.test(&samples);
        assert!(trained_loss < loss && hits < 0.5 && trained_hits > 0.95, "{hits} {trained_hits}");
    }
}
