//! Small helpers for a game's moves as text.

use crate::{
    chess::{Move, Position},
    notation::Element,
};

/// What stands before the first move, and then each move or pass with the notes that follow it.
pub fn split_at_moves(movetext: &[Element]) -> (&[Element], impl Iterator<Item = &[Element]>) {
    let is_note = |element: &Element| !matches!(element, Element::Move(_) | Element::Pass);
    let (preface, moves) = movetext.split_at(movetext.iter().take_while(|element| is_note(element)).count());
    (preface, moves.chunk_by(move |_, next| is_note(next)))
}

/// For a move that a game or a search has given for this position.
pub fn san(position: &Position, mv: Move) -> String {
    position.to_san(mv).unwrap_or_else(|_| format!("{mv:?}"))
}

/// `12. Nf3` or `12... Nf6`.
pub fn numbered(position: &Position, mv: Move) -> String {
    format!("{}{} {}", position.fullmove_number(), [".", "..."][position.side_to_move()], san(position, mv))
}
