//! Holds what `endgame` claims to know against the Syzygy tables.

use super::endgame;
use crate::{
    chess::{Bitboard, Color, Piece, Position, Setup, Square, Variant},
    search::score,
    shared_data::shared_data,
    syzygy::{Tablebases, Wdl},
};

/// a7, b7, a8 and b8.
const CORNER: Bitboard = Bitboard(0x0303 << 48);

fn tables() -> Tablebases {
    let mut tables = Tablebases::default();
    for set in ["syzygy/3-4", "syzygy/5"] {
        tables.add_folder(&shared_data(set)).unwrap();
    }
    tables
}

/// One in `stride` of the positions with these pieces, the first of which stands on one of `first_squares`.
fn positions(letters: &str, first_squares: Bitboard, stride: usize) -> impl Iterator<Item = Position> {
    let piece = |letter| Piece::ALL.into_iter().find(|piece| piece.fen_letter() == letter).unwrap();
    let pieces: Vec<_> = letters.chars().map(piece).collect();
    let first_squares: Vec<_> = first_squares.into_iter().collect();
    let count = (2 * first_squares.len()) << (6 * (pieces.len() - 1));
    (0..count).step_by(stride).filter_map(move |index| {
        let mut board = [None; 64];
        board[first_squares[index / 2 % first_squares.len()]] = Some(pieces[0]);
        for (place, &piece) in pieces[1..].iter().enumerate() {
            let square = Square::from_index((index / 2 / first_squares.len()) >> (6 * place));
            board[square].replace(piece).is_none().then_some(())?;
        }
        Setup { board, side_to_move: Color::ALL[index % 2], ..Setup::default() }.build().ok()
    })
}

#[test]
#[ignore = "needs FERZ_TEST_DATA"]
fn king_and_pawn_against_king_is_known_exactly() {
    let tables = tables();
    let mut count = 0;
    for position in positions("kKP", Bitboard::ALL, 1).chain(positions("Kkp", Bitboard::ALL, 11)) {
        let known = endgame::evaluate(&position, 0).unwrap();
        assert_eq!(2 * known.signum(), tables.wdl(&position).unwrap() as i32, "{position:?}");
        count += 1;
    }
    assert!(count > 331_352);
}

#[test]
#[ignore = "needs FERZ_TEST_DATA"]
fn a_known_draw_against_a_bare_king_is_a_draw() {
    let tables = tables();
    for (letters, kings, stride) in [
        ("kKBP", CORNER, 1),
        ("kKPP", CORNER, 7),
        ("kKPPP", CORNER, 251),
        ("Kkbp", Bitboard::ALL, 101),
        ("kKBB", Bitboard::ALL, 4001),
        ("kKNP", CORNER, 101),
    ] {
        let draws: Vec<_> = positions(letters, kings, stride).filter(endgame::is_known_draw).collect();
        assert_eq!(draws.is_empty(), letters == "kKNP", "{letters}");
        for position in draws {
            assert_eq!(tables.wdl(&position), Some(Wdl::Draw), "{position:?}");
        }
    }
}

#[test]
#[ignore = "needs FERZ_TEST_DATA"]
fn a_side_that_lacks_the_means_wins_only_by_a_short_tactic() {
    let tables = tables();
    for letters in ["kKNN", "kKBp", "kKNp", "kKBn", "kKNb", "kKPp", "kKPn", "kKPb", "kKPr"] {
        let mut count = 0;
        for position in positions(letters, CORNER, 53) {
            let white = if position.side_to_move() == Color::White { 1 } else { -1 };
            if endgame::evaluate(&position, white * 500) == Some(score::DRAW) {
                let is_won = white * tables.wdl(&position).unwrap() as i32 > 0;
                assert!(!is_won || tables.dtz(&position).unwrap().plies.abs() <= 12, "{position:?}");
                count += 1;
            }
        }
        assert!(count > 1000, "{letters}");
    }
}

#[test]
#[ignore = "needs FERZ_TEST_DATA"]
fn a_win_is_given_up_to_the_count_only_if_it_comes_too_late_or_is_a_short_tactic() {
    let tables = tables();
    for (letters, stride) in [("kKQ", 101), ("kKR", 101), ("kKBB", 5003), ("kKBN", 5003), ("kKRN", 9001)] {
        let mut given_up = 0;
        for position in positions(letters, Bitboard::ALL, stride) {
            let plies = tables.dtz(&position).unwrap().plies.unsigned_abs();
            let is_given_up_at = |count: u32| {
                let fen = position.to_fen(Variant::Standard).replace(" 0 1", &format!(" {count} 1"));
                endgame::is_known_draw(&Position::from_fen(&fen, Variant::Standard).unwrap())
            };
            // The count that leaves just enough time, even if the distance is rounded.
            assert!(plies <= 16 || !is_given_up_at(99 - plies), "{position:?}");
            given_up += u32::from(is_given_up_at(96));
        }
        assert!(given_up > 1000, "{letters}");
    }
}
