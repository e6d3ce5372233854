use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::{archive, console::Console, effort::Effort, source::Source};
use ferz::review::{Page, Report, Review, annotate, erase_review};

/// Mark the mistakes in each game of a PGN file
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object for each game, instead of PGN
    #[arg(long)]
    json: bool,
    /// Also write a self-contained web page to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some(path) = &arguments.html {
        let holds_games = matches!(archive::ending(path).as_str(), "pgn" | "gz" | "zst" | "zip");
        ensure!(!arguments.source.includes(path), "--html would overwrite the input, {}", path.display());
        ensure!(
            !holds_games,
            "--html takes the page to write, and {} is a PGN file or an archive",
            path.display()
        );
        // Better said now than after the first game's search.
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        ensure!(folder.is_none_or(Path::is_dir), "cannot write {}: there is no such folder", path.display());
    }
    let (mut engine, limits) = (arguments.effort.engine()?, arguments.effort.limits());
    let mut page = arguments.html.as_deref().map(|path| (Page::new(path), path));
    let mut console = Console::new("{pos}/{len} positions, {eta} left");
    console.outlives_reader = page.is_some();
    arguments.source.for_each_game(&mut console, &ProgressBar::hidden(), |console, origin, mut pgn| {
        erase_review(&mut pgn)?;
        console.progress.set_prefix(format!("Game {} ", origin.game));
        console.progress.set_length(pgn.game().positions().len() as u64);
        console.progress.reset();
        let review = Review::of(pgn.game(), &mut engine, &limits, || console.progress.inc(1));
        let report = Report::new(origin, &pgn, &review);
        if arguments.json {
            console.json(&report)?;
        } else {
            annotate(&mut pgn, &review)?;
            console.write(&pgn.to_bytes())?;
        }
        console.flush()?;
        let Some((page, path)) = &mut page else { return Ok(()) };
        page.add(&report).with_context(|| format!("cannot write {}", path.display()))
    })?;
    Ok(console.finish()?)
}
