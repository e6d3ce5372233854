//! What the engine finds and promises, through its public API.

mod common;

use std::fs;

use ferz::{
    chess::{Color, Game, Position, Status, Variant},
    engine::{Analysis, Bound, Control, Engine, Event, Limits, Score},
};

const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/3p4/2PP4/2N2N2/PP2BPPP/R2QKB1R w KQ - 3 9";

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(Position::from_fen(fen, Variant::Standard).unwrap());
    for text in moves.split_whitespace() {
        game.play(game.position().parse_uci(text, Variant::Standard).unwrap()).unwrap();
    }
    game
}

fn nodes(count: u64) -> Limits {
    let mut limits = Limits::default();
    limits.nodes = Some(count);
    limits
}

/// Searches, and holds every line reported to what hosts demand of it.
fn checked_search(engine: &mut Engine, game: &Game, limits: &Limits) -> Analysis {
    let check = |analysis: &Analysis| {
        for line in &analysis.lines {
            let mut end = game.clone();
            for (ply, &mv) in line.moves.iter().enumerate() {
                let is_drawn = matches!(end.status(), Status::ClaimThreefold | Status::ClaimFifty);
                assert!(ply == 0 || !is_drawn, "{line:?} runs past a draw");
                end.play(mv).unwrap();
            }
            if let (Score::Mate(moves), Bound::Exact) = (line.score, line.bound) {
                let plies = (2 * moves.abs() - i32::from(moves > 0)) as usize;
                assert_eq!((end.status(), line.moves.len()), (Status::Checkmate, plies), "{line:?}");
            }
        }
    };
    let analysis = engine.search_with(game, limits, &Control::default(), |event| match event {
        Event::Iteration(analysis) => check(&analysis),
        Event::Fault(cause) => panic!("{cause}"),
        _ => {}
    });
    check(&analysis);
    analysis
}

fn best(game: &Game, limits: &Limits) -> (String, Score) {
    let analysis = checked_search(&mut Engine::new().unwrap(), game, limits);
    (analysis.best_move().unwrap().to_uci(Variant::Standard), analysis.lines[0].score)
}

/// Plays until the game is over or a draw can be claimed. The engines are White's and Black's.
fn play_out(mut engines: [&mut Engine; 2], mut game: Game, limits: &Limits) -> Game {
    while game.status() == Status::Ongoing {
        let engine = &mut engines[game.position().side_to_move().index()];
        game.play(checked_search(engine, &game, limits).best_move().unwrap()).unwrap();
    }
    game
}

fn winner(game: &Game) -> Option<Color> {
    (game.status() == Status::Checkmate).then(|| !game.position().side_to_move())
}

#[test]
fn mates_are_found_at_their_distance_for_both_sides() {
    let fen = "8/7k/R7/8/8/8/8/1R2K3 w - - 0 1";
    assert_eq!(best(&game(fen, ""), &nodes(20_000)), ("b1b7".into(), Score::Mate(2)));
    assert_eq!(best(&game(fen, "b1b7"), &nodes(20_000)).1, Score::Mate(-1));
    assert_eq!(
        best(&game("6nb/5Ppk/7p/7P/8/8/8/K7 w - -", ""), &nodes(2000)),
        ("f7f8n".into(), Score::Mate(1))
    );
}

#[test]
fn mate_outranks_the_fifty_move_count_but_must_come_in_time() {
    let with_count = |count| game(&format!("8/7k/R7/8/8/8/8/1R2K3 w - - {count} 90"), "");
    assert_eq!(best(&with_count(97), &nodes(20_000)).1, Score::Mate(2));
    assert_eq!(best(&with_count(98), &nodes(20_000)).1, Score::Centipawns(0));
}

#[test]
fn pruning_does_not_hide_a_near_draw_by_fifty_moves() {
    for count in 94..100 {
        let game = game(&format!("8/8/8/4k3/8/8/8/RR2K3 w - - {count} 90"), "");
        for depth in 8..=12 {
            let mut limits = Limits::default();
            limits.depth = Some(depth);
            assert_eq!(best(&game, &limits).1, Score::Centipawns(0), "count {count}, depth {depth}");
        }
    }
}

#[test]
fn a_lost_side_takes_a_threefold_but_a_second_occurrence_is_none() {
    let fen = "4r2k/8/8/3pP3/8/8/8/RQ2K1N1 w - - 0 2";
    let twice = game(fen, "g1f3 h8g8 f3g1 g8h8 g1f3 h8g8 f3g1");
    assert_eq!(best(&twice, &nodes(20_000)), ("g8h8".into(), Score::Centipawns(0)));
    let (_, score) = best(&game(fen, "g1f3 h8g8 f3g1"), &nodes(20_000));
    assert!(matches!(score, Score::Centipawns(..-300) | Score::Mate(..0)), "{score:?}");
}

#[test]
fn the_rule_cases_with_a_best_move_are_solved() {
    let mut engine = Engine::new().unwrap();
    let table = fs::read_to_string("tests/data/cases.tsv").unwrap();
    let cases: Vec<_> = common::rows(&table).into_iter().filter(|case| case["best"] != "-").collect();
    assert!(!cases.is_empty());
    for case in cases {
        let variant = if case["variant"] == "chess960" { Variant::Chess960 } else { Variant::Standard };
        let game = Game::new(Position::from_fen(case["final_fen"], variant).unwrap());
        let mv = checked_search(&mut engine, &game, &nodes(20_000)).best_move().unwrap().to_uci(variant);
        assert!(case["best"].split(' ').any(|best| best == mv), "{}: {mv}", case["name"]);
    }
}

