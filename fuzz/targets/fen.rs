//! Any FEN that is accepted reads back the same, and its moves can be made and ruled on.
#![no_main]

use ferz::chess::{Game, Position, Variant};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Position::from_any_fen(text).map_err(|error| error.to_string());
    for variant in [Variant::Standard, Variant::Chess960] {
        let Ok(position) = Position::from_fen(text, variant) else { continue };
        assert_eq!(Position::from_fen(&position.to_fen(variant), variant), Ok(position));
        let is_over = Game::new(position).status().is_over();
        for mv in position.legal_moves() {
            assert!(
                !(position.play(mv).unwrap().is_checkmate() && is_over && position.halfmove_clock() < 150)
            );
        }
    }
});
