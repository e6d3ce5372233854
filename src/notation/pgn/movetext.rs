//! What stands between a game's tags and its result, and the rules for a well-formed line.

use super::Text;
use crate::chess::{Game, IllegalMove, Move, Position};

const MAX_NESTING: usize = 200;

/// One item of a game's movetext. Glyphs, comments and variations belong to the move before them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Element {
    /// The next move of the line.
    Move(Move),
    /// A turn left out, written `--`, by which a variation shows a threat.
    Pass,
    /// A numeric annotation glyph: 1 is `!`, 2 `?`, 3 `!!`, 4 `??`, 5 `!?` and 6 `?!`.
    Nag(u8),
    /// A comment, without the spaces around it.
    Comment(Text),
    /// A line to be played instead of the move before it.
    Variation(Vec<Element>),
}

/// Why some elements do not make a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MovetextError {
    /// A move is illegal.
    #[error(transparent)]
    IllegalMove(#[from] IllegalMove),
    /// A pass stands in the main line, or answers a check.
    #[error("a player may not pass, except in a variation and out of check")]
    IllegalPass,
    /// A variation comes before the first move of its line.
    #[error("a variation has no move before it to replace")]
    EarlyVariation,
    /// Variations nest too deeply.
    #[error("variations are nested deeper than the limit of {MAX_NESTING}")]
    TooDeep,
}

/// A place in a line.
pub(super) struct Cursor {
    pub position: Position,
    /// Counted from White's first move, and through passes too.
    pub ply: u64,
    previous: Option<Position>,
    depth: usize,
}

impl Cursor {
    pub fn new(position: Position) -> Self {
        let ply = 2 * u64::from(position.fullmove_number() - 1) + position.side_to_move().index() as u64;
        Self { position, ply, previous: None, depth: 0 }
    }

    pub fn move_number(&self) -> u64 {
        self.ply / 2 + 1
    }

    /// The move must be legal.
    pub fn play(&mut self, mv: Move) {
        self.leave();
        self.position.make(mv);
    }

    pub fn pass(&mut self) -> Result<(), MovetextError> {
        if self.depth == 0 || self.position.in_check() {
            return Err(MovetextError::IllegalPass);
        }
        self.leave();
        self.position.pass();
        Ok(())
    }

    /// The start of a variation on the last move.
    pub fn branch(&self) -> Result<Self, MovetextError> {
        let position = self.previous.ok_or(MovetextError::EarlyVariation)?;
        if self.depth == MAX_NESTING {
            return Err(MovetextError::TooDeep);
        }
        Ok(Self { position, ply: self.ply - 1, previous: None, depth: self.depth + 1 })
    }

    fn leave(&mut self) {
        self.previous = Some(self.position);
        self.ply += 1;
    }
}

/// The moves must be legal.
pub(super) fn main_line(start: Position, movetext: &[Element]) -> Game {
    let played = |element: &Element| match *element {
        Element::Move(mv) => Some(mv),
        _ => None,
    };
    Game::replay(start, movetext.iter().filter_map(played).collect())
}

pub(super) fn check(mut cursor: Cursor, line: &[Element]) -> Result<(), MovetextError> {
    for element in line {
        match element {
            Element::Move(mv) => cursor.position.play(*mv).map(|_| cursor.play(*mv))?,
            Element::Pass => cursor.pass()?,
            Element::Variation(variation) => check(cursor.branch()?, variation)?,
            Element::Nag(_) | Element::Comment(_) => {}
        }
    }
    Ok(())
}
