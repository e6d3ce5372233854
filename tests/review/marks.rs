//! Which moves get a mark, and what is said of them.

use serde_json::json;

use super::*;

fn sans(line: &Value) -> Vec<&str> {
    line.as_array().unwrap().iter().map(|step| step["san"].as_str().unwrap()).collect()
}

#[test]
fn the_scholars_mate_has_one_blunder() {
    let report = json_lines(&ferz(&["review", "--json", "-"], SCHOLARS_MATE).success()).remove(0);
    let moves = report["moves"].as_array().unwrap();
    let blunders: Vec<_> = moves.iter().filter(|mv| mv["mark"] == "blunder").map(|mv| &mv["san"]).collect();
    assert_eq!(blunders, ["Nf6"]);
    assert_eq!([&moves[5]["eval"], &moves[6]["eval"]], ["#1", "#0"]);
    assert_eq!([&report["white"]["blunders"], &report["black"]["blunders"]], [0, 1]);
    assert!(report["white"]["accuracy"].as_f64() > report["black"]["accuracy"].as_f64());
}

#[test]
fn a_mate_missed_or_allowed_is_marked_even_if_the_game_was_decided() {
    let played = &report("[FEN \"k7/8/1K6/8/8/8/8/7R w - - 0 1\"] 1. Rh7")["moves"][0];
    assert_eq!(played["remark"], "Inaccuracy. Misses mate in 1 with Rh8#.");
    assert!(played["missed_mate"] == 1 && played["mark"] == "inaccuracy");

    let played = &report("[FEN \"6k1/5ppp/8/8/8/8/PPP5/1K1R1BNN b - - 0 1\"] 1... Kh8")["moves"][0];
    assert!(
        played["mark"].is_string() && played["remark"].as_str().unwrap().contains("mate in 1 with Rd8#."),
        "{played}"
    );
}

#[test]
fn a_pass_is_not_judged() {
    let report = report("1. e4 e5 2. Qh5 Nc6 3. Bc4 -- 4. Qxf7#");
    let pass = &report["moves"][5];
    assert!(pass["san"] == "--" && pass["uci"] == "0000" && pass["eval"] == "#1", "{pass}");
    assert!(pass["mark"].is_null() && pass["loss"].is_null(), "{pass}");
}

#[test]
fn a_win_thrown_away_by_stalemate_is_a_blunder() {
    let played = &report("[FEN \"k7/8/8/2Q5/8/8/8/K7 w - - 0 1\"] 1. Qc7")["moves"][0];
    assert!(played["mark"] == "blunder" && played["throws_win_by_stalemate"] == true, "{played}");
    assert_eq!(played["eval"], "0.00");
}

#[test]
fn a_forced_move_is_not_judged() {
    let report = report("[FEN \"R6k/8/5K2/8/8/8/8/8 b - - 0 1\"] 1... Kh7");
    assert!(report["moves"][0]["loss"].is_null() && report["black"]["accuracy"].is_null());
}

#[test]
fn a_mark_says_what_was_allowed_and_what_was_missed() {
    let moves = &report(&format!("{HUNG_QUEEN} 3. a3 Qxe4+ 4. Be2"))["moves"];
    let (reason, missed) = (&moves[3]["reason"], &moves[4]["missed"]);
    assert_eq!(reason["sentence"], "Leaves the queen on h4 to the knight.");
    assert_eq!(missed["sentence"], "Misses Nxh4, which wins the queen.");
    for why in [reason, missed] {
        assert!(why["themes"] == json!(["hangingPiece"]) && sans(&why["line"]) == ["Nxh4"], "{why}");
    }
    assert!(moves[2]["reason"].is_null() && moves[2]["missed"].is_null());
}

#[test]
fn a_game_that_stops_early_is_told_how_it_would_end() {
    let last = &report("[FEN \"5r1k/6pp/7N/3Q4/8/8/8/K7 w - - 0 1\"] 1. Qg8+ Rxg8")["moves"][1];
    assert!(
        last["mark"].is_null() && last["reason"]["sentence"] == "White now has mate in 1 with Nf7#.",
        "{last}"
    );
}

