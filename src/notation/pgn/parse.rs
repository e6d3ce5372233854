//! From the tokens of one game to a [`PgnGame`].

use std::slice;

use super::{
    Element, PgnGame, Text,
    lexer::Token,
    movetext::{self, Cursor},
};
use crate::{
    chess::{Outcome, Position, Variant},
    notation::{FenError, Quoted, written::Readings},
};

/// What is wrong, and its offset in the text.
pub(super) type Fault = (usize, String);
type Tokens<'a> = [(usize, Token<'a>)];

pub(super) fn game(tokens: &Tokens) -> Result<PgnGame, Fault> {
    let (start, variant) = start(tokens)?;
    let mut parser = Parser {
        tokens: tokens.iter(),
        is_lower_case_hand: is_lower_case_hand(tokens),
        tags: Vec::new(),
        result: None,
    };
    let movetext = parser.line(Cursor::new(start), None)?;
    let main_line = movetext::main_line(start, &movetext);
    let mut game = PgnGame { tags: parser.tags, variant, movetext, main_line, result: None };
    game.result = parser.result.unwrap_or_else(|| game.result_tag());
    Ok(game)
}

fn start(tokens: &Tokens) -> Result<(Position, Variant), Fault> {
    let tag = |wanted: &str| {
        tokens.iter().find_map(|&(offset, token)| match token {
            Token::Tag { name, value } if name.eq_ignore_ascii_case(wanted.as_bytes()) => {
                Some((offset, String::from_utf8_lossy(value.trim_ascii())))
                    .filter(|(_, value)| !value.is_empty())
            }
            _ => None,
        })
    };
    let is_chess960 = tag("Variant").map_or(Ok(false), |(offset, name)| {
        is_chess960(&name)
            .ok_or_else(|| (offset, format!("variant {} is not chess or Chess960", Quoted(&name))))
    })?;
    let variant = if is_chess960 { Variant::Chess960 } else { Variant::Standard };
    let Some((offset, fen)) = tag("FEN") else { return Ok((Position::default(), variant)) };
    let read = match is_chess960.then(|| Position::from_fen(&fen, variant)) {
        Some(Err(FenError::UnmatchedCastling { repaired, .. })) => Ok((*repaired, variant)),
        Some(read) => read.map(|position| (position, variant)),
        None => Position::from_any_fen(&fen),
    };
    read.map_err(|error| (offset, error.to_string()))
}

/// `None` for a game with other rules.
fn is_chess960(variant: &str) -> Option<bool> {
    let name = variant.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    match name.as_str() {
        "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => Some(false),
        _ => ["960", "fischer", "fisher", "freestyle", "frc"]
            .iter()
            .any(|part| name.contains(part))
            .then_some(true),
    }
}

/// Whether the game writes some piece in lower case, and no bishop as `B`.
fn is_lower_case_hand(tokens: &Tokens) -> bool {
    let mut words = tokens.iter().filter_map(|(_, token)| match token {
        Token::Word(word) => Some(*word),
        _ => None,
    });
    !words.clone().any(|word| word[0] == b'B' && word.iter().any(u8::is_ascii_lowercase))
        && words.any(|word| Readings::of(&String::from_utf8_lossy(word)).shows_lower_case_hand())
}

fn unescape(value: &[u8]) -> Text {
    let mut text = Vec::with_capacity(value.len());
    let mut bytes = value.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        text.push(bytes.next_if(|next| byte == b'\\' && b"\\\"".contains(next)).unwrap_or(byte));
    }
    Text(text)
}

struct Parser<'a> {
    tokens: slice::Iter<'a, (usize, Token<'a>)>,
    is_lower_case_hand: bool,
    tags: Vec<(String, Text)>,
    result: Option<Option<Outcome>>,
}

impl Parser<'_> {
    /// Reads the main line or, given the offset of its `(`, a variation.
    fn line(&mut self, mut cursor: Cursor, opened_at: Option<usize>) -> Result<Vec<Element>, Fault> {
        let mut line = Vec::new();
        while let Some(&(offset, token)) = self.tokens.next() {
            let fault = |cause: &dyn ToString| (offset, cause.to_string());
            match token {
                Token::Word(word) => {
                    line.extend(self.word(word, &mut cursor).map_err(|cause| (offset, cause))?)
                }
                Token::Nag(nag) => line.push(Element::Nag(nag)),
                Token::Comment(text) => line.push(Element::Comment(Text(text.trim_ascii().into()))),
                Token::Open => {
                    let variation =
                        self.line(cursor.branch().map_err(|error| fault(&error))?, Some(offset))?;
                    line.extend((!variation.is_empty()).then_some(Element::Variation(variation)));
                }
                Token::Close if opened_at.is_some() => return Ok(line),
                Token::Tag { name, value } => {
                    self.tags.push((String::from_utf8_lossy(name).into(), unescape(value)))
                }
                Token::Result(result) if opened_at.is_none() => self.result = Some(result),
                Token::Result(_) | Token::MoveNumber(_) => {}
                Token::Close => return Err(fault(&"a ')' closes no variation")),
                Token::UnclosedComment => return Err(fault(&"a comment opened by '{' is never closed")),
                Token::BrokenTag(text) => {
                    let text = String::from_utf8_lossy(text);
                    return Err(fault(&format!("{} is not a tag such as [White \"Name\"]", Quoted(&text))));
                }
            }
        }
        opened_at.map_or(Ok(line), |offset| Err((offset, "a variation opened by '(' is never closed".into())))
    }

    fn word(&self, word: &[u8], cursor: &mut Cursor) -> Result<Option<Element>, String> {
        let played = match word {
            // These only describe the move before them.
            b"e.p." | b"e.p" | b"ep" | b"e.p.+" | b"e.p.#" | b"+" | b"++" | b"#" => return Ok(None),
            b"N" => return Ok(Some(Element::Nag(146))),
            b"--" | b"Z0" | b"0000" => {
                cursor.pass().map(|()| Element::Pass).map_err(|error| error.to_string())
            }
            _ => (cursor.position.read_move(&String::from_utf8_lossy(word), self.is_lower_case_hand))
                .inspect(|&mv| cursor.play(mv))
                .map(Element::Move)
                .map_err(|error| error.to_string()),
        };
        played.map(Some).map_err(|cause| {
            format!("{}'s move {}: {cause}", cursor.position.side_to_move(), cursor.move_number())
        })
    }
}
