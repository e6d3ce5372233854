//! Move generation against published counts, and against an independent generator.

mod common;

use std::{collections::BTreeSet, env, fs};

use ferz::chess::{Position, Variant};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

#[test]
fn well_known_counts_match() {
    let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
    assert_eq!(Position::default().perft(5), 4_865_609);
    assert_eq!(Position::from_fen(kiwipete, Variant::Standard).unwrap().perft(4), 4_085_603);
}

/// Checks counts up to `FERZ_PERFT_LIMIT`. Use a release build for more than the default.
#[test]
#[ignore = "needs FERZ_TEST_DATA"]
fn public_counts_match() {
    let folder = common::shared_data("perft");
    let limit = env::var("FERZ_PERFT_LIMIT").map_or(1_000_000, |limit| limit.parse().unwrap());
    let mut checked = 0;
    for name in ["standard", "tricky", "chess960", "tricky960", "unreachable"] {
        let variant =
            if matches!(name, "standard" | "tricky") { Variant::Standard } else { Variant::Chess960 };
        for line in fs::read_to_string(folder.join(format!("{name}.epd"))).unwrap().lines() {
            let mut fields = line.split(" ;D");
            let position = match Position::from_fen(fields.next().unwrap(), variant) {
                Err(_) if name == "unreachable" => continue,
                position => position.unwrap(),
            };
            for (depth, count) in fields.map(|field| field.split_once(' ').unwrap()) {
                let count: u64 = count.parse().unwrap();
                if count <= limit {
                    assert_eq!(position.perft(depth.parse().unwrap()), count, "depth {depth} of {line}");
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 0);
    println!("{checked} counts match");
}

fn play_beside_cozy_chess(white: u32, black: u32, choices: &[Index]) {
    let mut ours = Position::chess960(white, black);
    let mut theirs = cozy_chess::Board::double_chess960_startpos(white, black);
    for choice in choices {
        let mut expected = BTreeSet::new();
        theirs.generate_moves(|moves| {
            expected.extend(moves.into_iter().map(|mv| mv.to_string()));
            false
        });
        let moves = ours.legal_moves();
        let texts: Vec<_> = moves.iter().map(|mv| mv.to_uci(Variant::Chess960)).collect();
        assert_eq!((texts.len(), BTreeSet::from_iter(texts.clone())), (expected.len(), expected), "{ours:?}");
        if moves.is_empty() {
            break;
        }
        let index = choice.index(moves.len());
        ours = ours.play(moves[index]).unwrap();
        theirs.play(texts[index].parse().unwrap());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn standard_games_have_the_moves_of_cozy_chess(choices in prop::collection::vec(any::<Index>(), 200)) {
        play_beside_cozy_chess(518, 518, &choices);
    }

    #[test]
    fn chess960_games_have_the_moves_of_cozy_chess(
        white in 0..960u32,
        black in prop::option::of(0..960u32),
        choices in prop::collection::vec(any::<Index>(), 200),
    ) {
        play_beside_cozy_chess(white, black.unwrap_or(white), &choices);
    }
}
