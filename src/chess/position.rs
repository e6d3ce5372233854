use super::{Bitboard, Color, Move, Piece, PieceKind, Square, attacks};

/// A valid position: the men, the side to move, castling and en passant rights, and the move counters.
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
    /// The mover's men that stand alone between their king and an enemy slider.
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

    /// The man on a square.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        self.mailbox[square]
    }

    /// Every man with its square, from a1 to h8.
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
        self.pieces(color, PieceKind::King).first()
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

    /// Whether the material alone rules out any mate: bare kings, one knight, or bishops all on one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        let men = self.occupied() ^ self.kind(PieceKind::King);
        if men == self.kind(PieceKind::Bishop) {
            (men & Bitboard::DARK_SQUARES).is_empty() || (men & !Bitboard::DARK_SQUARES).is_empty()
        } else {
            men == self.kind(PieceKind::Knight) && !men.has_several()
        }
    }

    /// Whether the two count as the same position for the repetition rules.
    pub(crate) fn repeats(&self, other: &Self) -> bool {
        self.key == other.key
            && self.mailbox == other.mailbox
            && (self.side_to_move, self.castling_rooks, self.en_passant)
                == (other.side_to_move, other.castling_rooks, other.en_passant)
    }

    /// A hash of all that [`Self::repeats`] compares.
    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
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

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.by_color[Color::White] | self.by_color[Color::Black]
    }

    #[inline(always)]
    pub(crate) fn side(&self, color: Color) -> Bitboard {
        self.by_color[color]
    }

    #[inline(always)]
    pub(crate) fn kind(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind]
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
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

    /// The mover's men that are pinned to their king.
    #[inline(always)]
    pub(crate) fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// The rooks of both sides that may still castle.
    #[inline(always)]
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The man that a legal move moves.
    #[inline(always)]
    pub(crate) fn moved_piece(&self, mv: Move) -> Piece {
        debug_assert!(self.mailbox[mv.from()].is_some());
        self.mailbox[mv.from()].unwrap_or(Piece::WhitePawn)
    }

    /// The man that a legal move takes.
    #[inline(always)]
    pub(crate) fn captured_piece(&self, mv: Move) -> Option<Piece> {
        if mv.is_capture() { self.mailbox[mv.victim_square()] } else { None }
    }

    /// The men of both sides that would attack `square` if only `occupied` blocked the sliders.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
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

    /// Every square that a side attacks, seeing through the other's king.
    #[inline(always)]
    pub(crate) fn attacked_by(&self, them: Color) -> Bitboard {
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
