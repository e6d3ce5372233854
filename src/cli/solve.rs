use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use ferz::{
    chess::{Game, Move, Position},
    engine::{Line, Score},
    notation::{Epd, EpdReader},
};

use super::{console::Console, effort::Effort, source::Source};
use crate::review::san;

/// Run a test suite in EPD, and print its failures and its score
#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let (source, mut console) = (&arguments.source, Console::new("{pos}/{len} positions, {eta} left"));
    // Mistakes in the file are worth knowing before a long run, not during it.
    let records: Vec<_> = EpdReader::with_encoding(source.open()?, source.encoding()).collect();
    let is_lower_case_hand =
        is_lower_case_hand(records.iter().filter_map(|(_, record)| record.as_ref().ok()));
    let mut problems = Vec::new();
    for (line, record) in records {
        match record.map_err(Into::into).and_then(|epd| Problem::new(line, &epd, is_lower_case_hand)) {
            Ok(problem) => problems.push(problem),
            Err(error) => console.complain(&format!("{}: line {line}: {error:#}", source.name()))?,
        }
    }
    ensure!(!problems.is_empty(), "{} holds no problem in EPD", source.name());

    let (mut engine, mut limits) = (arguments.effort.engine()?, arguments.effort.limits());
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

fn share(part: u64, whole: u64) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64)
}

struct Problem {
    name: String,
    position: Position,
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// In moves. Negative if the side to move gets mated.
    mate: Option<i32>,
    points: Vec<(Move, u32)>,
}

impl Problem {
    fn new(line: u64, epd: &Epd, is_lower_case_hand: bool) -> Result<Self> {
        let position = *epd.position();
        ensure!(!position.legal_moves().is_empty(), "the position has no legal move");
        let words = |opcode| words(epd, opcode);
        let moves = |texts: Vec<&str>| {
            texts
                .iter()
                .map(|text| read_move(&position, text, is_lower_case_hand))
                .collect::<Result<Vec<_>>>()
        };
        let (mates, best): (Vec<_>, Vec<_>) = words("bm").into_iter().partition(|word| word.starts_with('#'));
        let mate = mates.into_iter().chain(words("dm")).next().map(|text| {
            let moves = text.trim_start_matches('#').parse().ok().filter(|&moves| moves != 0);
            moves.with_context(|| format!("{text:?} is not a number of moves to mate"))
        });
        let mut problem = Self {
            name: epd.operands("id").map_or(format!("line {line}"), |words| words.join(" ")),
            position,
            best: moves(best).context("bm")?,
            avoid: moves(words("am")).context("am")?,
            mate: mate.transpose()?,
            points: points(epd)?,
        };
        if problem.best.is_empty() && problem.avoid.is_empty() && problem.mate.is_none() {
            let Some(most) = problem.points.iter().map(|&(_, points)| points).max() else {
                bail!("there is no bm, am or dm to check");
            };
            problem.best =
                problem.points.iter().filter(|scored| scored.1 == most).map(|scored| scored.0).collect();
        }
        Ok(problem)
    }

    fn failure(&self, mv: Move, line: &Line) -> Option<String> {
        let name = |mv: &Move| san(&self.position, *mv);
        let found_mate = match line.score {
            Score::Mate(moves) => Some(moves),
            _ => None,
        };
        let is_fast_enough = |wanted: i32| {
            found_mate.is_some_and(|found| {
                found.signum() == wanted.signum() && found.unsigned_abs() <= wanted.unsigned_abs()
            })
        };
        let expected = if !self.best.is_empty() && !self.best.contains(&mv) {
            self.best.iter().map(name).collect::<Vec<_>>().join(" or ")
        } else if self.avoid.contains(&mv) {
            "any other move".into()
        } else {
            format!("mate in {}", self.mate.filter(|&wanted| !is_fast_enough(wanted))?)
        };
        let claim = found_mate.map_or(String::new(), |moves| format!(" (mate in {moves})"));
        Some(format!("played {}{claim}, expected {expected}", name(&mv)))
    }
}

/// Whether a suite writes some piece in lower case, and no bishop as `B`.
fn is_lower_case_hand<'a>(records: impl Iterator<Item = &'a Epd> + Clone) -> bool {
    let mut moves = records.flat_map(|epd| [words(epd, "bm"), words(epd, "am")].concat());
    !moves.clone().any(|text| text.starts_with('B'))
        && moves.any(|text| text.starts_with(['n', 'r', 'q', 'k']))
}

/// In such a suite, `bxc3` is as likely a bishop's move as a pawn's.
fn read_move(position: &Position, text: &str, is_lower_case_hand: bool) -> Result<Move> {
    let mv = position.parse_san(text)?;
    let target =
        text.strip_prefix('b').filter(|target| is_lower_case_hand && target.starts_with(char::is_alphabetic));
    match target
        .and_then(|target| position.parse_san(&format!("B{target}")).ok())
        .filter(|&other| other != mv)
    {
        Some(other) => {
            bail!("'{text}' is ambiguous: it could be {} or {}", san(position, mv), san(position, other))
        }
        None => Ok(mv),
    }
}

fn words<'a>(epd: &'a Epd, opcode: &str) -> Vec<&'a str> {
    let operands = epd.operands(opcode).unwrap_or_default().iter();
    operands.flat_map(|operand| operand.split([' ', ','])).filter(|word| !word.is_empty()).collect()
}

/// The Strategic Test Suite gives moves in `c9` and their points in `c8`, or both in `c0` as `f5=10, Bf2=3`.
/// Other suites keep free text there, so only a list of that form counts.
fn points(epd: &Epd) -> Result<Vec<(Move, u32)>> {
    let (moves, points) = (words(epd, "c9"), words(epd, "c8"));
    let scored = |(text, points): (&'_ str, &str)| Some((text.to_owned(), points.parse::<u32>().ok()?));
    let listed: Option<Vec<_>> = if !moves.is_empty() && moves.len() == points.len() {
        moves.into_iter().zip(points).map(scored).collect()
    } else {
        words(epd, "c0").into_iter().map(|word| word.rsplit_once('=').and_then(scored)).collect()
    };
    let read = |(text, points): (String, u32)| {
        Ok((epd.position().parse_san(&text).context("a scored move")?, points))
    };
    listed.unwrap_or_default().into_iter().map(read).collect()
}
