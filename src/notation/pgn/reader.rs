//! Streams the games of a file, holding one at a time.

use std::io::{self, Read};

use super::{
    PgnGame,
    frame::{Frame, MAX_TOKENS},
    parse,
};
use crate::notation::{Encoding, input::Input};

const MAX_GAME_BYTES: usize = 4 << 20;

/// A game that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {cause}")]
#[non_exhaustive]
pub struct PgnError {
    /// The game's place in the file, from 1.
    pub game: u64,
    /// The line of the file, from 1.
    pub line: u64,
    /// What is wrong there, in words.
    pub cause: String,
}

/// The games of a PGN file. A bad game is one error, and the games after it are still read.
///
/// A game may have 4 MiB of text, 200,000 moves and other items, and variations nested 200 deep.
///
/// ```
/// use ferz::chess::Status;
/// use ferz::notation::PgnReader;
///
/// let file = "[White \"A fool\"]\n\n1. f3 e5 2. g4?? Qh4# 0-1\n\n1. e4 e5 2. Ke3 *\n";
/// let mut games = PgnReader::new(file.as_bytes());
/// assert_eq!(games.next().unwrap()?.game().status(), Status::Checkmate);
/// assert_eq!(
///     games.next().unwrap().unwrap_err().to_string(),
///     "game 2, line 5: White's move 2: 'Ke3' is illegal: the king on e1 cannot reach e3"
/// );
/// assert!(games.next().is_none());
/// # Ok::<(), ferz::notation::PgnError>(())
/// ```
pub struct PgnReader<R> {
    input: Input<R>,
    games: u64,
    /// The rest of a game past a limit is skipped only once its error has been handed over.
    is_inside_large_game: bool,
}

impl<R: Read> PgnReader<R> {
    /// Reads UTF-8, or what a byte-order mark says. It does its own buffering.
    pub fn new(source: R) -> Self {
        Self::with_encoding(source, Encoding::default())
    }

    /// Reads `encoding`, unless a byte-order mark says otherwise.
    pub fn with_encoding(source: R, encoding: Encoding) -> Self {
        Self { input: Input::new(source, encoding), games: 0, is_inside_large_game: false }
    }

    fn read(&mut self) -> io::Result<Option<Result<PgnGame, PgnError>>> {
        if std::mem::take(&mut self.is_inside_large_game) {
            self.input.skip_until(|line| line.starts_with(b"\n[") || line.starts_with(b"[Event "))?;
        }
        loop {
            let text = self.input.pending();
            let frame = Frame::find(text);
            let excess = if frame.tokens.len() > MAX_TOKENS {
                Some(format!(
                    "the game has more than the limit of {MAX_TOKENS} moves, comments and other items"
                ))
            } else if frame.length > MAX_GAME_BYTES {
                Some(format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20))
            } else if frame.is_provisional && !self.input.is_exhausted() && text.len() <= 2 * MAX_GAME_BYTES {
                self.input.extend()?;
                continue;
            } else {
                None
            };
            self.is_inside_large_game = excess.is_some();
            let parsed = match excess {
                Some(cause) => Err((frame.tokens.first().map_or(0, |&(offset, _)| offset), cause)),
                None if frame.is_game() => parse::game(&frame.tokens),
                None => return Ok(None),
            };
            let parsed = parsed.map_err(|(offset, cause)| self.error(offset, cause));
            self.input.consume(frame.length);
            return Ok(Some(parsed));
        }
    }

    fn error(&self, offset: usize, cause: String) -> PgnError {
        PgnError { game: self.games, line: self.input.line_at(offset), cause }
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.games += 1;
        self.read().unwrap_or_else(|error| Some(Err(self.error(0, error.to_string()))))
    }
}
