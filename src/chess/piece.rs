use std::{fmt, ops::Not};

index_enum! {
    /// One of the two sides.
    Color: White Black
}

index_enum! {
    /// A kind of piece, whatever its colour.
    PieceKind: Pawn Knight Bishop Rook Queen King
}

index_enum! {
    /// A piece of one colour.
    Piece:
    WhitePawn BlackPawn WhiteKnight BlackKnight WhiteBishop BlackBishop
    WhiteRook BlackRook WhiteQueen BlackQueen WhiteKing BlackKing
}

impl Color {
    /// What a step towards the opponent adds to a square's index.
    #[inline(always)]
    pub(crate) const fn forward(self) -> i8 {
        8 - 16 * self as i8
    }

    #[inline(always)]
    pub(crate) const fn back_rank(self) -> u8 {
        7 * self as u8
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_index(self.index() ^ 1)
    }
}

/// `White` or `Black`.
impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["White", "Black"][*self])
    }
}

impl PieceKind {
    pub(crate) fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self]
    }

    /// The English initial, in lower case.
    pub(crate) fn letter(self) -> char {
        ['p', 'n', 'b', 'r', 'q', 'k'][self]
    }

    /// Reads an English initial in either case.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_lowercase())
    }
}

impl Piece {
    /// The piece of that colour and kind.
    #[inline(always)]
    pub const fn new(color: Color, kind: PieceKind) -> Self {
        Self::from_index(kind.index() * 2 + color.index())
    }

    /// The side that it belongs to.
    #[inline(always)]
    pub const fn color(self) -> Color {
        Color::from_index(self.index())
    }

    /// Its kind.
    #[inline(always)]
    pub const fn kind(self) -> PieceKind {
        PieceKind::from_index(self.index() / 2)
    }
}
