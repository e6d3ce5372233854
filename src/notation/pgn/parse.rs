//! From the tokens of one game to a [`PgnGame`].

use std::{fmt, slice};

use super::{
    Element, PgnGame, Text,
    fault::Fault,
    glyph,
    lexer::Token,
    movetext::{self, Cursor},
    result::Score,
    start::{self, Start},
};
use crate::{
    chess::{Move, Outcome, PieceKind},
    notation::{PieceLetters, Quoted, Remedy, written::Readings},
};

type Tokens<'a> = [(usize, Token<'a>)];

pub(super) fn game(tokens: &mut Tokens, letters: &PieceLetters) -> Result<PgnGame, Fault> {
    let Start { position, variant, has_fen } = Start::of(tokens)?;
    settle_forfeit(tokens);
    let mut parser = Parser {
        tokens: tokens.iter(),
        letters,
        has_fen,
        is_lower_case_hand: is_lower_case_hand(tokens),
        pawn_styles: [false; 2],
        tags: Vec::new(),
        result: None,
        afterword: Vec::new(),
    };
    let mut movetext = parser.line(Cursor::new(position), None)?;
    // What follows the result speaks of the whole game, and PGN keeps such comments before the first move.
    let preface = movetext.iter().take_while(|element| matches!(element, Element::Comment(_))).count();
    movetext.splice(preface..preface, parser.afterword);
    let main_line = movetext::main_line(position, &movetext);
    let mut game = PgnGame { tags: parser.tags, variant, movetext, main_line, result: None };
    game.result = parser.result.unwrap_or_else(|| game.result_tag());
    Ok(game)
}

/// A forfeit is written `0-0`, `--` or `+/-`, which are also castling, a pass and a sign. The last of those
/// is the result if the `Result` tag says so and it has no move number.
fn settle_forfeit(tokens: &mut Tokens) {
    let Some((_, tag)) = start::tag(tokens, "Result") else { return };
    let is_forfeit = |token: Token| match token {
        Token::Word(word) if Score::of(word) == Some(Score::DoubleForfeit) => {
            Score::of(word) == Score::of(tag)
        }
        Token::Word(word) => word == tag && !token.looks_like_move(),
        Token::Sign(nag) => tag.len() > 1 && glyph::at_start(tag) == Some((nag, tag.len())),
        _ => false,
    };
    let mut backwards =
        tokens.iter().enumerate().rev().filter(|(_, (_, token))| !matches!(token, Token::Comment(_)));
    if let Some((last, &(_, token))) = backwards.next()
        && is_forfeit(token)
        && !matches!(backwards.next(), Some((_, (_, Token::MoveNumber(_)))))
    {
        tokens[last].1 = Token::Result(None);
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

struct Parser<'a> {
    tokens: slice::Iter<'a, (usize, Token<'a>)>,
    letters: &'a PieceLetters,
    has_fen: bool,
    is_lower_case_hand: bool,
    /// Whether a pawn's move has been written without a `P`, and whether with one.
    pawn_styles: [bool; 2],
    tags: Vec<(String, Text)>,
    result: Option<Option<Outcome>>,
    /// The comments after the result.
    afterword: Vec<Element>,
}

