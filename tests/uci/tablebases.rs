//! Syzygy tables, whole and damaged, as a host sees them.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::{common::shared_data, host::Host};

/// Only Kf3 draws.
const ROOK_AGAINST_PAWN: &str = "position fen 8/7K/8/4p3/7R/8/5k2/8 b - -";

fn set_path(folder: &Path) -> String {
    format!("setoption name SyzygyPath value {}", folder.display())
}

fn host() -> Host {
    let mut host = Host::new();
    let found = host.sync(&set_path(&shared_data("syzygy/3-4")));
    assert_eq!(found, "info string Found 35 WDL and 35 DTZ tables, of up to 4 pieces");
    host.send("setoption name UCI_ShowWDL value true");
    host
}

/// The tables, with zeros in the last quarter of these files but for `kept` bytes at the end.
fn damaged(names: &[&str], kept: usize) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(shared_data("syzygy/3-4")).unwrap().map(Result::unwrap) {
        let mut bytes = fs::read(entry.path()).unwrap();
        if names.iter().any(|&name| entry.file_name() == name) {
            let size = bytes.len();
            bytes[size * 3 / 4..size - kept].fill(0);
        }
        fs::write(folder.path().join(entry.file_name()), bytes).unwrap();
    }
    folder
}

fn number_after(word: &str, info: &str) -> i64 {
    info.split(' ').skip_while(|&other| other != word).nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_corrupt_table_draws_one_message_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), [7; 208]).unwrap();
    let mut host = Host::new();
    host.send(format!("setoption name SyzygyPath value {}", folder.path().display()));
    let mut search =
        || host.ask("position fen 6k1/8/6K1/8/8/8/8/R7 w - -\ngo depth 4", "bestmove a1a8").join("\n");
    let (first, second) = (search(), search());
    assert!(first.matches("ERROR").count() == 1 && first.contains("KRvK"), "{first}");
    assert!(!second.contains("ERROR"), "{second}");
}

mod public_tables {
    use super::*;

    #[test]
    #[ignore = "needs FERZ_TEST_DATA"]
    fn tables_with_no_checksum_are_refused_by_name() {
        let folder = damaged(&["KQvK.rtbz", "KRvKP.rtbw"], 0);
        let answer = Host::new().sync(&set_path(folder.path()));
        let [found, error] = answer.lines().collect::<Vec<_>>()[..] else { panic!("{answer}") };
        assert!(found.contains("34 WDL and 34 DTZ"), "{found}");
        assert!(
            error.contains("ERROR") && error.contains("KQvK.rtbz") && error.contains("KRvKP.rtbw"),
            "{error}"
        );
    }

    #[test]
    #[ignore = "needs FERZ_TEST_DATA"]
    fn a_table_that_fails_a_probe_has_no_say_in_the_move() {
        let folder = damaged(&["KRvKP.rtbw"], 16);
        let search = |folder: &Path| {
            let mut host = Host::new();
            assert!(!host.sync(&set_path(folder)).contains("ERROR"));
            host.ask(format!("{ROOK_AGAINST_PAWN}\ngo depth 14"), "bestmove")
        };
        let answer = search(folder.path());
        let errors: Vec<_> = answer.iter().filter(|line| line.contains("ERROR")).collect();
        assert!(matches!(errors[..], [error] if error.contains("KRvKP.rtbw")), "{answer:?}");
        assert!(answer[answer.len() - 2].starts_with("info depth 14 "), "{answer:?}");
        assert!(answer.last().unwrap().starts_with("bestmove f2f3"), "{answer:?}");
    }

    #[test]
    #[ignore = "needs FERZ_TEST_DATA"]
    fn a_win_is_shown_only_if_it_comes_in_time() {
        let mut host = host();
        let mut search = |count| {
            host.last_info(&format!("position fen 8/8/2B5/8/5K2/7k/3N4/8 w - - {count} 1\ngo depth 4"))
        };
        assert!(search(81).contains(" score cp 19981 wdl 1000 0 0 "));
        assert!(search(82).contains(" score cp 0 wdl 0 1000 0 "));
        let regardless = host.last_info("setoption name Syzygy50MoveRule value false\ngo depth 4");
        assert!(regardless.contains(" score cp 19981 "), "{regardless}");
    }

    #[test]
    #[ignore = "needs FERZ_TEST_DATA"]
    fn a_tablebase_draw_is_certain() {
        let mut host = host();
        let info = host.last_info(&format!("{ROOK_AGAINST_PAWN}\ngo depth 4"));
        assert!(info.contains(" score cp 0 wdl 0 1000 0 "), "{info}");
    }

    #[test]
    #[ignore = "needs FERZ_TEST_DATA"]
    fn several_lines_are_the_quickest_wins_in_order() {
        let mut host = host();
        let mut scores = |lines| {
            let search = format!(
                "setoption name MultiPV value {lines}\nposition fen 8/8/8/3k4/8/8/8/KBN5 w\ngo depth 4"
            );
            let answer = host.ask(search, "bestmove");
            let last_lines = answer.iter().filter(|line| line.starts_with("info depth 4 "));
            last_lines.map(|line| number_after("cp", line)).collect::<Vec<_>>()
        };
        let (all, best) = (scores(99), scores(3));
        assert!(
            all.is_sorted_by(|a, b| a >= b) && all.iter().any(|score| (19_900..all[0]).contains(score)),
            "{all:?}"
        );
        assert_eq!(best, all[..3]);
    }

    #[test]
    #[ignore = "needs FERZ_TEST_DATA"]
    fn the_probe_depth_spares_the_largest_tables() {
        let mut host = host();
        let mut hits = |depth| {
            host.send(format!("setoption name SyzygyProbeDepth value {depth}\nucinewgame"));
            number_after("tbhits", &host.last_info("position fen 8/8/4kp2/8/4KP2/4P3/8/8 w\ngo nodes 30000"))
        };
        assert!(hits(1) > 2 * hits(100));
    }
}
