mod problem;

use std::process::ExitCode;

use anyhow::{Context, Result};
use ferz::{
    chess::Game,
    notation::{EpdReader, SanError},
};
use indicatif::ProgressBar;

use super::{
    console::Console,
    effort::{POSITIONS_LEFT, Task},
    source::{Input, Source, advice},
};
use problem::{Hand, Problem};

/// Run a test suite in EPD, and print its failures and its score
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    task: Task,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Task { source, effort } = &arguments.task;
    let mut console = Console::new(POSITIONS_LEFT);
    // Mistakes in the files are worth knowing before a long run, not during it.
    let mut problems = Vec::new();
    source.for_each_input("epd", &mut console, &ProgressBar::hidden(), |console, input| {
        problems.extend(read_suite(source, console, input)?);
        Ok(())
    })?;
    if problems.is_empty() {
        return Ok(console.finish()?);
    }

    let (mut engine, mut limits) = (effort.engine()?, effort.limits());
    let (mut solved, mut points, mut most_points) = (0, 0, 0);
    console.progress.set_length(problems.len() as u64);
    for problem in &problems {
        engine.new_game();
        limits.mate = problem.mate.and_then(|moves| moves.try_into().ok());
        let analysis = engine.search(&Game::new(problem.position), &limits);
        let mv =
            analysis.best_move().with_context(|| format!("{}: the search gave no move", problem.name))?;
        points += problem
            .points
            .iter()
            .find(|(scored, _)| *scored == mv)
            .map_or(0, |&(_, points)| u64::from(points));
        most_points += problem.points.iter().map(|&(_, points)| u64::from(points)).max().unwrap_or(0);
        match problem.failure(mv, &analysis.lines[0]) {
            Some(failure) => console.say(&format!("{}: {failure}", problem.name))?,
            None => solved += 1,
        }
        console.flush()?;
        console.progress.inc(1);
    }
    console.say(&format!("Solved: {}", share(solved, problems.len() as u64)))?;
    if most_points > 0 {
        console.say(&format!("Points: {}", share(points, most_points)))?;
    }
    Ok(console.finish()?)
}

/// Reports each record that is no problem.
fn read_suite(source: &Source, console: &mut Console, input: Input) -> Result<Vec<Problem>> {
    let records: Vec<_> = EpdReader::with_encoding(input.text, source.encoding()).collect();
    let hand =
        Hand::of(records.iter().filter_map(|(_, record)| record.as_ref().ok()), source.piece_letters());
    let mut problems = Vec::new();
    for (line, record) in records {
        match record.map_err(Into::into).and_then(|epd| Problem::new(line, &epd, &hand)) {
            Ok(problem) if input.is_one_of_several => {
                problems.push(Problem { name: format!("{}: {}", input.name, problem.name), ..problem })
            }
            Ok(problem) => problems.push(problem),
            Err(error) => {
                let remedy = error.downcast_ref().and_then(SanError::remedy);
                console.complain(&format!("{}: line {line}: {error:#}{}", input.name, advice(remedy)))?
            }
        }
    }
    if problems.is_empty() {
        console.complain(&format!("{} holds no problem in EPD", input.name))?;
    }
    Ok(problems)
}

fn share(part: u64, whole: u64) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64)
}
