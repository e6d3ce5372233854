//! The `wdl` subcommand: fits the chances of a win, a draw and a loss to the results of self-play.
//!
//! At value `v`, a win has the chance `sigmoid((v - a) / b)` and a loss `sigmoid((-v - a) / b)`.
//! The value of an even chance, `a`, and the spread, `b`, are quadratics in the material on the board.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};
use ferz::internals::SCORE_SCALE;

use crate::{
    progress::{self, say},
    record::Record,
    shard::Shard,
};

/// By kind of piece.
const WORTH: [u32; 6] = [1, 3, 3, 5, 9, 0];
const LEAST_MATERIAL: u32 = 10;
const MOST_MATERIAL: u32 = 78;
/// Values are rounded to multiples of this, so that the fit takes the same time for any amount of data.
const VALUE_STEP: f64 = 10.0;
/// Games beyond this are decided, and the rare upsets there would drag the fit.
const MAX_VALUE: f64 = 1500.0;
const FEWEST_OF_EACH_RESULT: f64 = 100.0;

/// Fit the engine's win-draw-loss model to shards from `label --self-play`.
#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of shards; a teacher's shards are passed over
    #[arg(long, required = true, num_args = 1..)]
    data: Vec<PathBuf>,
}

/// Losses, draws and wins for the mover, by material and by steps of value.
type Tally = BTreeMap<(u32, i32), [f64; 3]>;

/// `a`, then `b`, each at the least, the middle and the most material. Unlike the coefficients,
/// these hardly depend on one another, so they can be fitted one at a time.
type Fit = [[f64; 3]; 2];

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut shards = Shard::find(&arguments.data)?;
    shards.retain(|shard| shard.manifest.labels.results_trainable);
    let bar = progress::bar(shards.iter().map(|shard| shard.manifest.positions).sum(), "positions");
    let mut tally = Tally::new();
    for shard in &shards {
        let to_value = f64::from(SCORE_SCALE) / f64::from(shard.manifest.labels.score_scale);
        for record in shard.read()? {
            let value = f64::from(record.score()) * to_value;
            if value.abs() <= MAX_VALUE {
                let key = (material(&record), (value / VALUE_STEP).round() as i32);
                tally.entry(key).or_default()[usize::from(record.result())] += 1.0;
            }
        }
        bar.inc(shard.manifest.positions);
    }
    bar.finish_and_clear();
    let totals = [0, 1, 2].map(|result| tally.values().map(|counts| counts[result]).sum::<f64>());
    ensure!(
        totals.iter().all(|&total| total >= FEWEST_OF_EACH_RESULT),
        "the fit needs {FEWEST_OF_EACH_RESULT} positions with each result: make more with `label --self-play`"
    );
    let (fit, positions) = (fit(&tally), totals.iter().sum::<f64>());
    let games: u64 = shards.iter().map(|shard| u64::from(shard.manifest.games)).sum();
    say!("// {positions} positions of {games} games; log loss {:.4}", surprise(&tally, &fit) / positions);
    for (name, points) in ["EVEN_CHANCE", "SPREAD"].into_iter().zip(fit) {
        say!("const {name}: [f64; 3] = {:.1?};", coefficients(points));
    }
    Ok(())
}

fn material(record: &Record) -> u32 {
    let worth: u32 = record.board().pieces().map(|(_, piece)| WORTH[piece.kind()]).sum();
    worth.clamp(LEAST_MATERIAL, MOST_MATERIAL)
}

/// Lowest power first, of the quadratic with these values at 0, 1/2 and 1.
fn coefficients([low, middle, high]: [f64; 3]) -> [f64; 3] {
    [low, 4.0 * middle - 3.0 * low - high, 2.0 * (low + high) - 4.0 * middle]
}

/// Of a loss, a draw and a win.
fn chances(fit: &Fit, material: u32, value: f64) -> [f64; 3] {
    let t = f64::from(material - LEAST_MATERIAL) / f64::from(MOST_MATERIAL - LEAST_MATERIAL);
    let [a, b] = fit.map(coefficients).map(|[c0, c1, c2]| (c0 + t * (c1 + t * c2)).max(1.0));
    let [loss, win] = [-value, value].map(|value| 1.0 / (1.0 + ((a - value) / b).exp()));
    [loss, 1.0 - loss - win, win]
}

/// The negative logarithm of the likelihood.
fn surprise(tally: &Tally, fit: &Fit) -> f64 {
    let each = tally.iter().flat_map(|(&(material, steps), counts)| {
        let chances = chances(fit, material, f64::from(steps) * VALUE_STEP);
        chances.into_iter().zip(counts).map(|(chance, count)| -count * chance.max(1e-12).ln())
    });
    each.sum()
}

/// Tries a step each way on each number, and halves the step when none helps.
fn fit(tally: &Tally) -> Fit {
    let mut best = [[250.0; 3], [150.0; 3]];
    let (mut least, mut step) = (surprise(tally, &best), 64.0);
    while step > 0.2 {
        let before = least;
        for index in 0..6 {
            for change in [step, -step] {
                let mut tried = best;
                tried.as_flattened_mut()[index] =
                    (best.as_flattened()[index] + change).clamp(1.0, 2.0 * MAX_VALUE);
                let found = surprise(tally, &tried);
                if found < least {
                    (best, least) = (tried, found);
                }
            }
        }
        if least == before {
            step /= 2.0;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_the_model_behind_the_results() {
        let mut tally = Tally::new();
        for (material, steps) in
            (10..=78).step_by(4).flat_map(|material| (-20..=20).map(move |step| (material, 5 * step)))
        {
            let (t, value) = (f64::from(material - 10) / 68.0, f64::from(steps) * VALUE_STEP);
            let (a, b) = (400.0 - 300.0 * t + 120.0 * t * t, 90.0 + 50.0 * t + 40.0 * t * t);
            let [loss, win] = [-value, value].map(|value| 1.0 / (1.0 + (-(value - a) / b).exp()));
            tally.insert((material, steps), [loss, 1.0 - loss - win, win]);
        }
        let found = fit(&tally).map(coefficients);
        let expected = [400.0, -300.0, 120.0, 90.0, 50.0, 40.0];
        assert!(found.as_flattened().iter().zip(expected).all(|(a, b)| (a - b).abs() < 3.0), "{found:?}");
    }

    #[test]
    fn material_counts_both_sides() {
        let position =
            ferz::chess::Position::from_fen("3qk3/p7/8/8/8/8/8/RNB1K3 w - -", ferz::chess::Variant::Standard);
        assert_eq!(material(&Record::new(&position.unwrap(), 0, 0.5, 0)), 21);
    }
}
