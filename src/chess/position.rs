use super::{Bitboard, Color, Move, Piece, PieceKind, Square, attacks};

/// A valid position: the pieces, the side to move, castling and en passant rights, and the move counters.
///
/// It is a small value. A move makes a new one, so taking the move back is going back to the old one.
/// [`Game`](super::Game) adds the history that repetitions need.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(C, align(64))]
pub struct Position {
    pub(super) mailbox: [Option<Piece>; 64],
    pub(super) by_kind: [Bitboard; PieceKind::COUNT],
    pub(super) by_color: [Bitboard; Color::COUNT],
    pub(super) key: u64,
    /// The keys of White's pieces, of Black's pieces and of all pawns.
    pub(super) partial_keys: [u64; 3],
    pub(super) castling_rooks: Bitboard,
    pub(super) checkers: Bitboard,
    /// The mover's pieces that stand alone between their king and an enemy slider.
    pub(super) pinned: Bitboard,
    pub(super) fullmove_number: u32,
    pub(super) halfmove_clock: u16,
    pub(super) side_to_move: Color,
    pub(super) en_passant: Option<Square>,
}

const _: () = assert!(size_of::<Position>() == 192);

impl Position {
    /// Whose turn it is.
    #[inline(always)]
    pub fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    /// The piece on a square.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.mailbox[square]
    }

    /// Every piece with its square, from a1 to h8.
    #[doc(alias = "pieces", alias = "iter")]
    pub fn men(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_on(square)?)))
    }

    #[inline(always)]
    pub(crate) fn mailbox(&self) -> &[Option<Piece>; 64] {
        &self.mailbox
    }

    /// The square of a side's king.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, PieceKind::King).lowest()
    }

    /// The square to which a pawn can capture en passant, only if that capture is legal.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Half-moves since the last capture or pawn move. It stops counting at 65,535.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock.into()
    }

    /// The number of the move being played, from 1.
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    /// Whether the side to move is stalemated.
    pub fn is_stalemate(&self) -> bool {
        !self.in_check() && !self.has_legal_move()
    }

    /// Whether the material alone rules out any mate: bare kings, one knight, or bishops all on one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        let pieces = self.occupied() ^ self.kind(PieceKind::King);
        if pieces == self.kind(PieceKind::Bishop) {
            (pieces & Bitboard::DARK_SQUARES).is_empty() || (pieces & !Bitboard::DARK_SQUARES).is_empty()
        } else {
            pieces == self.kind(PieceKind::Knight) && !pieces.has_several()
        }
    }

    /// Whether the two count as the same position for the repetition rules.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.key == other.key
            && self.mailbox == other.mailbox
            && (self.side_to_move, self.castling_rooks, self.en_passant)
                == (other.side_to_move, other.castling_rooks, other.en_passant)
    }

    /// The Zobrist key: a hash of the pieces, the side to move and the rights, but not of the move counters.
    /// It is the same on every machine, but may change in another release.
    ///
    /// ```
    /// use ferz::chess::Position;
    ///
    /// let play = |moves: [&str; 3]| {
    ///     moves.iter().fold(Position::default(), |at, san| at.play(at.parse_san(san).unwrap()).unwrap())
    /// };
    /// assert_eq!(play(["d4", "d5", "Nf3"]).key(), play(["Nf3", "d5", "d4"]).key());
    /// assert_ne!(play(["d4", "d5", "Nf3"]).key(), play(["d4", "d5", "Nc3"]).key());
    /// ```
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    pub(crate) fn pawn_key(&self) -> u64 {
        self.partial_keys[Color::COUNT]
    }

    #[inline(always)]
    pub(crate) fn non_pawn_key(&self, color: Color) -> u64 {
        self.partial_keys[color.index()]
    }

    /// The squares of all pieces.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[Color::White] | self.by_color[Color::Black]
    }

    /// The squares of one side's pieces.
    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    /// The squares of both sides' pieces of one kind.
    #[inline(always)]
    pub fn kind(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind]
    }

    /// The squares of one side's pieces of one kind.
    #[inline(always)]
    pub fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.by_color[color] & self.by_kind[kind]
    }

    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.kind(PieceKind::Bishop) | self.kind(PieceKind::Queen)
    }

    #[inline(always)]
    pub(crate) fn straight_sliders(&self) -> Bitboard {
        self.kind(PieceKind::Rook) | self.kind(PieceKind::Queen)
    }

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// The mover's pieces that are pinned to their king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// The rooks of both sides that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The piece that a legal move moves.
    #[inline(always)]
    pub(crate) fn moved_piece(&self, mv: Move) -> Piece {
        debug_assert!(self.mailbox[mv.from()].is_some());
        self.mailbox[mv.from()].unwrap_or(Piece::WhitePawn)
    }

    /// The piece that a legal move takes.
    #[inline(always)]
    pub(crate) fn captured_piece(&self, mv: Move) -> Option<Piece> {
        if mv.is_capture() { self.mailbox[mv.victim_square()] } else { None }
    }

    /// The pieces of both sides that would attack `square` if only `occupied` blocked the sliders.
    ///
    /// ```
    /// use ferz::chess::{Position, Square};
    ///
    /// let position = Position::default();
    /// let attackers = position.attackers(Square::F3, position.occupied());
    /// assert_eq!(Vec::from_iter(attackers), [Square::G1, Square::E2, Square::G2]);
    /// ```
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, PieceKind::Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, PieceKind::Pawn)
            | attacks::knight(square) & self.kind(PieceKind::Knight)
            | attacks::king(square) & self.kind(PieceKind::King)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
    }

    /// Every square that the opponent attacks.
    #[inline(always)]
    pub(crate) fn threats(&self) -> Bitboard {
        self.attacked_by(!self.side_to_move)
    }

    /// Every square that a side attacks. Sliders see through the other's king, which cannot hide behind itself.
    #[inline(always)]
    pub fn attacked_by(&self, them: Color) -> Bitboard {
        let occupied = self.occupied() ^ self.pieces(!them, PieceKind::King);
        let mut threats =
            attacks::pawns(them, self.pieces(them, PieceKind::Pawn)) | attacks::king(self.king(them));
        for square in self.pieces(them, PieceKind::Knight) {
            threats |= attacks::knight(square);
        }
        for square in self.side(them) & self.diagonal_sliders() {
            threats |= attacks::bishop(square, occupied);
        }
        for square in self.side(them) & self.straight_sliders() {
            threats |= attacks::rook(square, occupied);
        }
        threats
    }
}
