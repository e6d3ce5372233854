//! Standard algebraic notation, written strictly and read as people write it.

use super::{
    Quoted, Remedy, objection,
    written::{Readings, Step, Written, looks_like_move},
};
use crate::chess::{Bitboard, Castling, IllegalMove, Move, Piece, PieceKind, Position, attacks};

/// Why a text is not one legal move in algebraic notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SanError {
    /// The text, which does not have the shape of a move.
    #[error("{:#} is not a move such as e4, Nf3 or O-O", Quoted(.0))]
    Malformed(String),
    /// The position has no such move.
    #[error("{:#} is illegal: {reason}", Quoted(.text))]
    #[non_exhaustive]
    Illegal {
        /// The move as written.
        text: String,
        /// The rule that forbids it, in a learner's words.
        reason: String,
    },
    /// More than one legal move fits.
    #[error("{:#} is ambiguous: it could be {}", Quoted(.text), .candidates.join(" or "))]
    #[non_exhaustive]
    Ambiguous {
        /// The move as written.
        text: String,
        /// The moves that fit, in SAN.
        candidates: Vec<String>,
    },
}

impl SanError {
    /// What might let the move be read.
    pub fn remedy(&self) -> Option<Remedy> {
        let Self::Malformed(text) = self else { return None };
        if text.contains(char::REPLACEMENT_CHARACTER) {
            return Some(Remedy::Encoding);
        }
        let has_foreign_letter =
            text.contains(|letter: char| letter.is_alphabetic() && !letter.is_ascii_lowercase());
        (has_foreign_letter && looks_like_move(text)).then_some(Remedy::PieceLetters)
    }

    /// The same error, for the move as it was written before translation.
    pub(super) fn about(mut self, original: &str) -> Self {
        let (Self::Malformed(text) | Self::Illegal { text, .. } | Self::Ambiguous { text, .. }) = &mut self;
        *text = original.into();
        self
    }
}

impl Position {
    /// A legal move in SAN, with `+` or `#` where it checks or mates. [`Move::PASS`] is `--`.
    pub fn to_san(&self, mv: Move) -> Result<String, IllegalMove> {
        if mv == Move::PASS {
            return Ok("--".into());
        }
        self.play(mv).map(|_| self.san(mv))
    }

    pub(crate) fn san(&self, mv: Move) -> String {
        let capital = |kind: PieceKind| kind.letter().to_ascii_uppercase();
        let mut text = String::new();
        if mv.is_castling() {
            text += if mv.to() > mv.from() { "O-O" } else { "O-O-O" };
        } else {
            match self.moved_piece(mv).kind() {
                PieceKind::Pawn => text.extend(mv.is_capture().then(|| mv.from().file_letter())),
                kind => text = format!("{}{}", capital(kind), self.disambiguation(mv, kind)),
            }
            text.extend(mv.is_capture().then_some('x'));
            text += &mv.to().to_string();
            text.extend(mv.promotion().into_iter().flat_map(|kind| ['=', capital(kind)]));
        }
        let next = self.after(mv);
        text.extend(next.in_check().then(|| if next.is_checkmate() { '#' } else { '+' }));
        text
    }

    /// The least of the origin's name that leaves one legal move: nothing, the file, the rank, or both.
    fn disambiguation(&self, mv: Move, kind: PieceKind) -> String {
        let (from, name) = (mv.from(), mv.from().to_string());
        let is_enough = |origins| {
            let step = Step { kind: Some(kind), origins, to: mv.to(), promotion: None };
            let mut count = 0;
            self.for_each_step(step, &mut |_| count += 1);
            count == 1
        };
        let choices = [
            (Bitboard::ALL, ""),
            (Bitboard::file(from.file()), &name[..1]),
            (Bitboard::rank(from.rank()), &name[1..]),
        ];
        choices.into_iter().find(|&(origins, _)| is_enough(origins)).map_or(&*name, |(_, part)| part).into()
    }

