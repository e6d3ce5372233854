//! Finds where one game ends and the next begins, in files that may leave out tags, results and empty lines.

use super::lexer::{Lexer, Token, is_move};

pub(super) const MAX_TOKENS: usize = 200_000;
/// More than any token but a comment looks past its own end, if its line goes on.
const LOOKAHEAD: usize = 1024;

/// The first game of a text, or the last comments of a file.
pub(super) struct Frame<'a> {
    /// Each with its offset in the text.
    pub tokens: Vec<(usize, Token<'a>)>,
    pub length: usize,
    /// The text that follows could change it.
    pub is_provisional: bool,
    has_tags: bool,
    has_movetext: bool,
    has_result: bool,
    /// Of the main line, counting no further than two.
    first_moves: usize,
    depth: usize,
}

impl<'a> Frame<'a> {
    /// It stops at one token more than `MAX_TOKENS`.
    pub fn find(text: &'a [u8]) -> Self {
        let mut lexer = Lexer::new(text);
        let mut frame = Self {
            tokens: Vec::with_capacity(256),
            length: 0,
            is_provisional: false,
            has_tags: false,
            has_movetext: false,
            has_result: false,
            first_moves: 0,
            depth: 0,
        };
        while frame.tokens.len() <= MAX_TOKENS {
            frame.length = lexer.at;
            let line_ends = lexer.skip_spaces();
            if frame.has_result && line_ends > 1 {
                return frame;
            }
            if !frame.is_game() && lexer.is_at_title() {
                lexer.skip_line();
                continue;
            }
            let offset = lexer.at;
            let Some(token) = lexer.next_token() else {
                frame.length = text.len();
                break;
            };
            if frame.ends_before(token, line_ends) {
                break;
            }
            frame.push(offset, token);
        }
        let unread = &text[lexer.at..];
        frame.is_provisional = lexer.has_run_out || unread.len() < LOOKAHEAD && !unread.contains(&b'\n');
        frame
    }

    pub fn is_game(&self) -> bool {
        self.has_tags || self.has_movetext
    }

    fn ends_before(&self, token: Token, line_ends: usize) -> bool {
        match token {
            Token::Comment(_) | Token::UnclosedComment => false,
            _ if self.has_result => true,
            Token::Tag { name, .. } => self.has_movetext || line_ends > 1 && self.has_tag(name),
            Token::BrokenTag(_) => self.has_movetext && line_ends > 1,
            // After one move only, a new line may just number Black's reply that way.
            Token::MoveNumber(b"1.") => {
                self.depth == 0 && matches!((self.first_moves, line_ends), (2, 1..) | (1, 2..))
            }
            _ => false,
        }
    }

    /// A game of tags alone ends where its first few start again.
    fn has_tag(&self, wanted: &[u8]) -> bool {
        self.tokens
            .iter()
            .take(16)
            .any(|(_, token)| matches!(token, Token::Tag { name, .. } if *name == wanted))
    }

    fn push(&mut self, offset: usize, token: Token<'a>) {
        match token {
            Token::Tag { .. } | Token::BrokenTag(_) => self.has_tags = true,
            Token::Comment(_) => {}
            _ => self.has_movetext = true,
        }
        match token {
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::Word(word) if self.depth == 0 && self.first_moves < 2 && is_move(word) => {
                self.first_moves += 1
            }
            Token::Result(_) if self.depth == 0 => self.has_result = true,
            _ => {}
        }
        if !matches!(token, Token::MoveNumber(_)) {
            self.tokens.push((offset, token));
        }
    }
}
