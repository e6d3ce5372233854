//! The position and the variant that a game's tags give.

use super::{fault::Fault, lexer::Token};
use crate::{
    chess::{Position, Variant},
    notation::{FenError, Quoted},
};

/// The names of variants are compared without case, spaces, punctuation and the word "chess".
/// These are the ordinary rules, perhaps from another start.
#[rustfmt::skip]
const STANDARD: [&str; 20] = [
    "", "standard", "normal", "classic", "classical", "orthodox", "fromposition", "position", "setup", "thematic",
    "odds", "handicap", "shuffle", "nocastle", "wild2", "wild3", "wild4", "wild5", "wild8", "wild8a",
];
/// A name of Chess960 is made of one or more of these. Longer ones come first.
#[rustfmt::skip]
const CHESS960: [&str; 13] = [
    "doublefischerrandom", "double960", "fischerrandom", "fischerandom", "fisherrandom", "fisherandom", "fischer",
    "freestyle", "wildfr", "dfrc", "frc", "960", "9lx",
];

pub(super) struct Start {
    pub position: Position,
    pub variant: Variant,
    pub has_fen: bool,
}

impl Start {
    pub fn of(tokens: &[(usize, Token)]) -> Result<Self, Fault> {
        let variant = tag(tokens, "Variant").map_or(Ok(Variant::Standard), |(offset, name)| {
            let cause =
                || format!("variant {:#} is not chess or Chess960", Quoted(&String::from_utf8_lossy(name)));
            variant_named(name).ok_or_else(|| Fault::in_text(offset, name, cause()))
        })?;
        let Some((offset, bytes)) = tag(tokens, "FEN") else {
            return Ok(Self { position: Position::default(), variant, has_fen: false });
        };
        let fen = String::from_utf8_lossy(bytes);
        let read = match (variant == Variant::Chess960).then(|| Position::from_fen(&fen, variant)) {
            Some(Err(FenError::UnmatchedCastling { repaired, .. })) => Ok((*repaired, variant)),
            Some(read) => read.map(|position| (position, variant)),
            None => Position::from_any_fen(&fen),
        };
        let (position, variant) = read.map_err(|error| Fault::in_text(offset, bytes, error))?;
        Ok(Self { position, variant, has_fen: true })
    }
}

/// The offset and the value of the first tag of that name that has one.
pub(super) fn tag<'a>(tokens: &[(usize, Token<'a>)], name: &str) -> Option<(usize, &'a [u8])> {
    tokens.iter().find_map(|&(offset, token)| match token {
        Token::Tag(tag) if tag.is(name) => {
            Some((offset, tag.value.trim_ascii())).filter(|(_, value)| !value.is_empty())
        }
        _ => None,
    })
}

/// `None` for a game with other rules.
fn variant_named(name: &[u8]) -> Option<Variant> {
    let name = String::from_utf8_lossy(name).to_lowercase();
    let name = name.replace(|letter: char| !letter.is_alphanumeric(), "").replace("chess", "");
    let rest = CHESS960.iter().fold(name.clone(), |rest, part| rest.replace(part, ""));
    STANDARD.contains(&rest.as_str()).then_some(if rest == name {
        Variant::Standard
    } else {
        Variant::Chess960
    })
}
