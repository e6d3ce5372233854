//! Play with Syzygy tables.

use super::*;

fn engine() -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_tablebases(&[common::shared_data("syzygy/3-4")]).unwrap();
    engine
}

#[test]
#[ignore = "needs FERZ_TEST_DATA"]
fn won_endings_are_won_with_four_half_moves_to_spare() {
    let (mut white, mut black) = (engine(), engine());
    let table = fs::read_to_string(common::shared_data("syzygy/expected_sampled.tsv")).unwrap();
    let is_small = |fen: &str| game(fen, "").position().men().count() <= 4;
    let won = common::rows(&table).into_iter().filter(|row| row["wdl"] == "2" && is_small(row["fen"]));
    let won: Vec<_> = won.step_by(2).take(100).collect();
    assert_eq!(won.len(), 100);
    for row in won {
        let count = 96 - row["dtz"].parse::<u32>().unwrap();
        let start = game(&format!("{} {count} 1", row["fen"].strip_suffix(" 0 1").unwrap()), "");
        let mover = start.position().side_to_move();
        assert_eq!(winner(&play_out([&mut white, &mut black], start, &nodes(2000))), Some(mover), "{row:?}");
    }
}

#[test]
#[ignore = "needs FERZ_TEST_DATA"]
fn a_capture_into_the_tables_is_seen_unless_the_limit_forbids_probing() {
    let mut engine = engine();
    let game = game("8/8/1k6/8/3n4/2P5/6r1/Q3K3 w - - 0 1", "a1b1 b6c5");
    let mut hits = |limit| {
        engine.options_mut().syzygy_probe_limit = limit;
        checked_search(&mut engine, &game, &nodes(20_000)).stats.tablebase_hits
    };
    assert_eq!(hits(0), 0);
    assert!(hits(7) > 0);
}
