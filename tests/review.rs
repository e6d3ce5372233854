//! `ferz review`, run as a user runs it.

mod common;

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read},
    process::{Command, Stdio},
};

use common::{ferz, json_lines};
use ferz::notation::{Element, PgnReader};
use serde_json::Value;

const SCHOLARS_MATE: &str = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#";

fn report(game: &str) -> Value {
    json_lines(&ferz(&["review", "--json", "--nodes", "20000", "-"], game).success()).remove(0)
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
fn the_pgn_gains_evaluations_marks_and_better_lines() {
    let game = SCHOLARS_MATE.replace("Nf6", "Nf6 $1 {Mine.} (3... a6)");
    let review = |game: &str| ferz(&["review", "--depth", "6", "-"], game).success();
    let reviewed = review(&game);
    let text = reviewed.replace('\n', " ");
    assert_eq!(text.matches("{[%eval ").count(), 7);
    assert!(text.contains("Nf6 $1 $4 {[%eval #1] Blunder. Allows mate in 1. "), "{text}");
    assert!(text.contains(" was best.} {Mine.} (3... a6) (3... "), "{text}");
    assert!(text.contains("{Accuracy: White "), "{text}");
    assert_eq!(review(&reviewed), reviewed);
}

#[test]
fn a_missed_mate_is_pointed_out_even_if_the_game_stays_won() {
    let played = &report("[FEN \"k7/8/1K6/8/8/8/8/7R w - - 0 1\"] 1. Rh7")["moves"][0];
    assert_eq!(played["remark"], "Misses mate in 1. Rh8# was best.");
    assert!(played["missed_mate"] == 1 && played["mark"].is_null());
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
fn the_input_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let [input, alias] =
        ["games.txt", "alias.html"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    fs::write(&input, SCHOLARS_MATE).unwrap();
    fs::hard_link(&input, &alias).unwrap();
    assert!(ferz(&["review", "--html", &alias, &input], "").failure().contains("would overwrite the input"));
    assert!(ferz(&["review", "--html", "games.pgn", &input], "").failure().contains("is a PGN file"));
    let review = || Command::new(env!("CARGO_BIN_EXE_ferz"));
    let from_stdin =
        review().args(["review", "--html", &input, "-"]).stdin(File::open(&input).unwrap()).output();
    let appended =
        review().args(["review", &input]).stdout(File::options().append(true).open(&input).unwrap()).output();
    assert!(!from_stdin.unwrap().status.success() && !appended.unwrap().status.success());
    assert_eq!(fs::read_to_string(&input).unwrap(), SCHOLARS_MATE);
}

#[test]
fn an_interrupted_review_leaves_its_finished_games_whole() {
    let folder = tempfile::tempdir().unwrap();
    let [input, page] = ["games.pgn", "games.html"].map(|name| folder.path().join(name));
    // The first two games are over at once. The third would never finish.
    let drawn = "[FEN \"8/8/8/4k3/8/8/4K3/8 w - - 0 1\"]\n1. Kd2 1/2-1/2\n\n";
    fs::write(&input, format!("{drawn}{drawn}1. e4 *")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ferz"));
    command.args(["review", "--depth", "99", "--html"]).args([&page, &input]);
    let mut review = command.stdout(Stdio::piped()).spawn().unwrap();
    let (mut output, mut text) = (BufReader::new(review.stdout.take().unwrap()), String::new());
    while text.matches("1/2-1/2").count() < 2 {
        assert_ne!(output.read_line(&mut text).unwrap(), 0);
    }
    review.kill().and_then(|()| review.wait()).unwrap();
    output.read_to_string(&mut text).unwrap();
    let games: Vec<_> = PgnReader::new(text.as_bytes()).map(Result::unwrap).collect();
    assert!(games.len() == 2 && games[1].movetext()[1] == Element::Comment("[%eval 0.00]".into()));
    assert!(fs::read_to_string(page).unwrap().contains("\"comments\":[]}]}</script>\n"));
}

#[test]
fn a_closed_stdout_is_no_crash() {
    for subcommand in ["judge", "review"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_ferz"));
        let run = command.args([subcommand, "tests/data/examples.pgn"]).stdout(writer).output().unwrap();
        assert!(matches!(run.status.code(), Some(0 | 1)) && run.stderr.is_empty(), "{run:?}");
    }
}
