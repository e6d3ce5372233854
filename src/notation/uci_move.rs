//! Moves as UCI writes them: `e2e4`, `e7e8q`.

use std::fmt;

use super::Quoted;
use crate::chess::{Castling, Move, PieceKind, Position, Square, Variant, is_standard_castling};

/// Why a text is not a legal move in UCI notation. Each variant holds the text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UciMoveError {
    /// It is not two squares and an optional promotion letter.
    #[error("{} is not a move such as e2e4 or e7e8q", Quoted(.0))]
    Malformed(String),
    /// The position has no such move.
    #[error("{} is not a legal move", Quoted(.0))]
    Illegal(String),
}

impl Move {
    /// The move in UCI notation.
    pub fn to_uci(self, variant: Variant) -> String {
        if self == Self::PASS {
            return "0000".into();
        }
        let mut text = format!("{}{}", self.from(), self.uci_target(variant));
        text.extend(self.promotion().map(PieceKind::letter));
        text
    }

    /// Castling from a Chess960 array is king takes rook in either variant: the king's own path could be
    /// an ordinary move as well.
    pub(crate) fn uci_target(self, variant: Variant) -> Square {
        if self.is_castling() && variant == Variant::Standard && is_standard_castling(self.from(), self.to())
        {
            Castling::new(self.from(), self.to()).king_to
        } else {
            self.to()
        }
    }
}

/// The move in UCI notation, as for [`Variant::Standard`]. Reading one takes a position: [`Position::parse_uci`].
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.to_uci(Variant::Standard))
    }
}

impl Position {
    /// Reads a legal move in UCI notation. The promotion letter may be in either case.
    pub fn parse_uci(&self, text: &str, variant: Variant) -> Result<Move, UciMoveError> {
        let (from, to, promotion) =
            split(text.as_bytes()).ok_or_else(|| UciMoveError::Malformed(text.into()))?;
        let mut found = None;
        self.for_each_move_from(from, |mv| {
            if mv.uci_target(variant) == to && mv.promotion() == promotion {
                found = Some(mv);
            }
        });
        found.ok_or_else(|| UciMoveError::Illegal(text.into()))
    }
}

fn split(text: &[u8]) -> Option<(Square, Square, Option<PieceKind>)> {
    let promotion = match *text.get(4..)? {
        [] => None,
        [letter] => Some(PieceKind::from_letter(letter.into())?),
        _ => return None,
    };
    Some((Square::from_name(&text[..2])?, Square::from_name(&text[2..4])?, promotion))
}