#[test]
fn an_opening_is_named_by_position_and_is_no_inaccuracy() {
    let gambit = report("1. e4 e5 2. f4");
    assert_eq!(gambit["opening"], json!({"eco": "C30", "name": "King's Gambit"}));
    assert!(gambit["moves"][2]["mark"].is_null() && gambit["white"]["accuracy"] == 100.0);
    assert_eq!(report("1. f4 e5 2. e4 a5")["opening"], gambit["opening"]);
    assert!(report("[FEN \"k7/8/8/8/8/8/8/K6R w - - 0 1\"] *")["opening"].is_null());
    // It has a name, too.
    assert_eq!(report("1. f3 e5 2. g4 Qh4#")["moves"][2]["mark"], "blunder");
}

#[test]
fn morphys_sacrifices_are_praised_and_no_recapture_is() {
    let game = "1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 \
        10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8#";
    let moves = &report(game)["moves"];
    assert_eq!([&moves[18]["praise"], &moves[30]["praise"]], ["brilliant"; 2]);
    assert!([8, 19, 20, 25, 29, 31, 32].iter().all(|&ply| moves[ply]["praise"].is_null()), "{moves}");
}

#[test]
fn an_only_move_is_praised_unless_it_is_obvious() {
    let praise =
        |fen: &str, mv: &str| report(&format!("[FEN \"{fen}\"] {mv} *"))["moves"][0]["praise"].clone();
    assert_eq!(praise("r3k3/7p/8/3N4/8/8/6PP/4K3 w - - 0 1", "1. Nc7+"), "good");
    assert_eq!(praise("4k3/2r4p/8/3N4/8/8/6PP/4K3 w - - 0 1", "1. Nxc7+"), Value::Null);
}

#[test]
fn missing_a_mate_and_dropping_the_queen_is_a_blunder_even_if_the_game_stays_won() {
    // The second mate is in two.
    for (fen, mv, mate) in [("7k/8/6K1/8/8/8/Q7/1R6", "Qg8+", 1), ("8/1R6/7k/8/8/8/8/K2Q4", "Qh5+", 2)] {
        let report = report(&format!("[FEN \"{fen} w - - 0 1\"] 1. {mv}"));
        let played = &report["moves"][0];
        assert!(played["mark"] == "blunder" && played["missed_mate"] == mate, "{played}");
        assert!(report["white"]["accuracy"].as_f64() < Some(35.0));
    }
}

#[test]
fn a_mate_is_carried_back_and_the_longest_defence_has_no_mark() {
    // Searches this short see no mate from the first positions.
    let game = "[FEN \"5r1k/6pp/8/4N3/2Q5/8/8/K7 w - - 0 1\"] 1. Nf7+ Kg8 2. Nh6+ Kh8 3. Qg8+ Rxg8 4. Nf7#";
    for depth in ["1", "2", "3"] {
        let report = &json_lines(&ferz(&["review", "--json", "--depth", depth, "-"], game).success())[0];
        let moves = report["moves"].as_array().unwrap();
        assert_eq!(
            moves[1..].iter().map(|mv| &mv["eval"]).collect::<Vec<_>>(),
            ["#3", "#2", "#2", "#1", "#1", "#0"]
        );
        assert!(moves[2..].iter().all(|mv| mv["mark"].is_null()), "{report}");
    }
    // Each of Black's moves is mated, and this one latest.
    let lost = "[FEN \"7k/8/5K2/8/8/8/8/R7 b - - 0 1\"] 1... Kg8 2. Rh1 Kf8 3. Rh8#";
    for depth in ["1", "2", "3", "4"] {
        let report = &json_lines(&ferz(&["review", "--json", "--depth", depth, "-"], lost).success())[0];
        assert!(report["moves"][0]["mark"].is_null() && report["start"]["eval"] == "#2", "{depth}: {report}");
    }
}

