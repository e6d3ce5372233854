//! Any game that is accepted can be ruled on, and reads back the same.
#![no_main]

use ferz::notation::PgnReader;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for game in PgnReader::new(file) {
        match game {
            Ok(mut pgn) => {
                assert!(pgn.game().end().is_none_or(|(plies, _)| plies <= pgn.game().moves().len()));
                // With neither a tag nor a move, the text would be no game at all.
                pgn.set_tag("Event", "fuzz".into());
                let reread: Vec<_> = PgnReader::new(&pgn.to_bytes()[..]).collect();
                assert_eq!(reread, [Ok(pgn)]);
            }
            Err(error) => assert!(!error.to_string().contains('\n')),
        }
    }
});
