//! Cuts PGN into tokens. It works on bytes, as names and comments need not be UTF-8.

use super::read_result;
use crate::{chess::Outcome, notation::written::Readings};

/// Spaces other than ASCII's: a no-break space, and the byte-order mark of a file that was joined on.
const WIDE_SPACES: [&str; 2] = ["\u{a0}", "\u{feff}"];

/// Marks that stand for a numeric annotation glyph. Longer ones come before those that they start or end with.
#[rustfmt::skip]
const GLYPHS: [(&str, u8); 20] = [
    ("!!", 3), ("??", 4), ("!?", 5), ("?!", 6), ("!", 1), ("?", 2),
    ("+/=", 14), ("=/+", 15), ("+/-", 16), ("-/+", 17), ("+=", 14), ("=+", 15), ("+-", 18), ("-+", 19),
    ("=", 10), ("∞", 13), ("⩲", 14), ("⩱", 15), ("±", 16), ("∓", 17),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    /// The value still has its backslashes.
    Tag {
        name: &'a [u8],
        value: &'a [u8],
    },
    BrokenTag(&'a [u8]),
    Comment(&'a [u8]),
    UnclosedComment,
    Open,
    Close,
    Nag(u8),
    /// `None` is `*`.
    Result(Option<Outcome>),
    MoveNumber(&'a [u8]),
    /// A move, if it is anything.
    Word(&'a [u8]),
}

pub(super) struct Lexer<'a> {
    text: &'a [u8],
    pub at: usize,
    /// More text could have changed a token that ended well before the end.
    pub has_run_out: bool,
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_+#=:-".contains(&byte)
}

pub(super) fn is_move(word: &[u8]) -> bool {
    Readings::of(&String::from_utf8_lossy(word)).is_move()
}

fn is_space(byte: u8) -> bool {
    // People put commas between moves, and old files end in Ctrl-Z.
    byte.is_ascii_whitespace() || byte == b',' || byte == 0x1a
}

fn wide_space(text: &[u8]) -> Option<usize> {
    WIDE_SPACES.iter().find(|space| text.starts_with(space.as_bytes())).map(|space| space.len())
}

fn span(text: &[u8], is_part: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|&byte| !is_part(byte)).unwrap_or(text.len())
}

fn first_line(text: &[u8]) -> &[u8] {
    &text[..span(text, |byte| byte != b'\n')]
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0, has_run_out: false }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> &'a [u8] {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    pub fn skip_line(&mut self) {
        self.at += first_line(self.rest()).len();
    }

    /// Skips spaces and `%` lines, and returns how many line ends that took.
    pub fn skip_spaces(&mut self) -> usize {
        let mut line_ends = 0;
        while let Some(&byte) = self.rest().first() {
            if is_space(byte) {
                line_ends += usize::from(byte == b'\n');
                self.at += 1;
            } else if byte == b'%' && (line_ends > 0 || self.at == 0) {
                self.skip_line();
                self.at += self.rest().len().min(1);
            } else if let Some(length) = wide_space(self.rest()) {
                self.at += length;
            } else {
                break;
            }
        }
        line_ends
    }

    /// Whether the line ahead is prose, not the start of a game: it has no move, or is neither numbered nor
    /// mostly moves.
    pub fn is_at_title(&self) -> bool {
        let mut line = Lexer::new(first_line(&self.rest()[..self.rest().len().min(200)]));
        let (mut moves, mut others, mut is_numbered) = (0, 0, false);
        while let Some(token) = line.next_token() {
            match token {
                Token::Word(word) if is_move(word) => moves += 1,
                Token::Word(_) => others += 1,
                Token::MoveNumber(number) => is_numbered |= moves + others == 0 && number.ends_with(b"."),
                Token::Open | Token::Close | Token::Nag(_) | Token::Result(_) => {}
                _ if moves + others == 0 => return false,
                _ => break,
            }
            line.skip_spaces();
        }
        !self.rest().is_empty() && (moves == 0 || !is_numbered && moves <= others)
    }

    /// The token that starts here, where there must be no space.
    pub fn next_token(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        let mut single = |token| {
            self.at += 1;
            token
        };
        Some(match *rest.first()? {
            b'(' => single(Token::Open),
            b')' => single(Token::Close),
            b'*' => single(Token::Result(None)),
            b'[' => self.tag(),
            b'{' => self.comment(),
            b';' => Token::Comment(&self.take(first_line(rest).len())[1..]),
            b'$' => {
                let word = self.take(1 + span(&rest[1..], |byte| byte.is_ascii_digit()));
                String::from_utf8_lossy(&word[1..]).parse().map_or(Token::Word(word), Token::Nag)
            }
            byte if byte.is_ascii_alphabetic() => self.word(),
            _ => self
                .result()
                .or_else(|| self.move_number())
                .or_else(|| self.glyph())
                .unwrap_or_else(|| self.word()),
        })
    }

    fn tag(&mut self) -> Token<'a> {
        let rest = self.rest();
        let after_blanks = |at: usize| at + span(&rest[at..], |byte| byte == b' ' || byte == b'\t');
        let name_start = after_blanks(1);
        let name = &rest[name_start..][..span(&rest[name_start..], is_name_byte)];
        let quote = after_blanks(name_start + name.len());
        // Many programs escape neither quotes nor backslashes, so only a quote before `]` ends a value, and
        // an escaped one will do if the line has no other.
        let (mut end, mut is_escaped) = (None, false);
        if !name.is_empty() && rest.get(quote) == Some(&b'"') {
            for (at, &byte) in rest.iter().enumerate().skip(quote + 1).take_while(|(_, byte)| **byte != b'\n')
            {
                if byte == b'"' && rest.get(after_blanks(at + 1)) == Some(&b']') {
                    end = Some(at);
                    if !is_escaped {
                        break;
                    }
                }
                is_escaped = byte == b'\\' && !is_escaped;
            }
        }
        let Some(end) = end else { return Token::BrokenTag(self.take(first_line(rest).len())) };
        self.at += after_blanks(end + 1) + 1;
        Token::Tag { name, value: &rest[quote + 1..end] }
    }

    /// A comment may quote a game's tags. But if another `{` or the end of the text comes before its `}`,
    /// it was never closed and those tags start the next game.
    fn comment(&mut self) -> Token<'a> {
        let rest = self.rest();
        let mut next_game = None;
        for (at, &byte) in rest.iter().enumerate().skip(1) {
            match (byte, next_game) {
                (b'}', _) => return Token::Comment(&self.take(at + 1)[1..at]),
                (b'\n', None) if rest[at..].starts_with(b"\n[Event \"") => next_game = Some(at),
                (b'{', Some(length)) => {
                    self.at += length;
                    return Token::UnclosedComment;
                }
                _ => {}
            }
        }
        self.has_run_out = true;
        self.at += next_game.unwrap_or(rest.len());
        Token::UnclosedComment
    }

    fn result(&mut self) -> Option<Token<'a>> {
        let rest = &self.rest()[..self.rest().len().min(12)];
        if !matches!(
            rest,
            [b'0' | b'1', b'-' | b'/' | b':' | 0x80..=0xff, ..] | [b'0', b'.', ..] | [0x80..=0xff, ..]
        ) {
            return None;
        }
        let length = (1..rest.len()).find(|&at| ends_word(&rest[at..])).unwrap_or(rest.len());
        let outcome = read_result(&rest[..length])?;
        self.at += length;
        Some(Token::Result(Some(outcome)))
    }

    fn move_number(&mut self) -> Option<Token<'a>> {
        let rest = self.rest();
        let mut length = if rest[0] == b'0' { 0 } else { span(rest, |byte| byte.is_ascii_digit()) };
        while let Some(dots) =
            [".", "…", " ..", " …"].iter().find(|dots| rest[length..].starts_with(dots.as_bytes()))
        {
            length += dots.len();
        }
        (length > 0).then(|| Token::MoveNumber(self.take(length)))
    }

    fn glyph(&mut self) -> Option<Token<'a>> {
        let &(mark, nag) = GLYPHS.iter().find(|(mark, _)| self.rest().starts_with(mark.as_bytes()))?;
        self.at += mark.len();
        Some(Token::Nag(nag))
    }

    fn word(&mut self) -> Token<'a> {
        let rest = self.rest();
        let mut length = 1;
        while length < rest.len() && !ends_word(&rest[length..]) {
            length += 1;
            // The next move's number may be glued on, as in `e52.Nf3` and `O-O5.d3`.
            let is_digit_of_move = matches!(rest[length - 2], b'a'..=b'h' | b'-');
            if rest[length - 1].is_ascii_digit() && !is_digit_of_move {
                let number_end =
                    length + span(&rest[length..rest.len().min(length + 4)], |byte| byte.is_ascii_digit());
                if rest.get(number_end) == Some(&b'.') {
                    return Token::Word(self.take(length - 1));
                }
            }
        }
        if let [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] = rest[length..] {
            length += 3 + span(&rest[length + 3..], |byte| byte == b'+' || byte == b'#');
        }
        let word = &rest[..length];
        let glued_glyph = match word {
            [.., last] if last.is_ascii_alphanumeric() => None,
            _ => GLYPHS.iter().find(|(mark, _)| word.len() > mark.len() && word.ends_with(mark.as_bytes())),
        };
        Token::Word(self.take(length - glued_glyph.map_or(0, |(mark, _)| mark.len())))
    }
}

fn ends_word(text: &[u8]) -> bool {
    match text[0] {
        b'{' | b'}' | b'(' | b')' | b'[' | b';' | b'$' | b'!' | b'?' | b'*' => true,
        0x80.. => wide_space(text).is_some(),
        byte => is_space(byte),
    }
}
