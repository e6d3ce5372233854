//! What training makes small: the error in expected result.

use rayon::prelude::*;

/// The steepness of the tail's sigmoid, which still rises at the worth of two queens.
const TAIL_STEEPNESS: f32 = 0.25;

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[derive(Clone, Copy)]
pub struct Loss {
    /// The loss of a position is its error to this power.
    pub exponent: f32,
    /// The expected result is the sigmoid of the score times this.
    pub steepness: f32,
    /// The weight of a far flatter sigmoid beside that. Without it all won positions are alike, and a network
    /// may rate a queen and a rook below a queen.
    pub tail_weight: f32,
}

impl Loss {
    /// What a score should predict, with the game's result blended in by `result_weight`.
    pub fn target(self, score: f32, result: f32, result_weight: f32) -> f32 {
        let [expected, tail] = self.sigmoids(score);
        self.mix(expected + result_weight * (result - expected), tail)
    }

    /// The mean loss, and its gradient with respect to each score.
    pub(super) fn measure(self, scores: &[f32], targets: &[f32]) -> (f32, Vec<f32>) {
        let share = 1.0 / scores.len() as f32;
        let each = scores.par_iter().zip(targets).with_min_len(1024).map(|(&score, target)| {
            let [expected, tail] = self.sigmoids(score);
            let error = self.mix(expected, tail) - target;
            let slope =
                self.mix(self.steepness * expected * (1.0 - expected), TAIL_STEEPNESS * tail * (1.0 - tail));
            let power = error.abs().powf(self.exponent - 1.0).copysign(error) * share;
            (power * error, self.exponent * power * slope)
        });
        let (losses, gradients): (Vec<f32>, _) = each.unzip();
        (losses.iter().sum(), gradients)
    }

    fn sigmoids(self, score: f32) -> [f32; 2] {
        [self.steepness, TAIL_STEEPNESS].map(|steepness| sigmoid(steepness * score))
    }

    fn mix(self, expected: f32, tail: f32) -> f32 {
        expected + self.tail_weight * (tail - expected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_tail_tells_won_positions_apart() {
        let gradient = |tail_weight| {
            let loss = Loss { exponent: 2.0, steepness: 1.5, tail_weight };
            loss.measure(&[5.0], &[loss.target(7.0, 0.5, 0.0)]).1[0]
        };
        assert!(gradient(0.0).abs() < 1e-6 && gradient(0.15) < -1e-4);
    }
}
