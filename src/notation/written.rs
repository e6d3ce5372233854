//! What the text of a move says, before any position is asked. Every spelling of algebraic notation ends here.

use arrayvec::ArrayVec;

use crate::chess::{Bitboard, PieceKind, Square};

#[derive(Clone, Copy)]
pub(super) enum Written {
    Castling { is_kingside: bool },
    Step(Step),
}

/// Any move but castling, or a king's move that stands for castling.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Absent from a move such as `g1f3`, which moves whatever stands there.
    pub kind: Option<PieceKind>,
    /// A square, a file, a rank, or the whole board.
    pub origins: Bitboard,
    pub to: Square,
    pub promotion: Option<PieceKind>,
}

/// A text can say two things: `bxc3` is a pawn's capture, and a bishop's in a hand that uses no capitals.
#[derive(Clone, Copy, Default)]
pub(super) struct Readings {
    pub plain: Option<Written>,
    pub with_lower_case_piece: Option<Written>,
}

impl Readings {
    pub fn of(text: &str) -> Self {
        let Some(mut letters) = significant_letters(text) else { return Self::default() };
        let is_capture = text.contains(['x', 'X', ':', '×']);
        // A capital names a piece, except in `E2E4` or `NF3`, where it says nothing.
        let names_piece = letters[0].is_ascii_uppercase() && letters.iter().any(u8::is_ascii_lowercase);
        letters.make_ascii_lowercase();

        if matches!(&letters[..], b"oo" | b"ooo" | b"00" | b"000") {
            return Self::only(Some(Written::Castling { is_kingside: letters.len() == 2 }));
        }
        let as_piece = PieceKind::from_letter(letters[0].into())
            .and_then(|kind| read_step(Some(kind), &letters[1..], is_capture));
        if names_piece {
            return Self::only(as_piece);
        }
        Self { plain: read_step(None, &letters, is_capture), with_lower_case_piece: as_piece }
    }

    fn only(plain: Option<Written>) -> Self {
        Self { plain, with_lower_case_piece: None }
    }

    pub fn is_castling(&self) -> bool {
        matches!(self.plain, Some(Written::Castling { .. }))
    }

    /// Whether the text can only be a piece's move written in lower case, as `nf3` and `be2` are.
    pub fn shows_lower_case_hand(&self) -> bool {
        let could_be_pawn = match self.plain {
            Some(Written::Step(step)) => step.kind.is_none() || matches!(step.to.file(), 0 | 2),
            _ => false,
        };
        self.with_lower_case_piece.is_some() && !could_be_pawn
    }
}

/// Whether a word could be a move in some language or notation: `Nf3`, `Sf3`, `Кf3`, `P-K4` or `5254`.
pub(super) fn looks_like_move(word: &str) -> bool {
    let mut signs = word.chars().filter(|sign| !"xх×:-".contains(*sign)).peekable();
    let letters =
        std::iter::from_fn(|| signs.next_if(|sign| sign.is_alphabetic() || !sign.is_ascii())).take(4).count();
    let digits = signs.take_while(char::is_ascii_digit).take(2).count();
    let is_numeric = word.len() == 4 && word.bytes().all(|digit| (b'1'..=b'8').contains(&digit));
    matches!((letters, digits), (1..=3, 1)) || is_numeric || Readings::of(word).is_castling()
}

/// The letters and digits that tell one move from another: at least two, with figurines turned to capitals.
fn significant_letters(text: &str) -> Option<ArrayVec<u8, 9>> {
    let mut letters = ArrayVec::new();
    for letter in text.trim().chars() {
        let letter = match letter {
            'x' | 'X' | ':' | '×' | '-' | '‐'..='—' | '−' | '=' | '/' | '(' | ')' => continue,
            '+' | '#' | '†' | '‡' | '!' | '?' | '.' | ' ' | '\u{fe0e}' | '\u{fe0f}' => continue,
            '♔'..='♟' => b"KQRBNP"[(letter as usize - '♔' as usize) % 6],
            _ if letter.is_ascii_alphanumeric() => letter as u8,
            _ => return None,
        };
        letters.try_push(letter).ok()?;
    }
    if let [.., b'e' | b'E', b'p' | b'P'] = letters[..] {
        letters.truncate(letters.len() - 2);
    }
    (letters.len() >= 2).then_some(letters)
}

fn read_step(kind: Option<PieceKind>, letters: &[u8], is_capture: bool) -> Option<Written> {
    let (squares, promotion) = match *letters {
        [ref squares @ .., letter @ b'a'..=b'z'] => (squares, Some(PieceKind::from_letter(letter.into())?)),
        _ => (letters, None),
    };
    let (from, to) = squares.split_last_chunk::<2>()?;
    let to = Square::from_name(to)?;
    // No pawn's move names its file twice, so `bb5` can only be a bishop's.
    if kind.is_none() && from == [b'a' + to.file()] {
        return None;
    }
    let kind = if from.len() == 2 { kind } else { kind.or(Some(PieceKind::Pawn)) };
    let origins = match *from {
        [] if kind != Some(PieceKind::Pawn) => Bitboard::ALL,
        [] if is_capture => !Bitboard::file(to.file()),
        [] => Bitboard::file(to.file()),
        [file @ b'a'..=b'h'] => Bitboard::file(file - b'a'),
        [rank @ b'1'..=b'8'] if kind != Some(PieceKind::Pawn) => Bitboard::rank(rank - b'1'),
        _ => Bitboard::of(Square::from_name(from)?),
    };
    Some(Written::Step(Step { kind, origins, to, promotion }))
}
