//! Seeded properties of the notations: what is written reads back the same, and damaged text never panics.

use ferz::{
    chess::{Game, Position, Variant},
    notation::{Element, Epd, PgnGame, PgnReader},
};
use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};

fn games() -> impl Strategy<Value = (Game, Variant)> {
    (proptest::option::of((0..960u32, 0..960u32)), vec(any::<Index>(), 0..160)).prop_map(
        |(arrays, choices)| {
            let mut game = Game::new(
                arrays.map_or_else(Position::default, |(white, black)| Position::chess960(white, black)),
            );
            for choice in choices {
                let moves = game.position().legal_moves();
                // Chance alone would seldom play the special moves.
                let special = moves.iter().find(|mv| mv.is_castling() || mv.is_en_passant());
                if !moves.is_empty() {
                    game.play(*special.unwrap_or_else(|| choice.get(&moves))).unwrap();
                }
            }
            (game, if arrays.is_some() { Variant::Chess960 } else { Variant::Standard })
        },
    )
}

/// Games with awkward names and comments, and a variation here and there.
fn annotated_games() -> impl Strategy<Value = PgnGame> {
    let notes = vec(
        proptest::option::weighted(0.2, (any::<u8>(), "[!-~é]([ -~é]{0,40}[!-~])?", any::<Index>())),
        160,
    );
    (games(), "[ -~é♔]{0,20}", notes).prop_map(|((game, variant), name, notes)| {
        let mut movetext = Vec::new();
        for ((&mv, position), note) in game.moves().iter().zip(game.positions()).zip(notes) {
            movetext.push(Element::Move(mv));
            if let Some((nag, comment, choice)) = note {
                let comment = Element::Comment(comment.as_str().into());
                let variation = vec![Element::Move(*choice.get(&position.legal_moves())), comment.clone()];
                movetext.extend([Element::Nag(nag), comment, Element::Variation(variation)]);
            }
        }
        let mut pgn = PgnGame::new(game, variant);
        pgn.set_tag("White", name.as_str().into());
        pgn.set_movetext(movetext).unwrap();
        pgn
    })
}

fn read(bytes: &[u8]) -> Vec<PgnGame> {
    PgnReader::new(bytes).flatten().collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn fen((game, variant) in games()) {
        for position in game.positions() {
            prop_assert_eq!(Position::from_fen(&position.to_fen(variant), variant), Ok(*position));
        }
    }

    #[test]
    fn san_and_uci_moves((game, variant) in games()) {
        for position in game.positions().iter().rev().step_by(5) {
            for mv in position.legal_moves() {
                prop_assert_eq!(position.parse_san(&position.to_san(mv)?), Ok(mv));
                prop_assert_eq!(position.parse_san(&mv.to_uci(variant)), Ok(mv));
                prop_assert_eq!(position.parse_uci(&mv.to_uci(variant), variant), Ok(mv));
            }
        }
    }

    #[test]
    fn epd((game, variant) in games(), id in "[ -~é]{0,20}") {
        let quoted = id.replace('\\', "\\\\").replace('"', "\\\"");
        let epd: Epd = format!("{} id \"{quoted}\";", game.position().to_fen(variant)).parse()?;
        prop_assert_eq!((epd.position(), epd.operands("id")), (game.position(), Some(&[id][..])));
        prop_assert_eq!(epd.to_string().parse::<Epd>()?, epd);
    }

    #[test]
    fn pgn(games in vec(annotated_games(), 1..3)) {
        let file: Vec<_> = games.iter().flat_map(PgnGame::to_bytes).collect();
        prop_assert_eq!(read(&file), games);
    }

    #[test]
    fn what_survives_of_a_damaged_pgn(game in annotated_games(), damage in vec(any::<(Index, u8)>(), 1..4)) {
        let mut file = game.to_bytes();
        for (place, byte) in damage {
            *place.get_mut(&mut file) = byte;
        }
        for survivor in read(&file) {
            prop_assert_eq!(read(&survivor.to_bytes()), [survivor]);
        }
    }
}
