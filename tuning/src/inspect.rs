//! The `inspect` subcommand: checks shards and shows what they hold.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};

use crate::{
    model::sigmoid,
    progress::{self, say},
    shard::Shard,
};

const BAR_WIDTH: u64 = 40;

/// Verify the checksums of shards, and show their counts and the spread of their scores and pieces.
#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of shards
    #[arg(long, required = true, num_args = 1..)]
    data: Vec<PathBuf>,
}

#[derive(Default)]
struct Source {
    shards: u64,
    games: u64,
    positions: u64,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let shards = Shard::find(&arguments.data)?;
    let bar = progress::bar(shards.iter().map(|shard| shard.manifest.positions).sum(), "positions");
    let (mut sources, mut faults) = (BTreeMap::<_, Source>::new(), Vec::new());
    let (mut by_score, mut by_pieces, mut by_result) = ([0; 10], [0; 8], [0; 3]);
    for shard in &shards {
        let labels = &shard.manifest.labels;
        bar.inc(shard.manifest.positions);
        let Ok(records) = shard.read().map_err(|fault| faults.push(format!("{fault:#}"))) else { continue };
        let source = sources.entry((&labels.teacher, &labels.recipe)).or_default();
        source.shards += 1;
        source.games += records.chunk_by(|a, b| a.game() == b.game()).count() as u64;
        source.positions += records.len() as u64;
        for record in records {
            let expected = sigmoid(f32::from(record.score()) / labels.score_scale);
            by_score[((expected * 10.0) as usize).min(9)] += 1;
            by_pieces[(record.board().piece_count() as usize - 1) / 4] += 1;
            by_result[usize::from(record.result())] += u64::from(labels.results_trainable);
        }
    }
    bar.finish_and_clear();

    for ((teacher, recipe), Source { shards, games, positions }) in &sources {
        say!("{positions} positions from {games} games in {shards} shards: {teacher:?} with {recipe:?}");
    }
    histogram("expected result by score", &by_score, |tenth| format!("{}-{}%", tenth * 10, tenth * 10 + 10));
    histogram("pieces", &by_pieces, |group| format!("{}-{}", (group * 4 + 1).max(2), group * 4 + 4));
    histogram("result for the mover", &by_result, |half_points| ["loss", "draw", "win"][half_points].into());
    ensure!(
        faults.is_empty(),
        "{} of {} shards are faulty\n{}",
        faults.len(),
        shards.len(),
        faults.join("\n")
    );
    say!("\nall {} checksums match", shards.len());
    Ok(())
}

fn histogram(title: &str, counts: &[u64], name: impl Fn(usize) -> String) {
    let Some(most) = counts.iter().copied().max().filter(|&most| most > 0) else { return };
    let total: u64 = counts.iter().sum();
    say!("\n{title}");
    for (index, &count) in counts.iter().enumerate() {
        let bar = "#".repeat((count * BAR_WIDTH / most) as usize);
        say!("{:>8} {:5.1}% {bar}", name(index), 100.0 * count as f64 / total as f64);
    }
}
