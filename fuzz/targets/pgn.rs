//! Any game that is accepted can be ruled on, and reads back the same.
#![no_main]

use ferz::notation::{PgnGame, PgnReader};

fn assert_reads_back(pgn: &PgnGame) {
    let reread: Vec<_> = PgnReader::new(&pgn.to_bytes()[..]).collect();
    assert_eq!(reread, [Ok(pgn.clone())]);
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let letters = ["", "KDTLS", "", "КрФЛСК"][file.len() % 4].parse().unwrap_or_default();
    for game in PgnReader::new(file).with_piece_letters(letters) {
        match game {
            Ok(mut pgn) => {
                assert!(pgn.game().end().is_none_or(|(plies, _)| plies <= pgn.game().moves().len()));
                // With neither a tag nor a move, the text would be no game at all.
                pgn.set_tag("Event", "fuzz".into());
                assert_reads_back(&pgn);
                pgn.standardize_tags();
                assert_reads_back(&pgn);
            }
            Err(error) => assert!(!error.to_string().contains('\n')),
        }
    }
});
