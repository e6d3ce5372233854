//! Dialogues with the binary, as a host would hold them.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(60);
const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -";

struct Host {
    child: Child,
    lines: Receiver<String>,
}

impl Host {
    fn new() -> Self {
        let mut child = ferz().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    fn send(&mut self, commands: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[commands.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The answer up to and including the line that starts with `last`.
    fn ask(&mut self, commands: impl AsRef<[u8]>, last: &str) -> Vec<String> {
        self.send(commands);
        let mut answer = Vec::<String>::new();
        while !answer.last().is_some_and(|line| line.starts_with(last)) {
            answer.push(
                self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {last} after {answer:?}")),
            );
        }
        answer
    }

    /// All that the commands print before they are done.
    fn sync(&mut self, commands: &str) -> String {
        let mut answer = self.ask(format!("{commands}\nisready"), "readyok");
        answer.pop();
        answer.join("\n")
    }

    fn best_move(&mut self, commands: &str) -> String {
        self.ask(commands, "bestmove").pop().unwrap().split(' ').nth(1).unwrap().into()
    }

    fn expect_one_error(&mut self, command: &str, culprit: &str) {
        let answer = self.sync(command);
        assert!(answer.starts_with("info string ERROR: ") && answer.contains(culprit), "{command}: {answer}");
        assert!(answer.is_ascii() && !answer.contains('\n'), "{command}: {answer}");
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn ferz() -> Command {
    Command::new(env!("CARGO_BIN_EXE_ferz"))
}

fn run(arguments: &[&str]) -> (bool, String) {
    let output = ferz().args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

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
        ("fen k7/8/8/8/8/K7/PPPPPPPP/NNNNNNNN w - -", "17 men"),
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
fn bestmove_waits_for_its_release_while_isready_is_answered() {
    let mut host = Host::new();
    for (go, release) in
        [("infinite", "stop"), ("ponder wtime 1 btime 1", "ponderhit"), ("ponder depth 1", "stop")]
    {
        // Neither is remembered from before the search.
        host.send(format!("stop\nponderhit\n{MATE_IN_ONE}\ngo {go}"));
        thread::sleep(Duration::from_millis(100));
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
    assert_ne!(host.best_move("setoption name UCI_AnalyseMode value true\ngo depth 8"), "a2a3");
}

#[cfg(feature = "syzygy")]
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