    /// Reads a legal move in SAN or a near relative: `Ng1-f3`, `g1f3`, `♘f3`, `nf3`, `0-0`, `e8Q`, `exd6 e.p.`.
    /// The marks for capture and check are not held against it. `bxc3` is a pawn's move if a pawn can make it.
    ///
    /// ```
    /// use ferz::chess::{Position, Variant};
    ///
    /// let position = Position::from_fen("4k3/8/8/8/1b6/2N5/8/4K2R w K -", Variant::Standard)?;
    /// assert_eq!(position.to_san(position.parse_san("0-0")?)?, "O-O");
    /// assert_eq!(
    ///     position.parse_san("Nd5").unwrap_err().to_string(),
    ///     "'Nd5' is illegal: the knight on c3 is pinned to the king by the bishop on b4"
    /// );
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_san(&self, text: &str) -> Result<Move, SanError> {
        self.read_move(text, false)
    }

    /// In a hand that writes its pieces in lower case, `bxc3` is as likely a bishop's move as a pawn's.
    pub(super) fn read_move(&self, text: &str, is_lower_case_hand: bool) -> Result<Move, SanError> {
        let readings = Readings::of(text);
        let (mut first, mut others) = (None, Vec::new());
        let mut note = |mv| match first {
            None => first = Some(mv),
            Some(known) if known != mv && !others.contains(&mv) => others.push(mv),
            Some(_) => {}
        };
        let mut has_plain_fit = false;
        if let Some(written) = readings.plain {
            self.for_each_fit(written, &mut |mv| {
                has_plain_fit = true;
                note(mv);
            });
        }
        if let Some(written) = readings.with_lower_case_piece.filter(|_| is_lower_case_hand || !has_plain_fit)
        {
            // `b2b4` starts with a square, unless a bishop's move really needs its rank.
            let is_coordinates = matches!(readings.plain, Some(Written::Step(Step { kind: None, .. })));
            self.for_each_fit(written, &mut |mv| {
                if !is_coordinates || self.san(mv).as_bytes()[1].is_ascii_digit() {
                    note(mv);
                }
            });
        }
        match first {
            Some(mv) if others.is_empty() => Ok(mv),
            Some(mv) => {
                let candidates = [mv].into_iter().chain(others).map(|mv| self.san(mv)).collect();
                Err(SanError::Ambiguous { text: text.into(), candidates })
            }
            None => {
                let meant = readings.plain.filter(|_| !readings.shows_lower_case_hand());
                let meant = meant.or(readings.with_lower_case_piece);
                Err(meant.map_or(SanError::Malformed(text.into()), |written| SanError::Illegal {
                    text: text.into(),
                    reason: objection::to(written, self),
                }))
            }
        }
    }

    fn for_each_fit(&self, written: Written, visit: &mut impl FnMut(Move)) {
        match self.as_meant(written) {
            Written::Step(step) => self.for_each_step(step, visit),
            Written::Castling { is_kingside } => {
                self.for_each_move_from(self.king(self.side_to_move()), |mv| {
                    if mv.is_castling() && (mv.to() > mv.from()) == is_kingside {
                        visit(mv);
                    }
                })
            }
        }
    }

    /// Turns `e1g1` and `e1h1` into the castling that they stand for.
    pub(super) fn as_meant(&self, written: Written) -> Written {
        let Written::Step(Step { kind: None | Some(PieceKind::King), origins, to, promotion: None }) =
            written
        else {
            return written;
        };
        let us = self.side_to_move();
        let king = self.king(us);
        let is_along_back_rank = king.rank() == us.back_rank() && to.rank() == us.back_rank();
        let is_leap = king.file().abs_diff(to.file()) > 1 && Castling::new(king, to).king_to == to;
        let takes_own_rook = (self.castling_rooks() & self.side(us)).contains(to);
        match origins == Bitboard::of(king) && is_along_back_rank && (is_leap || takes_own_rook) {
            true => Written::Castling { is_kingside: to > king },
            false => written,
        }
    }

    fn for_each_step(&self, step: Step, visit: &mut impl FnMut(Move)) {
        let us = self.side_to_move();
        let movers = match step.kind {
            None => self.side(us),
            Some(PieceKind::Pawn) => self.pieces(us, PieceKind::Pawn),
            Some(kind) => self.pieces(us, kind) & attacks::of(Piece::new(us, kind), step.to, self.occupied()),
        };
        for from in movers & step.origins {
            self.for_each_move_from(from, |mv| {
                if mv.to() == step.to && mv.promotion() == step.promotion && !mv.is_castling() {
                    visit(mv);
                }
            });
        }
    }
}