impl Parser<'_> {
    /// Reads the main line or, given the offset of its `(`, a variation.
    fn line(&mut self, mut cursor: Cursor, opened_at: Option<usize>) -> Result<Vec<Element>, Fault> {
        let mut line = Vec::new();
        while let Some(&(offset, token)) = self.tokens.next() {
            match token {
                Token::Word(word) => line.extend(self.word(offset, word, &mut cursor)?),
                Token::Nag(nag) => line.push(Element::Nag(nag)),
                Token::Sign(nag) => {
                    line.push(Element::Nag(glyph::after_move_by(!cursor.position.side_to_move(), nag)))
                }
                Token::Comment(text) => {
                    let comments = if self.result.is_some() { &mut self.afterword } else { &mut line };
                    comments.push(Element::Comment(Text(text.trim_ascii().into())));
                }
                Token::Open => {
                    let branch = cursor.branch().map_err(|error| Fault::new(offset, error))?;
                    let variation = self.line(branch, Some(offset))?;
                    line.extend((!variation.is_empty()).then_some(Element::Variation(variation)));
                }
                Token::Close if opened_at.is_some() => return Ok(line),
                Token::Tag(tag) => self.tags.push(tag.unescaped()),
                Token::Result(result) if opened_at.is_none() => self.result = Some(result),
                Token::MoveNumber(_) if opened_at.is_none() => {
                    self.check_number(offset, token, cursor.plies)?
                }
                Token::Result(_) | Token::MoveNumber(_) => {}
                Token::Close => return Err(Fault::new(offset, "a ')' closes no variation")),
                Token::UnclosedComment => {
                    return Err(Fault::new(offset, "a comment opened by '{' is never closed"));
                }
                Token::BrokenTag(text) => {
                    let shown = String::from_utf8_lossy(text);
                    let cause = format!("{:#} is not a tag such as [White \"Name\"]", Quoted(&shown));
                    return Err(Fault::in_text(offset, text, cause));
                }
            }
        }
        opened_at
            .map_or(Ok(line), |offset| Err(Fault::new(offset, "a variation opened by '(' is never closed")))
    }

    /// People misnumber moves, so a number counts only where it shows half a game, or two run together.
    fn check_number(&self, offset: usize, token: Token, plies: usize) -> Result<(), Fault> {
        if plies == 0
            && !self.has_fen
            && let Some(number @ 2..) = token.move_number()
        {
            return Err(Fault::new(offset, format!("the moves start at number {number}, with no FEN tag")));
        }
        if plies >= 2 && token == Token::MoveNumber(b"1.") {
            return Err(Fault::new(
                offset,
                "the moves start again at number 1, with no result or new line between",
            ));
        }
        Ok(())
    }

    fn word(&mut self, offset: usize, word: &[u8], cursor: &mut Cursor) -> Result<Option<Element>, Fault> {
        let (mover, number) = (cursor.position.side_to_move(), cursor.position.fullmove_number());
        let fault = |cause: &dyn fmt::Display, remedy: Option<Remedy>| {
            let fault = Fault::in_text(offset, word, format!("{mover}'s move {number}: {cause}"));
            Fault { remedy: fault.remedy.or(remedy), ..fault }
        };
        match word {
            // These only describe the move before them.
            b"e.p." | b"e.p" | b"ep" | b"e.p.+" | b"e.p.#" | b"+" | b"++" | b"#" => return Ok(None),
            b"RR" => return Ok(Some(Element::Nag(145))),
            b"N" | b"TN" => return Ok(Some(Element::Nag(146))),
            b"--" | b"Z0" | b"0000" | b"@@@@" => {
                return cursor.pass().map(|()| Some(Element::Pass)).map_err(|error| fault(&error, None));
            }
            _ => {}
        }
        let text = String::from_utf8_lossy(word);
        let mv = self
            .letters
            .read_move(&cursor.position, &text, self.is_lower_case_hand)
            .map_err(|error| fault(&error, error.remedy()))?;
        if self.mixes_pawn_styles(word, mv, cursor) {
            let cause = "pawns' moves are written with and without 'P', which in Dutch is a knight";
            return Err(fault(
                &format!("{:#} is in doubt: {cause}", Quoted(&text)),
                Some(Remedy::PieceLetters),
            ));
        }
        cursor.play(mv);
        Ok(Some(Element::Move(mv)))
    }

    fn mixes_pawn_styles(&mut self, word: &[u8], mv: Move, cursor: &Cursor) -> bool {
        self.pawn_styles[usize::from(word[0] == b'P')] |=
            cursor.position.moved_piece(mv).kind() == PieceKind::Pawn;
        self.pawn_styles == [true; 2] && !self.letters.are_given()
    }
}
