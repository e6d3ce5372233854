//! A UCI engine that scores positions.

use std::{collections::BTreeMap, path::Path, time::Duration};

use anyhow::{Result, ensure};
use ferz::chess::{Move, Position, Variant};

use crate::child::UciChild;

/// The most legal moves that a position is known to have.
pub const MAX_LINES: u32 = 218;

/// One line of a search.
pub struct Line {
    pub first_move: Move,
    pub end: Position,
    /// For the side to move at the root. `None` for a mate.
    pub centipawns: Option<i32>,
}

pub struct Teacher {
    name: String,
    variant: Variant,
    child: UciChild,
}

impl Teacher {
    pub fn start(program: &Path, lines: u32, patience: Duration) -> Result<Self> {
        let mut child = UciChild::start(program, patience)?;
        let (mut name, mut variant) = (program.display().to_string(), Variant::Standard);
        let wanted = [("Hash", "1".into()), ("MultiPV", lines.to_string()), ("UCI_Chess960", "true".into())];
        let mut settings = BTreeMap::new();
        child.ask("uci\n", "uciok", |line| {
            if let Some(given) = line.strip_prefix("id name ") {
                name = given.into();
            }
            let declared = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type"));
            settings.extend(wanted.iter().find(|(option, _)| declared.unzip().0 == Some(option)).cloned());
            Ok(())
        })?;
        if settings.contains_key("UCI_Chess960") {
            variant = Variant::Chess960;
        }
        for (option, value) in settings {
            child.ask(&format!("setoption name {option} value {value}\nisready\n"), "readyok", |_| Ok(()))?;
        }
        Ok(Self { name, variant, child })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Since version 16, Stockfish shifts every score of a search against the side to move at its root.
    pub fn check_bias(&self) -> Result<()> {
        let version = self.name.strip_prefix("Stockfish ").unwrap_or_default();
        let major = version.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
        // Older builds between releases go by a date of six digits.
        let is_biased = version.starts_with("dev") || matches!(major.parse(), Ok(16..1000u32));
        ensure!(
            !is_biased,
            "the scores of {:?} are biased against the side to move: give its network file to --teacher-network",
            self.name
        );
        Ok(())
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Makes what follows independent of what the teacher has searched so far.
    pub fn forget(&mut self) -> Result<()> {
        self.child.ask("ucinewgame\nisready\n", "readyok", |_| Ok(()))
    }

    /// The lines of a search, best first. There is at least one.
    pub fn analyse(&mut self, position: &Position, depth: u32) -> Result<Vec<Line>> {
        // Without its counters, as engines shrink their scores while the fifty-move count grows.
        let fen = position.to_fen(self.variant);
        let fen = fen.rsplitn(3, ' ').last().unwrap_or_default();
        let variant = self.variant;
        let mut lines = Vec::new();
        self.child.ask(&format!("position fen {fen} 0 1\ngo depth {depth}\n"), "bestmove", |text| {
            if let Some((rank, line)) = parse_info(text, position, variant)? {
                // A deeper iteration starts again at rank 1.
                lines.truncate(rank.saturating_sub(1));
                lines.push(line);
                ensure!(lines.len() <= MAX_LINES as usize, "no position has so many moves");
            }
            Ok(())
        })?;
        ensure!(!lines.is_empty(), "it gave no line with a score for {fen}");
        Ok(lines)
    }
}

/// The rank and line of an `info` with an exact score and a PV; `None` for any other output.
fn parse_info(text: &str, root: &Position, variant: Variant) -> Result<Option<(usize, Line)>> {
    let mut words = text.split_ascii_whitespace();
    let (mut rank, mut score) = (1, None);
    while let Some(word) = words.next() {
        match word {
            "string" | "lowerbound" | "upperbound" => return Ok(None),
            "multipv" => rank = words.next().unwrap_or_default().parse()?,
            "cp" => score = Some(Some(words.next().unwrap_or_default().parse()?)),
            "mate" => score = Some(None),
            "pv" => break,
            _ => {}
        }
    }
    let (mut end, mut first_move) = (*root, None);
    for word in words {
        let mv = end.parse_uci(word, variant)?;
        first_move.get_or_insert(mv);
        end = end.play(mv)?;
    }
    Ok(score.zip(first_move).map(|(centipawns, first_move)| (rank, Line { first_move, end, centipawns })))
}
