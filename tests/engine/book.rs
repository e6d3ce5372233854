//! Play from a Polyglot book.

use std::collections::BTreeSet;

use super::*;

fn with_book() -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_book(Some("tests/data/polyglot/book.bin".as_ref())).unwrap();
    engine.options_mut().own_book = true;
    engine
}

/// The book's only move here is one that no search would choose.
fn before_a_blunder() -> Game {
    game(&Position::default().to_string(), "f2f3 e7e5")
}

fn first_moves(seed: u64) -> Vec<String> {
    let mut engine = with_book();
    engine.set_seed(seed);
    (0..60).map(|_| engine.search(&Game::default(), &nodes(100)).best_move().unwrap().to_string()).collect()
}

#[test]
fn book_moves_vary_and_a_seed_repeats_them() {
    let moves = first_moves(1);
    assert_eq!(BTreeSet::from_iter(moves.iter().map(String::as_str)), ["d2d4", "e2e4", "f2f3"].into());
    assert_eq!(first_moves(1), moves);
    assert_ne!(first_moves(2), moves);
}

#[test]
fn a_book_move_is_played_with_its_true_score() {
    let analysis = checked_search(&mut with_book(), &before_a_blunder(), &nodes(5000));
    assert_eq!(analysis.best_move().unwrap().to_string(), "g2g4");
    assert_eq!(analysis.lines[0].score, Score::Mate(-1));
}

#[test]
fn analysis_takes_no_move_from_the_book() {
    let changes: [fn(&mut Engine); 4] = [
        |engine| engine.options_mut().own_book = false,
        |engine| engine.options_mut().analyse_mode = true,
        |engine| engine.options_mut().multi_pv = 2,
        |engine| engine.set_book(None).unwrap(),
    ];
    for change in changes {
        let mut engine = with_book();
        change(&mut engine);
        assert_ne!(engine.search(&before_a_blunder(), &nodes(5000)).best_move().unwrap().to_string(), "g2g4");
    }
}