#[test]
fn a_win_is_thrown_away_by_the_move_that_lets_the_opponent_claim_a_draw() {
    let start =
        "[FEN \"8/6k1/8/5Q2/5KP1/5P2/8/8 w - - 0 1\"] 1. Qg5+ Kh7 2. Qf5+ Kg7 3. Qg5+ Kh7 4. Qf5+ Kg7";
    for rest in ["1/2-1/2", "5. Kg5 *"] {
        let report = report(&format!("{start} {rest}"));
        let (check, reply) = (&report["moves"][6], &report["moves"][7]);
        assert!(check["eval"] == "0.00" && check["mark"] == "blunder" && reply["mark"].is_null(), "{report}");
    }
}

#[test]
fn a_move_that_reaches_a_claim_gets_only_the_mark_that_the_draw_calls_for() {
    let repeated = "1. Rd1 Kh8 2. Re1 Kg7 3. Rc1 Kg8 4. Rd1 Kf8 5. Re1 Kf7 6. Rc1 Kg8 7. Rd1 Kf7";
    for (fen, moves, ply, mark) in [
        ("6k1/pp6/8/8/8/8/PP6/R5K1 w - - 0 1", repeated, 12, json!("blunder")),
        ("6k1/8/8/8/8/8/P7/1R4K1 w - - 98 80", "80. Rb2 Kf7 81. a4 Kf6", 1, Value::Null),
        ("6k1/8/8/8/8/8/P7/1R4K1 w - - 98 80", "80. Rb2 Kg7 81. a4 Kf6", 1, Value::Null),
        ("r5k1/8/8/8/8/8/8/1R4K1 w - - 99 80", "80. Ra1", 0, Value::Null),
    ] {
        let played = &report(&format!("[FEN \"{fen}\"] {moves} *"))["moves"][ply];
        assert!(played["eval"] == "0.00" && played["mark"] == mark && played["praise"].is_null(), "{played}");
    }
}

#[test]
fn the_users_variations_are_judged_on_request() {
    let game = "1. e4 e5 2. Nf3 Nc6 (2... d6 3. d4 (3. Ba6 {Mine.}) 3... exd4) *";
    let run = |flags: &[&str], game: &str| {
        ferz(&[&["review", "--nodes", "5000", "-"], flags].concat(), game).success()
    };
    assert!(flat(&run(&[], game)).contains("(2... d6 3. d4 (3. Ba6 {Mine.}) 3... exd4)"));
    let judged = run(&["--variations"], game);
    assert!(
        flat(&judged).contains("(3. Ba6 $4 {[%eval -") && judged.contains("Leaves the bishop on a6"),
        "{judged}"
    );
    assert_eq!(run(&["--variations"], &judged), judged);

    let report = &json_lines(&run(&["--variations", "--json"], game))[0];
    let line = &report["moves"][3]["variations"][0];
    assert_eq!(sans(line), ["d6", "d4", "exd4"]);
    assert!(line[1]["variations"][0][0]["mark"] == "blunder" && report["white"]["blunders"] == 0);
}

#[test]
#[cfg(feature = "syzygy")]
#[ignore = "needs FERZ_TEST_DATA"]
fn the_public_tables_make_an_ending_exact() {
    let tables = common::shared_data("syzygy/3-4");
    let game = "[FEN \"8/8/8/3k4/8/2r5/8/Q6K w - - 0 1\"] 1. Kg2 Kd4 2. Qb2 Kd3 3. Qxc3+";
    let run = ferz(&["review", "--json", "--nodes", "1", "--syzygy", tables.to_str().unwrap(), "-"], game);
    let report = &json_lines(&run.success())[0];
    let moves = report["moves"].as_array().unwrap();
    assert!(moves[..4].iter().all(|mv| mv["white_chances"] == 100.0 && mv["mark"].is_null()), "{report}");
    assert!(moves[4]["eval"] == "0.00" && moves[4]["loss"] == 50.0, "{report}");
}
