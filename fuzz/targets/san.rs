//! A FEN on the first line and a move on each later one. A move is legal and reads back, or has an error.
#![no_main]

use ferz::chess::Position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let start = lines.next().and_then(|fen| Position::from_any_fen(fen).ok());
    let mut position = start.map_or_else(Position::default, |(position, _)| position);
    for line in lines {
        match position.parse_san(line) {
            Ok(mv) => {
                assert_eq!(position.parse_san(&position.to_san(mv).unwrap()), Ok(mv));
                position = position.play(mv).unwrap();
            }
            Err(error) => assert!(!error.to_string().contains('\n')),
        }
    }
});
