//! A FEN that comes with no word on whether it is Chess960, as in EPD and in many PGN files.

use super::FenError;
use crate::chess::{Bitboard, PieceKind, Position, Variant};

impl Position {
    /// Reads a FEN and tells its variant: Chess960 if the castling field names rooks' files, or if `KQkq` go
    /// with a shuffled starting array. Rights that match no king and rook in either variant are dropped, as
    /// editors write `KQkq` out of habit. Any that would match only in Chess960 are an error.
    ///
    /// ```
    /// use ferz::chess::{Position, Variant};
    ///
    /// let (_, variant) = Position::from_any_fen("nbbrknrq/pppppppp/8/8/8/8/PPPPPPPP/NBBRKNRQ w KQkq -")?;
    /// assert_eq!(variant, Variant::Chess960);
    /// # Ok::<(), ferz::notation::FenError>(())
    /// ```
    pub fn from_any_fen(text: &str) -> Result<(Self, Variant), FenError> {
        let castling = text.split_whitespace().nth(2).unwrap_or_default();
        let names_files =
            castling.contains(|letter: char| ('a'..='h').contains(&letter.to_ascii_lowercase()));
        let variant = if names_files { Variant::Chess960 } else { Variant::Standard };
        match Self::from_fen(text, variant) {
            Err(FenError::UnmatchedCastling { letters, repaired }) => {
                match Self::from_fen(text, Variant::Chess960) {
                    Ok(position) if position.is_starting_array() => Ok((position, Variant::Chess960)),
                    Ok(_) => Err(FenError::AmbiguousCastling(letters)),
                    Err(_) => Ok((*repaired, variant)),
                }
            }
            read => Ok((read?, variant)),
        }
    }

    fn is_starting_array(&self) -> bool {
        let pawn_ranks = Bitboard::rank(1) | Bitboard::rank(6);
        self.kind(PieceKind::Pawn) == pawn_ranks && self.occupied() == pawn_ranks | Bitboard::END_RANKS
    }
}
