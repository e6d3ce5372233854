//! The letters that other languages give the pieces.

use std::str::FromStr;

use super::{Quoted, SanError, written::Readings};
use crate::chess::{Move, Position};

const ENGLISH: [&str; 6] = ["K", "Q", "R", "B", "N", "P"];
/// A Cyrillic keyboard offers these for the Latin letters that they look like.
const LOOK_ALIKES: [(char, char); 4] = [('а', 'a'), ('с', 'c'), ('е', 'e'), ('х', 'x')];

/// The letters for the king, queen, rook, bishop and knight, and perhaps the pawn. The default is English.
///
/// ```
/// use ferz::chess::Position;
/// use ferz::notation::PieceLetters;
///
/// let (start, german) = (Position::default(), "KDTLS".parse::<PieceLetters>()?);
/// assert_eq!(german.parse_san(&start, "Sf3")?, start.parse_san("Nf3")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PieceLetters(Vec<String>);

/// The text does not name five or six different pieces.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{:#} is not the letters of the king, queen, rook, bishop and knight, such as KDTLS", Quoted(.0))]
pub struct PieceLettersError(String);

/// Each name is a capital, with any small letters after it, as in the Russian `КрФЛСК`.
impl FromStr for PieceLetters {
    type Err = PieceLettersError;

    fn from_str(text: &str) -> Result<Self, PieceLettersError> {
        let capitals = if text.contains(char::is_uppercase) { text.into() } else { text.to_uppercase() };
        let mut names: Vec<String> = Vec::new();
        for letter in capitals.chars().filter(|letter| !", ".contains(*letter)) {
            match names.last_mut() {
                Some(name) if letter.is_lowercase() => name.push(letter),
                _ => names.push(letter.into()),
            }
        }
        let is_new = |index: usize| !names[..index].contains(&names[index]);
        let is_valid = matches!(names.len(), 5 | 6)
            && (0..names.len()).all(is_new)
            && names.concat().chars().all(char::is_alphabetic);
        if is_valid { Ok(Self(names)) } else { Err(PieceLettersError(text.into())) }
    }
}

impl PieceLetters {
    /// [`Position::parse_san`] with these letters. English is still read if it cannot be mistaken for them.
    pub fn parse_san(&self, position: &Position, text: &str) -> Result<Move, SanError> {
        self.read_move(position, text, false)
    }

    pub(super) fn read_move(
        &self,
        position: &Position,
        text: &str,
        is_lower_case_hand: bool,
    ) -> Result<Move, SanError> {
        if !self.are_given() || Readings::of(text).is_castling() {
            return position.read_move(text, is_lower_case_hand);
        }
        let english = self.to_english(text).ok_or_else(|| SanError::Malformed(text.into()))?;
        position.read_move(&english, is_lower_case_hand).map_err(|error| error.about(text))
    }

    pub(super) fn are_given(&self) -> bool {
        !self.0.is_empty()
    }

    fn to_english(&self, text: &str) -> Option<String> {
        let text: String = text.chars().map(latin).collect();
        // A piece is named first and, in a promotion, after the last rank.
        let (step, promotion) = text.split_at(text.rfind(|letter: char| letter.is_ascii_digit())? + 1);
        let (sign, promotion) = promotion.split_at(promotion.find(char::is_alphabetic).unwrap_or(0));
        if self.clash_with_english() && step.starts_with(['k', 'q', 'r', 'n']) {
            return None;
        }
        Some([&self.translate_start(step)?, sign, &self.translate_start(promotion)?].concat())
    }

    fn translate_start(&self, text: &str) -> Option<String> {
        let translations = self.0.iter().zip(ENGLISH).filter_map(|(name, english)| {
            Some((text.strip_prefix(&name.chars().map(latin).collect::<String>())?, english))
        });
        match translations.min_by_key(|(rest, _)| rest.len()) {
            Some((rest, english)) => Some([english, rest].concat()),
            None if self.clash_with_english() && ENGLISH.iter().any(|name| text.starts_with(name)) => None,
            None => Some(text.into()),
        }
    }

    /// The French `R` is a king, and the Russian `К`, which looks like `K`, a knight.
    fn clash_with_english(&self) -> bool {
        let clashes = |(name, english): (&String, &str)| {
            !name.is_ascii() || name != english && ENGLISH.contains(&&**name)
        };
        self.0.iter().zip(ENGLISH).any(clashes)
    }
}

fn latin(letter: char) -> char {
    LOOK_ALIKES.iter().find(|(cyrillic, _)| *cyrillic == letter).map_or(letter, |&(_, latin)| latin)
}
