//! The WDL model, or what a score means: the chances of winning, drawing and losing with it, by a model of Ferz's own games.

use std::fmt;

use super::score;
use crate::chess::{PieceKind, Position};

/// A position's value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate, scaled so that 100 is an even chance of winning.
    Centipawns(i32),
    /// Mate in this many moves. Negative when the side to move gets mated, and zero when it is mated already.
    Mate(i32),
    /// A won ending of the tablebases is reached in this many half-moves. From inside one, they count to the
    /// next capture, pawn move or mate.
    TablebaseWin(u32),
    /// The same for a lost ending.
    TablebaseLoss(u32),
}

/// As people write it: `+0.35`, `#3`, `#-2`, or `tablebase win in 12`.
///
/// ```
/// use ferz::engine::Score;
///
/// let scores = [Score::Centipawns(35), Score::Centipawns(-5), Score::Mate(-2), Score::TablebaseWin(12)];
/// assert_eq!(scores.map(|score| score.to_string()), ["+0.35", "-0.05", "#-2", "tablebase win in 12"]);
/// ```
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(centipawns) => format!("{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
            Self::TablebaseWin(plies) => format!("tablebase win in {plies}"),
            Self::TablebaseLoss(plies) => format!("tablebase loss in {plies}"),
        })
    }
}

/// How games between engines of Ferz's strength end from a score, for the side to move. The three sum to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chances {
    /// Wins in a thousand games.
    pub win: u32,
    /// Draws in a thousand games.
    pub draw: u32,
    /// Losses in a thousand games.
    pub loss: u32,
}

impl Chances {
    pub(crate) const CERTAIN_DRAW: Self = Self { win: 0, draw: 1000, loss: 0 };
}

// Quadratics in the game's phase, as `ferz-tuning wdl` prints them.
/// The value that wins half its games.
const EVEN_CHANCE: [f64; 3] = [289.2, -402.0, 295.0];
/// How much more value multiplies the odds of winning by e.
const SPREAD: [f64; 3] = [72.0, -46.0, 105.0];

/// The model for the material of one position.
#[derive(Clone, Copy)]
pub struct WdlModel {
    even_chance: f64,
    spread: f64,
}

impl WdlModel {
    pub fn of(position: &Position) -> Self {
        let material: u32 =
            PieceKind::ALL.map(|kind| [1, 3, 3, 5, 9, 0][kind] * position.kind(kind).len()).iter().sum();
        let phase = f64::from(material.clamp(10, 78) - 10) / 68.0;
        let at_phase = |[constant, linear, square]: [f64; 3]| constant + phase * (linear + phase * square);
        Self { even_chance: at_phase(EVEN_CHANCE), spread: at_phase(SPREAD) }
    }

    /// Scaled so that 100 is an even chance of winning, and rounded towards 0, so that every draw shows as 0.
    pub fn centipawns(self, value: i32) -> i32 {
        // Hosts read larger scores as tablebase results.
        const MAX_SHOWN: i32 = 9999;
        ((100.0 * f64::from(value) / self.even_chance) as i32).clamp(-MAX_SHOWN, MAX_SHOWN)
    }

    pub fn score(self, value: i32) -> Score {
        let plies_to_tablebase = score::plies_to_result(value) as u32;
        match value.abs() {
            size @ score::SLOWEST_MATE.. => Score::Mate(value.signum() * (score::MATE - size + 1) / 2),
            _ if score::is_win(value) => Score::TablebaseWin(plies_to_tablebase),
            _ if score::is_loss(value) => Score::TablebaseLoss(plies_to_tablebase),
            _ => Score::Centipawns(self.centipawns(value)),
        }
    }

    pub fn chances(self, value: i32) -> Chances {
        let permille = |value| {
            (1000.0 / (1.0 + ((self.even_chance - f64::from(value)) / self.spread).exp())).round() as u32
        };
        let win = permille(value);
        let loss = permille(-value).min(1000 - win);
        Chances { win, draw: 1000 - win - loss, loss }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random_games;

    #[test]
    fn mates_count_whole_moves() {
        let values = [score::mate_in(1), score::mate_in(5), score::mated_in(0), score::mated_in(4)];
        let wdl_model = WdlModel::of(&Position::default());
        assert_eq!(values.map(|value| wdl_model.score(value)), [1, 3, 0, -2].map(Score::Mate));
    }

    #[test]
    fn a_draw_shows_as_zero_with_any_material() {
        for wdl_model in random_games::positions(5).map(|position| WdlModel::of(&position)) {
            assert_eq!(
                [-1, 0, 1].map(|value| wdl_model.score(score::DRAW + value)),
                [Score::Centipawns(0); 3]
            );
        }
    }

    #[test]
    fn a_hundred_centipawns_win_half_the_games_with_any_material() {
        for wdl_model in random_games::positions(5).map(|position| WdlModel::of(&position)) {
            let value = (0..).find(|&value| wdl_model.centipawns(value) >= 100).unwrap();
            assert!((490..=510).contains(&wdl_model.chances(value).win));
            assert_eq!(wdl_model.chances(-value).loss, wdl_model.chances(value).win);
            assert_eq!(wdl_model.chances(score::mate_in(9)), Chances { win: 1000, draw: 0, loss: 0 });
        }
    }
}
