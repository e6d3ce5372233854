//! Dialogues with the binary, as a host would hold them.

#[cfg(feature = "analysis-file")]
mod analysis_file;
#[path = "../common/mod.rs"]
mod common;
mod host;
mod mate;
#[cfg(feature = "syzygy")]
mod tablebases;
mod tasks;
mod threads;

use std::{fs, io::Write, process::Stdio};

use host::{Host, ferz};

const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -";

#[test]
fn every_declared_option_takes_its_default_and_is_in_the_manual() {
    let mut host = Host::new();
    let greeting = host.ask("\u{feff}uci\r", "uciok");
    assert_eq!(greeting[0], format!("id name Ferz {}", env!("CARGO_PKG_VERSION")));
    let manual = fs::read_to_string("docs/using.md").unwrap();
    let options: Vec<_> =
        greeting.iter().filter_map(|line| line.strip_prefix("option name ")?.split_once(" type ")).collect();
    assert!(options.len() >= 16);
    for (name, rest) in options {
        let default = rest.split(' ').nth(2).unwrap_or_default();
        assert_eq!(host.sync(&format!("setoption name {} value {default}", name.to_uppercase())), "");
        let is_tunable = name.starts_with(char::is_lowercase);
        assert!(
            is_tunable || manual.contains(&format!("| `{name}` | {}", default.replace("<empty>", "none"))),
            "{name}"
        );
    }
}

#[test]
fn each_bad_command_draws_one_error_that_names_the_culprit() {
    let mut host = Host::new();
    for (command, culprit) in [
        ("castle now", "castle"),
        ("caf\u{e9}\u{7}", "caf\\u{e9}\\u{7}"),
        ("setoption name Wings value 2", "Wings"),
        ("setoption name Hash value plenty", "plenty"),
        ("setoption name Threads value 0", "Threads"),
        ("setoption name Ponder value maybe", "maybe"),
        ("setoption name EvalFile value no such.nnue", "no such.nnue"),
        ("setoption name EvalFile value Cargo.toml", "not a Ferz network"),
        ("setoption name BookFile value no such.bin", "no such.bin"),
        ("setoption name SyzygyPath value ./no such folder/", "no such folder"),
        ("go perft many", "many"),
        ("bench deep", "deep"),
        ("genfens 3", "genfens"),
        ("position fen r3k3/8/8/8/8/8/8/3K3R w Kkq - 0 1", "'Kk'"),
    ] {
        host.expect_one_error(command, culprit);
    }
    assert!(host.sync("d").contains("Fen: r3k3/8/8/8/8/8/8/3K3R w q - 0 1"));
    host.ask(b"\xff\xfe\x80\nisready", "readyok");
    assert_eq!(host.best_move(&format!("{MATE_IN_ONE}\ngo depth deep")), "a1a8");
}

#[test]
fn a_refused_position_is_never_replaced_by_the_previous_one() {
    let mut host = Host::new();
    for (position, culprit) in [
        ("fen blah", "blah"),
        ("fen 8/8/8/8/8/8/8/R3K3 w - -", "Black has 0 kings"),
        ("fen P3k3/8/8/8/8/8/8/4K3 w - -", "a8"),
        ("fen 4k3/8/8/8/8/8/8/4RK2 w - -", "Black is in check"),
        ("fen k7/8/8/8/8/8/PPPPPPPP/NNNNNNNN w - -", "White has 0 kings"),
        ("fen k7/8/8/8/8/K7/PPPPPPPP/NNNNNNNN w - -", "17 pieces"),
        ("startpos moves e2e4 e7e4", "e7e4"),
        ("startpos e2e4", "e2e4"),
    ] {
        host.expect_one_error(&format!("position startpos\nposition {position}"), culprit);
        assert_eq!(host.best_move("go depth 2"), "(none)");
    }
}

#[test]
fn with_no_move_to_play_there_is_a_score_and_no_move() {
    let mut host = Host::new();
    let mated = host.ask("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 3", "bestmove");
    assert_eq!(mated, ["info depth 0 score mate 0", "bestmove (none)"]);
    let stalemated = host.ask("position fen 7k/5Q2/6K1/8/8/8/8/8 b - -\ngo wtime 9 btime 9", "bestmove");
    assert_eq!(stalemated, ["info depth 0 score cp 0", "bestmove (none)"]);
    assert_eq!(host.best_move("position startpos\ngo depth 1 searchmoves 0000"), "(none)");
}

#[test]
fn a_move_of_searchmoves_that_cannot_be_played_is_named() {
    let mut host = Host::new();
    let answer = host.ask("position startpos\ngo depth 1 searchmoves e2e5 a2a3 Nf3", "bestmove");
    assert!(answer[0].starts_with("info string ERROR: searchmoves: "), "{answer:?}");
    assert!(answer[0].contains("e2e5") && answer[0].contains("Nf3") && !answer[0].contains("a2a3"));
    assert!(answer.len() == 3 && answer[2] == "bestmove a2a3", "{answer:?}");
    assert_eq!(host.ask("go depth 1 searchmoves 0000", "bestmove"), ["bestmove (none)"]);
}

