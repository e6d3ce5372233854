//! Where training games start: openings, endings and double Chess960, each after a few random moves.

use std::{ops::RangeInclusive, path::Path};

use anyhow::{Context, Result, ensure};
use ferz::{
    chess::{Position, Variant},
    notation::EpdReader,
};
use rand::{Rng, RngExt, seq::IndexedRandom};

use crate::files;

const CHESS960_PERCENT: u32 = 8;
/// Room for about four million openings.
const MAX_BOOK_BYTES: u64 = 256 << 20;

pub struct Starts {
    openings: Vec<&'static str>,
    /// If there are any, they take the place of those.
    given_openings: Vec<Position>,
    endgames: Vec<&'static str>,
    endgame_percent: u32,
    random_plies: RangeInclusive<u32>,
}

impl Starts {
    pub fn new(endgame_percent: u32, random_plies: RangeInclusive<u32>) -> Self {
        Self {
            openings: include_str!("../../openings/popular.epd").lines().collect(),
            given_openings: Vec::new(),
            endgames: include_str!("../../openings/endgames.epd").lines().collect(),
            endgame_percent,
            random_plies,
        }
    }

    /// Takes the openings from a file of FENs or EPD.
    pub fn with_openings(mut self, path: &Path) -> Result<Self> {
        for (line, record) in EpdReader::new(&files::read(path, MAX_BOOK_BYTES)?[..]) {
            self.given_openings.push(*record.with_context(|| format!("line {line}"))?.position());
        }
        ensure!(!self.given_openings.is_empty(), "it has no position");
        Ok(self)
    }

    /// A teacher that knows only standard chess gets openings in place of Chess960.
    pub fn pick(&self, variant: Variant, rng: &mut impl Rng) -> Position {
        let mut position = match rng.random_range(0..100) {
            share if share < self.endgame_percent => choose(&self.endgames, rng),
            share if share < self.endgame_percent + CHESS960_PERCENT && variant == Variant::Chess960 => {
                Position::chess960(rng.random_range(0..960), rng.random_range(0..960))
            }
            _ => self.given_openings.choose(rng).copied().unwrap_or_else(|| choose(&self.openings, rng)),
        };
        for _ in 0..rng.random_range(self.random_plies.clone()) {
            if let Some(&mv) = position.legal_moves().choose(rng) {
                position = position.play(mv).expect("the move is legal");
            }
        }
        position
    }
}

fn choose(book: &[&str], rng: &mut impl Rng) -> Position {
    let fen = book.choose(rng).expect("the books are not empty");
    Position::from_fen(fen, Variant::Standard).expect("the books hold valid positions")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random;

    #[test]
    fn the_share_of_endings_is_as_asked() {
        let rng = &mut random::stream(1, 0);
        for percent in [0, 30, 100] {
            let starts = Starts::new(percent, 2..=5);
            let picks = (0..1000).map(|_| starts.pick(Variant::Chess960, rng));
            let endings = picks.filter(|start| start.men().count() <= 22).count() as u32;
            assert!(endings.abs_diff(10 * percent) < 50, "{endings} at {percent}%");
        }
    }
}
