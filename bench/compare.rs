//! Times Ferz and a peer in turn, and prints the medians: `cargo bench --bench compare -- PEER`.

mod common;
mod process;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use clap::Parser;
use common::{Measure, cozy_perft_speed, print_heading, print_row, time_perfts};
use process::Process;

const SEARCH_POSITIONS: usize = 12;
const LARGE_TABLE_STEPS: [&str; 3] =
    ["setting Hash 4096, ms", "ucinewgame with Hash 4096, ms", "movetime 100 after that, ms"];

#[derive(Parser)]
struct Arguments {
    /// Any UCI engine that knows `go perft`
    peer: PathBuf,
    /// The build of Ferz to time
    #[arg(long, default_value = "target/release/ferz")]
    ferz: PathBuf,
    /// A file of FENs, of which the first 12 are searched
    #[arg(long, default_value = "src/uci/bench.epd")]
    positions: PathBuf,
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Take only the measures whose name contains this
    #[arg(long, default_value = "")]
    only: String,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

type MeasureOfProgram<'a> = &'a dyn Fn(&Path) -> Result<f64>;

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let text = fs::read_to_string(&arguments.positions).context("cannot read the positions")?;
    let fens: Vec<_> = text.lines().take(SEARCH_POSITIONS).collect();
    let search = |threads| {
        let fens = &fens;
        move |program: &Path| search_speed(program, fens, threads)
    };
    let (ferz, peer) = (&arguments.ferz, &arguments.peer);
    let against_peer = |name: &str, measure: MeasureOfProgram| {
        compare(&arguments, name, &|| measure(ferz), &|| measure(peer))
    };

    print_heading();
    against_peer("perft, million leaves a second", &perft_speed)?;
    compare(&arguments, "perft, against cozy-chess", &|| perft_speed(ferz), &cozy_perft_speed)?;
    against_peer("search, million nodes a second", &search(1))?;
    compare(&arguments, "two threads, against one", &|| search(2)(ferz), &|| search(1)(ferz))?;
    against_peer("start to quit, ms", &start_up_time)?;
    against_peer("resident after a search, MiB", &|program| resident_memory(program, 1))?;
    against_peer("resident for each further thread, MiB", &|program| {
        Ok((resident_memory(program, 5)? - resident_memory(program, 1)?) / 4.0)
    })?;
    for (step, name) in LARGE_TABLE_STEPS.into_iter().enumerate() {
        against_peer(name, &|program| Ok(large_table_times(program)?[step]))?;
    }
    for threads in [64, 256] {
        for (step, name) in ["go to first line", "stop to bestmove"].into_iter().enumerate() {
            let name = format!("{name} on {threads} threads, ms");
            against_peer(&name, &|program| {
                Ok(response_times(program, &fens[..fens.len().min(4)], threads)?[step])
            })?;
        }
    }
    against_peer("idle second on 64 threads, processor ms", &idle_time)
}

fn compare(arguments: &Arguments, name: &str, ours: Measure, other: Measure) -> Result<()> {
    if name.contains(&arguments.only) { print_row(name, arguments.rounds, ours, other) } else { Ok(()) }
}

fn perft_speed(program: &Path) -> Result<f64> {
    let mut engine = Process::start(program)?;
    time_perfts(|fen, depth| {
        last_number(&engine.ask(&format!("position fen {fen}\ngo perft {depth}"), "Nodes")?, "searched:")
    })
}

fn search_speed(program: &Path, fens: &[&str], threads: u32) -> Result<f64> {
    let mut engine = Process::start(program)?;
    engine.sync(&format!("setoption name Threads value {threads}\nsetoption name Hash value 16"))?;
    let (mut nodes, mut seconds) = (0, 0.0);
    for fen in fens {
        engine.sync(&format!("ucinewgame\nposition fen {fen}"))?;
        let started = Instant::now();
        nodes += last_number(&engine.ask("go movetime 250", "bestmove")?, "nodes")?;
        seconds += started.elapsed().as_secs_f64();
    }
    Ok(nodes as f64 / seconds / 1e6)
}

fn start_up_time(program: &Path) -> Result<f64> {
    let started = Instant::now();
    drop(Process::start(program)?);
    Ok(started.elapsed().as_secs_f64() * 1e3)
}

fn resident_memory(program: &Path, threads: u32) -> Result<f64> {
    let mut engine = Process::start(program)?;
    engine.sync(&format!("setoption name Threads value {threads}"))?;
    engine.ask("setoption name Hash value 16\nposition startpos\ngo movetime 500", "bestmove")?;
    Ok(last_number(&engine.proc_file("status")?, "VmRSS:")? as f64 / 1024.0)
}

/// Milliseconds to set a large table, to clear it after a search, and for the first move after that.
fn large_table_times(program: &Path) -> Result<[f64; LARGE_TABLE_STEPS.len()]> {
    let mut engine = Process::start(program)?;
    let setting = engine.sync("setoption name Hash value 4096")?;
    engine.ask("position startpos\ngo depth 8", "bestmove")?;
    let clearing = engine.sync("ucinewgame")?;
    Ok([setting, clearing, engine.time("position startpos\ngo movetime 100", "bestmove")?])
}

/// Mean milliseconds from `go` to the first line, and from `stop` to `bestmove`.
fn response_times(program: &Path, fens: &[&str], threads: u32) -> Result<[f64; 2]> {
    let (mut engine, mut sums) = (Process::start(program)?, [0.0; 2]);
    engine.sync(&format!("setoption name Threads value {threads}"))?;
    for fen in fens {
        engine.sync(&format!("position fen {fen}"))?;
        sums[0] += engine.time("go infinite", "info depth")?;
        // Long enough for every thread to be at work, even with few cores.
        thread::sleep(Duration::from_millis(2) * threads);
        sums[1] += engine.time("stop", "bestmove")?;
    }
    Ok(sums.map(|sum| sum / fens.len() as f64))
}

/// Milliseconds of processor time in a second of rest after a search.
fn idle_time(program: &Path) -> Result<f64> {
    let mut engine = Process::start(program)?;
    engine.ask("setoption name Threads value 64\ngo depth 5", "bestmove")?;
    let used = || -> Result<f64> {
        // After the name, the 12th and 13th fields are user and system time, in hundredths of a second.
        let stat = engine.proc_file("stat")?;
        let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
        times.map(|ticks| Ok(10.0 * ticks.parse::<f64>()?)).sum()
    };
    let before = used()?;
    thread::sleep(Duration::from_secs(1));
    Ok(used()? - before)
}

fn last_number(text: &str, after: &str) -> Result<u64> {
    let words: Vec<_> = text.split_whitespace().collect();
    let pair = words
        .windows(2)
        .rfind(|pair| pair[0] == after)
        .with_context(|| format!("no {after:?} in the answer"))?;
    Ok(pair[1].parse()?)
}