#[test]
fn bestmove_waits_for_its_release_while_isready_is_answered() {
    let mut host = Host::new();
    for (go, last_line, release) in [
        ("infinite", "info depth 220 ", "stop"),
        ("ponder wtime 1 btime 1", "info depth 220 ", "ponderhit"),
        ("ponder depth 1", "info depth 1 ", "stop"),
    ] {
        // Neither release is remembered from before the search, which ends with that line.
        host.ask(format!("stop\nponderhit\nucinewgame\n{MATE_IN_ONE}\ngo {go}"), last_line);
        assert!(!host.sync("setoption name Hash value 2").contains("bestmove"), "{go}");
        assert_eq!(host.best_move(release), "a1a8");
    }
}

#[test]
fn each_go_gets_one_bestmove_in_order() {
    let answer = Host::new().sync(&format!("go infinite searchmoves a2a3\n{MATE_IN_ONE}\ngo infinite\nstop"));
    let moves: Vec<_> = answer.lines().filter_map(|line| line.strip_prefix("bestmove ")?.get(..4)).collect();
    assert_eq!(moves, ["a2a3", "a1a8"]);
}

#[test]
fn castling_is_spelt_as_the_variant_says() {
    let mut host = Host::new();
    let position = "position fen 4k3/8/8/8/8/8/8/4K2R w K -";
    assert_eq!(host.best_move(&format!("{position}\ngo depth 1 searchmoves e1g1 e1h1")), "e1g1");
    host.send("setoption name UCI_Chess960 value true");
    assert_eq!(host.best_move(&format!("{position}\ngo depth 1 searchmoves e1g1 e1h1")), "e1h1");
}

#[test]
fn castling_in_the_other_variants_spelling_is_read_if_it_is_no_other_move() {
    let mut host = Host::new();
    assert!(host.sync("position fen 4k3/8/8/8/8/8/8/4K2R w K - moves e1h1\nd").contains("/5RK1 b"));
    host.send("setoption name UCI_Chess960 value true");
    assert!(host.sync("position fen 4k3/8/8/8/8/8/8/4K2R w K - moves e1g1\nd").contains("/5RK1 b"));
    assert!(host.sync("position fen 4k3/8/8/8/8/8/8/5K1R w K - moves f1g1\nd").contains("/6KR b"));
}

#[test]
fn castling_is_written_in_letters_once_the_host_has_or_on_request() {
    let position = "position fen rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w KQkq -";
    for cue in [format!("{position} moves O-O O-O-O"), "setoption name Castling as O-O value true".into()] {
        let mut host = Host::new();
        host.send("setoption name UCI_Chess960 value true");
        assert_eq!(host.best_move(&format!("{position}\ngo depth 1 searchmoves b1h1")), "b1h1");
        assert_eq!(host.sync(&cue), "");
        assert_eq!(host.best_move(&format!("{position}\ngo depth 1 searchmoves b1h1")), "O-O");
        assert!(host.last_info("go depth 1 searchmoves O-O-O").ends_with(" pv O-O-O"));
        host.expect_one_error("position startpos moves O-O", "'O-O'");
    }
}

#[test]
fn a_game_of_20000_half_moves_gets_its_move() {
    let moves = "g1f3 g8f6 f3g1 f6g8 ".repeat(5000);
    let mut host = Host::new();
    assert!(host.sync(&format!("position startpos moves {moves}\nd")).contains(" 20000 10001"));
    assert_ne!(host.best_move("go wtime 100 btime 100"), "(none)");
}

#[test]
fn the_end_of_input_and_a_closed_output_end_the_process_quietly() {
    for closes_input in [true, false] {
        let mut child =
            ferz().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take();
        child.stdout.take_if(|_| !closes_input);
        input.as_mut().unwrap().write_all(b"go infinite\n").unwrap();
        input.take_if(|_| closes_input);
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
    }
}

#[test]
fn the_book_plays_only_in_games() {
    let mut book = tempfile::NamedTempFile::new().unwrap();
    let a2a3 = 0x463B_9618_1691_FC9C << 64 | 0o1020 << 48 | 1u128 << 32;
    book.write_all(&a2a3.to_be_bytes()).unwrap();
    let mut host = Host::new();
    host.send(format!("setoption name BookFile value {}", book.path().display()));
    assert_ne!(host.best_move("go depth 8"), "a2a3");
    assert_eq!(host.best_move("setoption name OwnBook value true\ngo depth 8"), "a2a3");
    assert_ne!(host.best_move("go depth 8 searchmoves a2a3 e2e4"), "a2a3");
    host.ask("go infinite", "info depth 8");
    assert_ne!(host.best_move("stop"), "a2a3");
    let several = host.last_info("setoption name MultiPV value 3\ngo depth 8");
    assert!(several.starts_with("info depth 8 ") && several.contains(" multipv 3 "), "{several}");
    host.send("setoption name MultiPV value 1");
    assert_ne!(host.best_move("setoption name UCI_AnalyseMode value true\ngo depth 8"), "a2a3");
}

