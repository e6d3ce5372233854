//! A UCI engine in a child process.

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use ferz::chess::{Move, Position, Variant};

/// Output with no line end is cut into lines of this many bytes, so it cannot fill the memory.
const MAX_LINE: u64 = 1 << 16;

/// One line of a search.
pub struct Line {
    pub first_move: Move,
    pub end: Position,
    /// For the side to move at the root. `None` for a mate.
    pub centipawns: Option<i32>,
}

pub struct Teacher {
    name: String,
    variant: Variant,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    watchdog: Watchdog,
}

impl Teacher {
    pub fn start(program: &Path, lines: u32, patience: Duration) -> Result<Self> {
        let mut child = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .context("it cannot be started")?;
        let mut teacher = Self {
            name: program.display().to_string(),
            variant: Variant::Standard,
            input: child.stdin.take().context("it has no input")?,
            output: BufReader::new(child.stdout.take().context("it has no output")?),
            watchdog: Watchdog::new(child, patience),
        };
        let mut greeting = Vec::new();
        teacher.ask("uci\n", "uciok", |line| {
            greeting.extend(line.starts_with(['i', 'o']).then(|| line.to_owned()));
            Ok(())
        })?;
        if let Some(name) = greeting.iter().find_map(|line| line.strip_prefix("id name ")) {
            teacher.name = name.into();
        }
        let declares =
            |option| greeting.iter().any(|line| line.starts_with(&format!("option name {option} type")));
        if declares("UCI_Chess960") {
            teacher.variant = Variant::Chess960;
        }
        let settings =
            [("Hash", "1".into()), ("MultiPV", lines.to_string()), ("UCI_Chess960", "true".into())];
        for (option, value) in settings.into_iter().filter(|(option, _)| declares(option)) {
            teacher
                .ask(&format!("setoption name {option} value {value}\nisready\n"), "readyok", |_| Ok(()))?;
        }
        Ok(teacher)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Makes what follows independent of what the teacher has searched so far.
    pub fn forget(&mut self) -> Result<()> {
        self.ask("ucinewgame\nisready\n", "readyok", |_| Ok(()))
    }

    /// The lines of a search, best first. There is at least one.
    pub fn analyse(&mut self, position: &Position, depth: u32) -> Result<Vec<Line>> {
        // Without its counters, as engines shrink their scores while the fifty-move count grows.
        let fen = position.to_fen(self.variant);
        let fen = fen.rsplitn(3, ' ').last().unwrap_or_default();
        let variant = self.variant;
        let mut lines = Vec::new();
        self.ask(&format!("position fen {fen} 0 1\ngo depth {depth}\n"), "bestmove", |text| {
            let parsed =
                parse_info(text, position, variant).with_context(|| format!("it printed {text:?}"))?;
            if let Some((rank, line)) = parsed {
                // A deeper iteration starts again at rank 1.
                lines.truncate(rank.saturating_sub(1));
                lines.push(line);
            }
            Ok(())
        })?;
        ensure!(!lines.is_empty(), "it gave no line with a score for {fen}");
        Ok(lines)
    }

    /// Sends commands, and hands over each line until one that starts with `last_word`.
    fn ask(
        &mut self,
        commands: &str,
        last_word: &str,
        mut take: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        self.input.write_all(commands.as_bytes()).context("it stopped reading")?;
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            if self.output.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? == 0 {
                bail!(
                    "it {} before `{last_word}`",
                    if self.watchdog.has_fired() { "stalled" } else { "ended" }
                );
            }
            let line = String::from_utf8_lossy(bytes.trim_ascii());
            if line.starts_with(last_word) {
                self.watchdog.feed();
                return Ok(());
            }
            take(&line)?;
        }
    }
}

/// The rank and line of an `info` with an exact score and a PV; `None` for any other output.
fn parse_info(text: &str, root: &Position, variant: Variant) -> Result<Option<(usize, Line)>> {
    let mut words = text.split_ascii_whitespace();
    let (mut rank, mut score) = (1, None);
    while let Some(word) = words.next() {
        match word {
            "string" | "lowerbound" | "upperbound" => return Ok(None),
            "multipv" => rank = words.next().unwrap_or_default().parse()?,
            "cp" => score = Some(Some(words.next().unwrap_or_default().parse()?)),
            "mate" => score = Some(None),
            "pv" => break,
            _ => {}
        }
    }
    let (mut end, mut first_move) = (*root, None);
    for word in words {
        let mv = end.parse_uci(word, variant)?;
        first_move.get_or_insert(mv);
        end = end.play(mv)?;
    }
    Ok(score.zip(first_move).map(|(centipawns, first_move)| (rank, Line { first_move, end, centipawns })))
}

/// Owns the child, and kills it when dropped or when a whole period passes without an answer.
/// That ends a blocked read, and costs the reader no hand-over between threads.
struct Watchdog {
    fed: Arc<AtomicBool>,
    alive: mpsc::Sender<()>,
}

impl Watchdog {
    fn new(mut child: Child, period: Duration) -> Self {
        let fed = Arc::new(AtomicBool::new(false));
        let (alive, dropped) = mpsc::channel();
        let was_fed = Arc::clone(&fed);
        thread::spawn(move || {
            while dropped.recv_timeout(period) == Err(RecvTimeoutError::Timeout)
                && was_fed.swap(false, Ordering::Relaxed)
            {}
            drop(dropped);
            let _ = child.kill();
            let _ = child.wait();
        });
        Self { fed, alive }
    }

    fn feed(&self) {
        self.fed.store(true, Ordering::Relaxed);
    }

    fn has_fired(&self) -> bool {
        self.alive.send(()).is_err()
    }
}
