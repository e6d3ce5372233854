//! Streams the games of a file, holding one at a time.

use std::io::{self, Read};

use super::{
    PgnGame,
    fault::Fault,
    frame::{Frame, MAX_ITEMS},
    parse,
};
use crate::notation::{Encoding, PieceLetters, Remedy, input::Input};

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
    /// What might let it be read.
    pub remedy: Option<Remedy>,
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
    letters: PieceLetters,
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
        Self {
            input: Input::new(source, encoding),
            letters: PieceLetters::default(),
            games: 0,
            is_inside_large_game: false,
        }
    }

    /// Reads moves in another language.
    pub fn with_piece_letters(self, letters: PieceLetters) -> Self {
        Self { letters, ..self }
    }

    fn read(&mut self) -> io::Result<Option<Result<PgnGame, PgnError>>> {
        if std::mem::take(&mut self.is_inside_large_game) {
            let starts: [&[u8]; 3] = [b"\n[", b"\n1. ", b"[Event "];
            self.input.skip_until(|line| starts.iter().any(|start| line.starts_with(start)))?;
        }
        loop {
            let text = self.input.pending();
            let mut frame = Frame::find(text);
            let excess = if frame.items > MAX_ITEMS {
                Some(format!(
                    "the game has more than the limit of {MAX_ITEMS} moves, comments and other items"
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
                Some(cause) => Err(Fault::new(frame.tokens.first().map_or(0, |&(offset, _)| offset), cause)),
                None if frame.is_game() => parse::game(&mut frame.tokens, &self.letters),
                None => return Ok(None),
            };
            let parsed = parsed.map_err(|fault| self.error(fault));
            self.input.consume(frame.length);
            return Ok(Some(parsed));
        }
    }

    fn error(&self, Fault { offset, cause, remedy }: Fault) -> PgnError {
        PgnError { game: self.games, line: self.input.line_at(offset), cause, remedy }
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.games += 1;
        self.read().unwrap_or_else(|error| {
            Some(Err(self.error(Fault::new(0, format!("the rest of the file cannot be read: {error}")))))
        })
    }
}