#[test]
fn chances_are_shown_on_request_for_the_side_to_move() {
    let mut host = Host::new();
    let mut search = |option| {
        host.ask(format!("{option}\nposition fen 4k3/8/8/8/8/8/PPP5/QR2K3 b - -\ngo depth 1"), "bestmove")
    };
    assert!(!search("")[0].contains("wdl"));
    assert!(search("setoption name UCI_ShowWDL value true")[0].contains(" wdl 0 0 1000 "));
}

#[test]
fn a_person_can_count_and_look() {
    let mut host = Host::new();
    let counts = host.sync("position startpos moves e2e4\ngo perft 2");
    assert!(counts.contains("d7d5: 31\n") && counts.ends_with("\nNodes searched: 600"), "{counts}");
    assert!(host.sync("go perft 20\nstop").contains("perft stopped"));
    assert!(host.sync("d").contains("4 . . . . P . . .\n"));
    assert!(host.sync("position fen 4k3/8/8/8/8/8/4P3/Q3K3 b - -\neval").starts_with("Evaluation: +"));
    assert!(host.sync("help").contains("go perft N"));
}

#[test]
fn the_first_line_says_what_is_running() {
    let banner = Host::new().banner.clone();
    assert!(banner.starts_with(&format!("info string Ferz {}, ", env!("CARGO_PKG_VERSION"))), "{banner}");
    assert!(banner.contains("CPU level "), "{banner}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_person_at_a_terminal_is_told_what_to_type() {
    use std::io::{BufRead, BufReader};

    let terminal = fs::File::options().read(true).write(true).open("/dev/ptmx").unwrap();
    let mut child = ferz().stdin(terminal).stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let welcome: String = lines.take(4).map(Result::unwrap).collect();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(welcome.contains("'help'") && welcome.contains("'ferz play'"), "{welcome}");
    assert_eq!(Host::new().sync(""), "", "a GUI is told nothing");
}

#[test]
fn the_log_adds_both_sides_of_the_dialogue_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a log.txt");
    fs::write(&file, "earlier\n").unwrap();
    let mut host = Host::new();
    host.send(format!("setoption name Debug Log File value {}", file.display()));
    host.expect_one_error("setoption name Debug Log File value no such folder/log", "no such folder");
    host.best_move(&format!("{MATE_IN_ONE}\ngo depth 1"));
    host.sync("setoption name Debug Log File value <empty>\nhelp");
    let log = fs::read_to_string(file).unwrap();
    assert!(log.starts_with("earlier\n") && log.contains(" -- Ferz ") && !log.contains("help"), "{log}");
    assert!(log.contains(" >> go depth 1\n") && log.contains(" << bestmove a1a8\n"), "{log}");
}

#[test]
fn a_fen_may_end_after_the_side_to_move() {
    let mut host = Host::new();
    for (fields, castling) in [("w", "-"), ("w K", "K")] {
        let board = host.sync(&format!("position fen 4k3/8/8/8/8/8/P7/4K2R {fields} moves a2a3\nd"));
        assert!(board.contains(&format!("Fen: 4k3/8/8/8/8/P7/8/4K2R b {castling} - 0 1")), "{board}");
    }
}

#[test]
fn a_negative_mate_searches_until_the_mover_is_mated() {
    let info = Host::new().last_info("position fen 8/8/6k1/R7/8/8/8/1R2K3 w - - moves b1b6\ngo mate -2");
    assert!(info.contains(" score mate -2 "), "{info}");
}

#[cfg(target_os = "linux")]
#[test]
fn under_a_memory_cap_every_size_is_granted_or_refused_and_play_goes_on() {
    let mut shell = std::process::Command::new("sh");
    let mut host =
        Host::start(shell.args(["-c", "ulimit -v 262144 && exec \"$0\"", env!("CARGO_BIN_EXE_ferz")]));
    host.expect_one_error("setoption name Threads value 1024", "Threads");
    host.expect_one_error("setoption name Hash value 250", "Hash");
    for (name, sizes, answer) in [
        ("Threads", (2..40).step_by(3), "info string Using 2 threads, placed by the system"),
        ("Hash", (10..250).step_by(20), ""),
    ] {
        for size in sizes {
            host.send(format!("setoption name {name} value {size}"));
            assert_eq!(host.best_move(&format!("{MATE_IN_ONE}\ngo depth 3")), "a1a8");
        }
        assert_eq!(host.sync(&format!("setoption name {name} value 2")), answer);
    }
}
