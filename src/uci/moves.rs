//! Moves as hosts write them. They differ only over castling.

use crate::{
    chess::{Move, Position, Variant},
    notation::UciMoveError,
};

/// How moves are written to the host.
#[derive(Clone, Copy, Default)]
pub struct Spelling {
    pub variant: Variant,
    /// Whether castling is `O-O` and `O-O-O`, as Arena has it in Chess960.
    pub castles_with_letters: bool,
}

impl Spelling {
    pub fn write(self, mv: Move) -> String {
        if self.castles_with_letters && mv.is_castling() {
            (if is_short(mv) { "O-O" } else { "O-O-O" }).into()
        } else {
            mv.to_uci(self.variant)
        }
    }
}

/// Castling is read in every spelling, unless the text is another move in this variant.
pub fn read(position: &Position, text: &str, variant: Variant) -> Result<Move, UciMoveError> {
    if let Some(short) = letter_castling(text) {
        let castling =
            position.legal_moves().into_iter().find(|&mv| mv.is_castling() && is_short(mv) == short);
        return castling.ok_or_else(|| UciMoveError::Illegal(text.into()));
    }
    let other = if variant == Variant::Standard { Variant::Chess960 } else { Variant::Standard };
    position.parse_uci(text, variant).or_else(|error| position.parse_uci(text, other).or(Err(error)))
}

pub fn has_letter_castling(line: &str) -> bool {
    line.split_whitespace().any(|word| letter_castling(word).is_some())
}

/// Whether it is the short one, if the word is castling in letters.
fn letter_castling(word: &str) -> Option<bool> {
    match word {
        "O-O" | "o-o" | "0-0" => Some(true),
        "O-O-O" | "o-o-o" | "0-0-0" => Some(false),
        _ => None,
    }
}

fn is_short(castling: Move) -> bool {
    castling.to().file() > castling.from().file()
}
