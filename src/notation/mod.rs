//! Text to and from the types of [`chess`](crate::chess). The entry points are methods of those types:
//! [`Position::from_fen`](crate::chess::Position::from_fen), [`Position::to_fen`](crate::chess::Position::to_fen),
//! [`Position::parse_uci`](crate::chess::Position::parse_uci) and [`Move::to_uci`](crate::chess::Move::to_uci).

mod fen;
mod quote;
mod uci_move;

pub use fen::FenError;
pub(crate) use quote::Quoted;
pub use uci_move::UciMoveError;
