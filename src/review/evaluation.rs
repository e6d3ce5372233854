//! From the engine's scores to winning chances, marks and accuracy.

use std::fmt;

use crate::{chess::Color, engine::Score};

/// An advantage of this many centipawns doubles the odds. Engines convert much less, but these are people's games.
const DOUBLING_ADVANTAGE: f64 = 150.0;
/// A move that gives away this many percent of the chances is half accurate.
const HALVING_LOSS: f64 = 12.0;
const TABLEBASE_CENTIPAWNS: i32 = 20_000;

/// A position's value, the same whoever is to move.
#[derive(Clone, Copy)]
pub enum Evaluation {
    /// For White.
    Centipawns(i32),
    Mate {
        winner: Color,
        moves: u32,
    },
}

impl Evaluation {
    pub const LEVEL: Self = Self::Centipawns(0);

    pub fn new(score: Score, mover: Color) -> Self {
        let centipawns = match score {
            Score::Mate(moves) => {
                return Self::Mate {
                    winner: if moves > 0 { mover } else { !mover },
                    moves: moves.unsigned_abs(),
                };
            }
            Score::Centipawns(centipawns) => centipawns,
            Score::TablebaseWin(_) => TABLEBASE_CENTIPAWNS,
            Score::TablebaseLoss(_) => -TABLEBASE_CENTIPAWNS,
        };
        Self::Centipawns(centipawns * [1, -1][mover])
    }

    /// The share of the point that `color` can expect, in percent.
    pub fn chances(self, color: Color) -> f64 {
        match self {
            Self::Mate { winner, .. } => f64::from(winner == color) * 100.0,
            Self::Centipawns(white) => {
                100.0 / (1.0 + (f64::from(white * [-1, 1][color]) / DOUBLING_ADVANTAGE).exp2())
            }
        }
    }

    pub fn is_checkmate(self) -> bool {
        matches!(self, Self::Mate { moves: 0, .. })
    }

    /// The moves that `color` needs to mate.
    pub fn mate_by(self, color: Color) -> Option<u32> {
        match self {
            Self::Mate { winner, moves } if winner == color => Some(moves),
            _ => None,
        }
    }
}

/// As `[%eval]` has it: `0.35`, `-1.20`, `#3`, `#-2`. A mate on the board is `#0`, which `[%eval]` has not.
impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(white) => write!(f, "{:.2}", f64::from(white) / 100.0),
            Self::Mate { winner, moves } => write!(f, "#{}", i64::from(moves) * [1, -1][winner]),
        }
    }
}

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// `loss` is in percent of winning chances.
    pub fn for_loss(loss: f64) -> Option<Self> {
        match loss {
            20.0.. => Some(Self::Blunder),
            12.0.. => Some(Self::Mistake),
            6.0.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    pub fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

/// A move's accuracy, from 0 to 100.
pub fn accuracy(loss: f64) -> f64 {
    100.0 * (-loss / HALVING_LOSS).exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_centipawns_matter_less_in_a_decided_game() {
        let chances =
            |centipawns| Evaluation::new(Score::Centipawns(centipawns), Color::Black).chances(Color::Black);
        let mark = |before, after| Mark::for_loss(chances(before) - chances(after));
        assert_eq!([chances(0), chances(300), chances(-300)], [50.0, 80.0, 20.0]);
        assert_eq!([mark(100, -100), mark(300, 100)], [Some(Mark::Blunder), Some(Mark::Mistake)]);
        assert_eq!([mark(500, 300), mark(900, 700)], [Some(Mark::Inaccuracy), None]);
    }

    #[test]
    fn scores_are_written_for_white() {
        let scores = [Score::Centipawns(5), Score::Centipawns(0), Score::Mate(2), Score::Mate(-3)];
        let written = scores.map(|score| Evaluation::new(score, Color::Black).to_string());
        assert_eq!(written, ["-0.05", "0.00", "#-2", "#3"]);
    }
}
