/// Something that a reader must be told, as it guesses nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// The text is not UTF-8, and needs its [`Encoding`](super::Encoding).
    Encoding,
    /// A move is not in English, and needs its [`PieceLetters`](super::PieceLetters).
    PieceLetters,
}
