//! The names of squares, pieces, colours and results. Each reads back what it displays.

use std::{fmt, str::FromStr};

use super::Quoted;
use crate::chess::{Color, Outcome, Piece, PieceKind, Square};

/// A text is not the name of a square, a piece, a colour or a result.
///
/// ```
/// use ferz::chess::{Color, Outcome, Piece, PieceKind, Square};
///
/// assert_eq!("e4".parse(), Ok(Square::E4));
/// assert_eq!("n".parse(), Ok(Piece::BlackKnight));
/// assert_eq!("knight".parse(), Ok(PieceKind::Knight));
/// assert_eq!("white".parse(), Ok(Color::White));
/// assert_eq!("1/2-1/2".parse(), Ok(Outcome::Draw));
/// assert_eq!("e9".parse::<Square>().unwrap_err().to_string(), "'e9' is not a square such as e4");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not {expected}", Quoted(.text))]
pub struct UnknownName {
    text: String,
    expected: &'static str,
}

macro_rules! read_with {
    ($(#[$meta:meta])* $name:ty, $expected:literal, $read:expr) => {
        $(#[$meta])*
        impl FromStr for $name {
            type Err = UnknownName;

            fn from_str(text: &str) -> Result<Self, UnknownName> {
                $read(text).ok_or_else(|| UnknownName { text: text.into(), expected: $expected })
            }
        }
    };
}

read_with! {
    /// A name such as `e4`.
    Square, "a square such as e4", |text: &str| Square::from_name(text.as_bytes())
}

read_with! {
    /// A letter of FEN.
    Piece, "a piece's letter such as N or n", |text: &str| text.parse().ok().and_then(Piece::from_fen_letter)
}

read_with! {
    /// An English name, in either case.
    PieceKind, "a kind of piece such as knight", |text| named(PieceKind::ALL, text)
}

read_with! {
    /// `White` or `Black`, in either case.
    Color, "White or Black", |text| named(Color::ALL, text)
}

read_with! {
    /// `1-0`, `0-1` or `1/2-1/2`.
    Outcome, "1-0, 0-1 or 1/2-1/2", |text| named(OUTCOMES, text)
}

const OUTCOMES: [Outcome; 3] = [Outcome::Win(Color::White), Outcome::Win(Color::Black), Outcome::Draw];

fn named<T: fmt::Display>(values: impl IntoIterator<Item = T>, text: &str) -> Option<T> {
    values.into_iter().find(|value| value.to_string().eq_ignore_ascii_case(text))
}

/// The letter of FEN: upper case for White, lower case for Black.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fen_letter().fmt(f)
    }
}

/// The English name, in lower case.
impl fmt::Display for PieceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: FromStr + fmt::Display + fmt::Debug + PartialEq>(values: impl IntoIterator<Item = T>) {
        for value in values {
            assert!(format!("{value}x").parse::<T>().is_err());
            assert_eq!(value.to_string().parse().ok(), Some(value));
        }
        assert!(["", " ", "é"].iter().all(|text| text.parse::<T>().is_err()));
    }

    #[test]
    fn every_name_reads_back() {
        check(Square::ALL);
        check(Piece::ALL);
        check(PieceKind::ALL);
        check(Color::ALL);
        check(OUTCOMES);
    }
}