#[test]
fn a_node_limit_is_met_exactly_and_one_node_gives_a_move() {
    let mut engine = Engine::new().unwrap();
    for limit in [1, 2, 50, 5000] {
        let analysis = checked_search(&mut engine, &game(MIDDLEGAME, ""), &nodes(limit));
        assert_eq!((analysis.stats.nodes, analysis.best_move().is_some()), (limit, true));
    }
}

#[test]
fn a_new_game_repeats_a_search_exactly() {
    let mut engine = Engine::new().unwrap();
    let search = |engine: &mut Engine| engine.search(&game(MIDDLEGAME, ""), &nodes(20_000)).lines;
    let first = search(&mut engine);
    assert_ne!(search(&mut engine), first);
    engine.new_game();
    assert_eq!(search(&mut engine), first);
}

#[test]
fn several_lines_are_distinct_ordered_and_of_one_depth() {
    let mut engine = Engine::new().unwrap();
    engine.options_mut().multi_pv = 5;
    let lines = checked_search(&mut engine, &game(MIDDLEGAME, ""), &nodes(30_000)).lines;
    let centipawns =
        |score| if let Score::Centipawns(centipawns) = score { centipawns } else { panic!("{score:?}") };
    assert_eq!(lines.iter().map(|line| line.moves[0]).collect::<std::collections::HashSet<_>>().len(), 5);
    assert!(lines.is_sorted_by(|a, b| a.depth == b.depth && centipawns(a.score) >= centipawns(b.score)));
}

#[test]
fn whole_games_on_several_threads_and_a_tiny_table_keep_every_promise() {
    let (mut threaded, mut cramped) = (Engine::new().unwrap(), Engine::new().unwrap());
    threaded.set_threads(3).unwrap();
    cramped.set_hash(1).unwrap();
    for start in [Position::default(), Position::chess960(77, 904)] {
        let game = play_out([&mut threaded, &mut cramped], Game::new(start), &nodes(4000));
        assert!(game.moves().len() > 20);
    }
}

#[test]
fn a_bare_king_is_mated_without_tables() {
    let (mut white, mut black) = (Engine::new().unwrap(), Engine::new().unwrap());
    for men in ["Q7", "R7", "2BB4"] {
        let start = game(&format!("8/8/8/5k2/8/8/7K/{men} w - -"), "");
        assert_eq!(
            winner(&play_out([&mut white, &mut black], start, &nodes(30_000))),
            Some(Color::White),
            "{men}"
        );
    }
}

#[test]
fn a_much_higher_level_wins_and_no_level_depends_on_its_limit() {
    let [mut strong, mut weak] = [2400, 600].map(|elo| {
        let mut engine = Engine::new().unwrap();
        engine.options_mut().limit_strength = true;
        engine.options_mut().elo = elo;
        engine
    });
    assert!(strong.search(&game(MIDDLEGAME, ""), &nodes(10_000_000)).stats.nodes < 100_000);
    let results: Vec<_> = (0..8)
        .map(|_| winner(&play_out([&mut weak, &mut strong], Game::default(), &nodes(100_000))))
        .collect();
    assert!(results.iter().filter(|&&winner| winner == Some(Color::Black)).count() >= 6, "{results:?}");
}

#[cfg(feature = "syzygy")]
mod with_tables {
    use super::*;

    fn engine() -> Option<Engine> {
        let mut engine = Engine::new().unwrap();
        engine.set_tablebases(&[common::shared_data("syzygy/3-4")?]).unwrap();
        Some(engine)
    }

    #[test]
    fn won_endings_are_won_with_four_half_moves_to_spare() {
        let (Some(mut white), Some(mut black)) = (engine(), engine()) else { return };
        let table = fs::read_to_string(common::shared_data("syzygy/expected_sampled.tsv").unwrap()).unwrap();
        let is_small = |fen: &str| game(fen, "").position().men().count() <= 4;
        let won = common::rows(&table).into_iter().filter(|row| row["wdl"] == "2" && is_small(row["fen"]));
        let won: Vec<_> = won.step_by(2).take(100).collect();
        assert_eq!(won.len(), 100);
        for row in won {
            let count = 96 - row["dtz"].parse::<u32>().unwrap();
            let start = game(&format!("{} {count} 1", row["fen"].strip_suffix(" 0 1").unwrap()), "");
            let mover = start.position().side_to_move();
            assert_eq!(
                winner(&play_out([&mut white, &mut black], start, &nodes(2000))),
                Some(mover),
                "{row:?}"
            );
        }
    }

    #[test]
    fn a_capture_into_the_tables_is_seen_unless_the_limit_forbids_probing() {
        let Some(mut engine) = engine() else { return };
        let game = game("8/8/1k6/8/3n4/2P5/6r1/Q3K3 w - - 0 1", "a1b1 b6c5");
        let mut hits = |limit| {
            engine.options_mut().syzygy_probe_limit = limit;
            checked_search(&mut engine, &game, &nodes(20_000)).stats.tablebase_hits
        };
        assert_eq!(hits(0), 0);
        assert!(hits(7) > 0);
    }
}
