//! `bench`, `perft` and `genfens`, at the prompt and from the shell.

use std::fs;

use ferz::chess::{Position, Variant};

use crate::host::{Host, run};

#[test]
fn the_subcommands_end_with_the_lines_that_tools_read() {
    let (succeeded, bench) = run(&["bench", "3", "1", "1"]);
    let last: Vec<_> = bench.lines().last().unwrap().split(' ').collect();
    assert!(
        succeeded && bench.starts_with("CPU level ") && matches!(last[..], [_, "nodes", _, "nps"]),
        "{bench}"
    );

    let (succeeded, perft) = run(&["perft", "1", "--fen", "4k3/8/8/8/8/8/8/1K5R w K -"]);
    assert!(succeeded && perft.contains("b1h1: 1\n") && perft.ends_with("Nodes searched: 18\n"), "{perft}");
    let (succeeded, refusal) = run(&["perft", "1", "--fen", "blah"]);
    assert!(!succeeded && refusal.contains("'blah'"));
    for (arguments, cause) in [(["bench", "0"], "the bench depth"), (["perft", "33"], "from 0 to 32")] {
        let (succeeded, refusal) = run(&arguments);
        assert!(!succeeded && refusal.contains(cause), "{refusal}");
    }
    assert_eq!(run(&["--version"]), (true, format!("ferz {}\n", env!("CARGO_PKG_VERSION"))));
}

#[test]
fn openings_depend_on_the_arguments_alone() {
    let openings = |arguments: &str| run(&[&format!("genfens 3 seed {arguments} "), "quit"]).1;
    let first = openings("18446744073709551615 book None");
    assert_eq!(first.lines().filter(|line| line.starts_with("info string genfens ")).count(), 3);
    assert_eq!(openings("18446744073709551615 book None"), first);
    assert_ne!(openings("1 book None"), first);
    assert_eq!(openings("1 book src/uci/bench.epd extra").matches("info string genfens ").count(), 3);
}

#[test]
fn openings_start_from_chess960_books_and_pgn_books() {
    let folder = tempfile::tempdir().unwrap();
    for (name, book, move_number) in [
        ("a.epd", "# A title\r\nrk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - 0 20\r\n", 21),
        ("b.epd", "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq - id \"b\";", 2),
        ("c.pgn", "[Event \"?\"]\n\n1. e4 e5 2. Nf3 Nc6 *\n\n[Event \"?\"]\n\n1. d4 d5 2. c4 e6 *\n", 4),
    ] {
        let file = folder.path().join(name);
        fs::write(&file, book).unwrap();
        let (succeeded, output) = run(&[&format!("genfens 4 seed 1 book {} ", file.display()), "quit"]);
        assert!(succeeded && output.lines().count() == 4, "{output}");
        for fen in output.lines().map(|line| line.strip_prefix("info string genfens ").unwrap()) {
            assert_eq!(Position::from_fen(fen, Variant::Chess960).unwrap().fullmove_number(), move_number);
        }
    }
}

#[test]
fn stop_ends_a_bench_and_the_making_of_openings() {
    let mut host = Host::new();
    host.ask("bench 100", "CPU level");
    assert_eq!(host.sync("stop"), "info string bench stopped");
    host.ask("genfens 1000000000 seed 1 book None", "info string genfens");
    assert!(host.sync("stop").ends_with("stopped making openings"));
    assert!(host.sync("bench 1").ends_with(" nps"));
}

#[test]
fn bench_uses_the_network_in_force_and_no_other_option() {
    let mut host = Host::new();
    let mut nodes = |option: &str| {
        let answer = host.sync(&format!("setoption name {option}\nbench 4"));
        answer.lines().last().unwrap().split(' ').next().unwrap().parse::<u64>().unwrap()
    };
    let built_in = nodes("EvalFile value <empty>");
    assert_eq!(nodes("MultiPV value 3"), built_in);
    assert_ne!(nodes("EvalFile value tuning/tests/files/version1.nnue"), built_in);
    assert_eq!(nodes("EvalFile value <empty>"), built_in);
}
