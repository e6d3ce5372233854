//! The pool of threads.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use crate::host::Host;

#[test]
fn commands_in_quick_random_order_get_exactly_one_best_move_for_each_go() {
    const GOES: [&str; 7] = [
        "go infinite",
        "go depth 3",
        "go nodes 3000",
        "go movetime 4",
        "go wtime 40 btime 40",
        "go ponder wtime 100 btime 100",
        "go mate 3",
    ];
    const OTHERS: [&str; 8] = [
        "stop",
        "stop",
        "ponderhit",
        "ponderhit",
        "isready",
        "ucinewgame",
        "position startpos moves e2e4",
        "setoption name NumaPolicy value none",
    ];
    for seed in 0..12 {
        let (rng, mut host, mut goes) = (&mut Xoshiro256PlusPlus::seed_from_u64(seed), Host::new(), 0);
        let mut output = Vec::new();
        for step in 0..60 {
            match rng.random_range(0..12) {
                kind if kind == 0 || step == 0 => {
                    let threads = [1, 2, 3, 9, 64].choose(rng).unwrap();
                    host.send(format!("setoption name Threads value {threads}"));
                }
                1..5 => {
                    goes += 1;
                    host.send(GOES.choose(rng).unwrap());
                }
                // Without this the engine would fall behind, and every search would be stopped before it began.
                5 => output.extend(host.ask("stop\nuci", "uciok")),
                6 | 7 => std::thread::sleep(std::time::Duration::from_micros(rng.random_range(0..8000))),
                _ => host.send(OTHERS.choose(rng).unwrap()),
            }
        }
        output.extend(host.quit());
        let moves: Vec<_> = output.iter().filter(|line| line.starts_with("bestmove ")).collect();
        assert_eq!(moves.len(), goes, "seed {seed}");
        assert!(!output.iter().any(|line| line.contains("ERROR") || line.contains("(none)")), "seed {seed}");
    }
}

#[test]
fn an_info_string_says_where_the_threads_are() {
    let mut host = Host::new();
    assert_eq!(host.sync("setoption name NumaPolicy value NONE"), "");
    assert_eq!(
        host.sync("setoption name Threads value 3"),
        "info string Using 3 threads, placed by the system"
    );
    host.expect_one_error("setoption name NumaPolicy value 0-7:8-15", "auto or none");
}

#[cfg(target_os = "linux")]
#[test]
fn helpers_start_when_they_are_set_and_outlast_searches() {
    let mut host = Host::new();
    host.best_move("go depth 4");
    let alone = host.threads();
    host.sync("setoption name Threads value 5");
    let pool = host.threads();
    assert_eq!(pool.len(), alone.len() + 4);
    host.best_move("setoption name Threads value 5\nucinewgame\ngo depth 6");
    assert_eq!(host.threads(), pool);
}
