//! AdamW, with weights clipped to what the network file can hold.

use bytemuck::{Pod, Zeroable};
use rand::{Rng, RngExt};

use super::row::Row;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// Added to each gradient, so that an idle weight's averages never become subnormal, which is slow.
const GRADIENT_FLOOR: f32 = 1e-15;

/// For threats and pawn pairs, as multiples of what other weights have.
const THREAT_RATE: f32 = 0.3;
const THREAT_DECAY: f32 = 3.0;

/// A row of weights, with the running averages of their gradients and of the squares of those.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Parameter {
    pub weights: Row,
    momentum: Row,
    variance: Row,
}

impl Parameter {
    pub fn new(weights: Row) -> Self {
        Self { weights, ..Self::zeroed() }
    }

    pub fn random(spread: f32, rng: &mut impl Rng) -> Self {
        Self::new(Row(std::array::from_fn(|_| rng.random_range(-spread..spread))))
    }
}

/// One step of the optimiser.
#[derive(Clone, Copy)]
pub struct Step {
    rate: f32,
    shrink: f32,
}

impl Step {
    /// Steps are numbered from 1.
    pub fn new(number: u64, learning_rate: f32, weight_decay: f32) -> Self {
        // Both averages start at zero, so early on they fall short by a known share.
        let share = |decay: f32| 1.0 - decay.powf(number as f32);
        Self {
            rate: learning_rate * share(VARIANCE_DECAY).sqrt() / share(MOMENTUM_DECAY),
            shrink: 1.0 - learning_rate * weight_decay,
        }
    }

    /// Threats are many and each is seldom seen, so they get a lower learning rate and more weight decay.
    pub fn for_threats(self) -> Self {
        Self { rate: self.rate * THREAT_RATE, shrink: (1.0 - (1.0 - self.shrink) * THREAT_DECAY).max(0.0) }
    }

    #[inline(always)]
    pub fn apply(self, parameter: &mut Parameter, gradient: Row, limit: f32) {
        let gradient = gradient.map(|value| value + GRADIENT_FLOOR);
        parameter.momentum = parameter.momentum * MOMENTUM_DECAY + gradient * (1.0 - MOMENTUM_DECAY);
        parameter.variance =
            parameter.variance * VARIANCE_DECAY + gradient * gradient * (1.0 - VARIANCE_DECAY);
        let direction =
            parameter.momentum.zip(parameter.variance, |mean, square| mean / (square.sqrt() + EPSILON));
        let moved = parameter.weights * self.shrink + direction * -self.rate;
        parameter.weights = moved.clamp(-limit, limit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_without_a_gradient_shrinks_by_the_rate_times_the_decay() {
        let mut parameter = Parameter::new(Row([2.0; _]));
        Step::new(1, 0.5, 0.1).apply(&mut parameter, Row::ZERO, 4.0);
        assert!(parameter.weights.0.iter().all(|weight| (weight - 1.9).abs() < 1e-5));
    }
}
