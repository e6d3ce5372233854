//! Algebraic notation: what is written, what is read, and the reasons given for an illegal move.

use ferz::chess::{Position, Variant};

fn position(fen: &str) -> Position {
    if fen == "startpos" { Position::default() } else { Position::from_any_fen(fen).unwrap().0 }
}

fn reread(fen: &str, text: &str) -> String {
    let position = position(fen);
    position.parse_san(text).map_or_else(|error| error.to_string(), |mv| position.to_san(mv).unwrap())
}

#[test]
fn every_spelling_reads_as_the_one_move() {
    let castles = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -";
    let cases = [
        ("startpos", "Nf3", "Nf3 Ng1f3 Ng1-f3 g1f3 g1-f3 G1F3 NF3 nf3 Ngf3 N1f3 ♘f3 ♞f3 Nf3+ Nf3!? ng1–f3"),
        ("startpos", "b4", "b4 B4 b2b4 B2B4 b2-b4 Pb4 ♙b4"),
        (castles, "O-O", "O-O 0-0 o-o OO 0–0 e1g1 e1h1 Ke1-g1"),
        (castles, "O-O-O", "O-O-O 0-0-0 e1c1 e1a1"),
        ("4k3/8/8/8/8/8/8/1R3KR1 w GB -", "O-O", "O-O f1g1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", "exd6", "exd6 ed6 e:d6 e×d6 xd6 exd6e.p. exd6ep e5xd6 e5d6"),
        ("7k/1P6/8/8/8/8/8/K7 w - -", "b8=Q+", "b8=Q b8Q b8q b8(Q) b8/Q b7b8q b8=♕ b7-b8Q+"),
        ("7k/1P6/8/8/8/8/8/K7 w - -", "b8=B", "b8B b8b b7b8b"),
        ("4k3/8/8/8/8/2n5/3B4/4K3 w - -", "Bxc3", "Bxc3 bxc3 bc3 BXC3"),
        ("4k3/8/8/8/8/2n5/1P1B4/4K3 w - -", "bxc3", "bxc3 b2c3"),
        ("7k/8/8/8/1P6/8/8/4KB2 w - -", "Bb5", "bb5 BB5"),
    ];
    for (fen, san, spellings) in cases {
        for text in spellings.split(' ') {
            assert_eq!(reread(fen, text), san, "{text}");
        }
    }
}

#[test]
fn san_names_no_more_of_the_origin_than_it_must() {
    let queens = "1k6/8/8/8/4Q2Q/8/8/K6Q w - -";
    for (fen, uci, san) in [
        (queens, "e4e1", "Qee1"),
        (queens, "h1e1", "Q1e1"),
        (queens, "h4e1", "Qh4e1"),
        ("4k3/8/8/8/1b6/2N5/8/4K1N1 w - -", "g1e2", "Ne2"),
        ("6k1/5ppp/8/8/8/8/8/3R2K1 w - -", "d1d8", "Rd8#"),
    ] {
        assert_eq!(reread(fen, uci), san);
    }
    let stranger = Position::default().parse_uci("e2e4", Variant::Standard).unwrap();
    assert!(position(queens).to_san(stranger).is_err());
}

#[test]
fn a_text_that_is_no_move_or_several_says_so() {
    let knights = "4k3/8/8/8/8/8/8/1N2KN2 w - -";
    assert_eq!(reread(knights, "Nd2"), "'Nd2' is ambiguous: it could be Nbd2 or Nfd2");
    // In German this is a queen's move, and must not be taken for dxe4.
    let centre = "4k3/8/8/8/4p3/3P4/8/4K3 w - -";
    for text in ["", "e", "e9", "Sf3", "De4", "O", "e2e4e5", "é4"] {
        assert!(reread(centre, text).ends_with("is not a move such as e4, Nf3 or O-O"), "{text}");
    }
}

#[test]
fn an_illegal_move_gets_its_reason() {
    let table = "
        startpos | Ne5 | no white knight can reach e5
        startpos | Nd2 | d2 is occupied by White's own pawn
        startpos | Bc4 | the bishop on f1 is blocked by the pawn on e2
        startpos | be3 | the bishop on c1 is blocked by the pawn on d2
        startpos | e5 | the pawn on e2 cannot reach e5
        startpos | exd3 | a pawn moves diagonally only to capture, and d3 is empty
        startpos | e7e5 | the pawn on e7 is Black's, and it is White's move
        startpos | e3e4 | White has no piece on e3
        startpos | Ncd4 | White has no knight on the c-file
        startpos | N4f3 | White has no knight on rank 4
        startpos | e4=Q | only a pawn that reaches the last rank is promoted
        startpos | O-O | the bishop on f1 is in the way
        4k3/8/8/8/8/4P3/8/4K3 w - - | e5 | the pawn on e3 has moved before, so it may go only one square
        4k3/8/8/8/8/4P3/8/4K3 w - - | Qd4 | White has no queen to go to d4
        4k3/8/8/8/4p3/4P3/8/4K3 w - - | e4 | the pawn on e3 is blocked by the pawn on e4
        4k3/8/8/8/1b6/2N5/8/4K3 w - - | Nd5 | the knight on c3 is pinned to the king by the bishop on b4
        4k3/8/8/8/1b6/8/8/4K1N1 w - - | Nf3 | the king would still be in check from the bishop on b4
        4k3/8/8/8/8/8/8/r3K3 w - - | Kf1 | the king would be in check on f1 from the rook on a1
        8/8/8/8/8/4k3/P3p3/4K3 w - - | Kxe2 | the king would be in check on e2 from the king on e3
        4k3/8/8/8/2b5/8/8/4K2R w K - | O-O | the king would cross f1, which is attacked by the bishop on c4
        4k3/8/8/8/2b5/8/8/4K2R w K - | e1g1 | the king would cross f1, which is attacked by the bishop on c4
        4k1r1/8/8/8/8/8/8/4K2R w K - | O-O | the king would land on g1, which is attacked by the rook on g8
        4k3/8/8/8/8/8/8/rRK5 w B - | O-O-O | the king would land on c1, which is attacked by the rook on a1
        4k3/4r3/8/8/8/8/8/4K2R w K - | O-O | the king is in check from the rook on e7, and may not castle out of check
        4k3/8/8/8/8/8/8/4K2R w - - | O-O | White may not castle kingside: the king or that rook has moved, or the rook is gone
        4k3/8/8/3pP3/8/8/8/4K3 w - - | exd6 | the pawn on d5 can be taken en passant only straight after a double step
        4k3/8/8/K2pP2r/8/8/8/8 w - d6 | exd6 | taking en passant would expose the king to the rook on h5
        7k/P7/8/8/8/8/8/K7 w - - | a8 | a pawn that reaches a8 must become a queen, rook, bishop or knight
        7k/P7/8/8/8/8/8/K7 w - - | a8=K | a pawn that reaches a8 must become a queen, rook, bishop or knight
        3R2k1/5ppp/8/8/8/8/8/6K1 b - - | h6 | the game is over, as Black is checkmated";
    for row in table.trim().lines() {
        let [fen, text, reason] = row.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        assert_eq!(reread(fen, text), format!("'{text}' is illegal: {reason}"));
    }
}
