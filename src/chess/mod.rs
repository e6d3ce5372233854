//! The rules: squares, pieces, positions, legal moves, and how a game ends.
//!
//! ```
//! use ferz::chess::{Game, Status, Variant};
//!
//! let mut game = Game::default();
//! for text in ["f2f3", "e7e5", "g2g4", "d8h4"] {
//!     let mv = game.position().parse_uci(text, Variant::Standard)?;
//!     game.play(mv)?;
//! }
//! assert_eq!(game.status(), Status::Checkmate);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// Declares an enum whose variants index arrays without a bounds check.
macro_rules! index_enum {
    ($(#[$meta:meta])* $name:ident: $($variant:ident)+) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub(crate) const COUNT: usize = [$(Self::$variant),+].len();

            /// Every value, in the order of `index`.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),+];

            /// The value's place in `ALL`.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// The inverse of `index`, wrapping past the end. Unlike `ALL[index]`, it compiles to no lookup.
            /// It must be simplified before it is inlined: with `inline(always)`, hot callers get a jump table.
            #[inline]
            #[allow(non_upper_case_globals)]
            pub(crate) const fn from_index(index: usize) -> Self {
                $(const $variant: u8 = $name::$variant as u8;)+
                match (index % Self::COUNT) as u8 {
                    $($variant => Self::$variant,)+
                    _ => unreachable!(),
                }
            }
        }

        impl<T> std::ops::Index<$name> for [T; $name::COUNT] {
            type Output = T;

            #[inline(always)]
            fn index(&self, key: $name) -> &T {
                &self[key as usize]
            }
        }

        impl<T> std::ops::IndexMut<$name> for [T; $name::COUNT] {
            #[inline(always)]
            fn index_mut(&mut self, key: $name) -> &mut T {
                &mut self[key as usize]
            }
        }
    };
}

mod arbiter;
pub mod attacks;
mod bitboard;
mod castling;
mod game;
mod make;
mod mating;
mod move_list;
mod movegen;
mod moves;
mod perft;
mod piece;
mod position;
mod reach;
mod setup;
mod sliders;
mod square;
pub(crate) mod zobrist;

#[cfg(test)]
pub(crate) mod random_games;

pub use arbiter::{Incident, Outcome, Rejection};
pub use bitboard::{Bitboard, Squares};
pub use castling::Variant;
pub(crate) use castling::{Castling, is_standard_castling};
pub use game::{Game, Status};
pub use make::IllegalMove;
pub use move_list::{MoveList, Moves};
pub(crate) use movegen::{Each, MAX_MOVES, Sink, Stage};
pub use moves::Move;
pub(crate) use moves::MoveKind;
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use setup::{PositionError, Setup};
pub use square::Square;
