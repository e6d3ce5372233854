//! A UCI engine in a child process, which may die, stall or print anything.

use std::{
    io::{BufRead, BufReader, Read, Write},
    path::Path,
    process::{ChildStdin, ChildStdout, Command, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use command_group::{CommandGroup, GroupChild};

/// Output with no line end is cut into lines of this many bytes, so it cannot fill the memory.
const MAX_LINE: u64 = 1 << 16;
/// The longest answer to one command.
const MAX_ANSWER_BYTES: usize = 1 << 26;

pub struct UciChild {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    watchdog: Watchdog,
}

impl UciChild {
    pub fn start(program: &Path, patience: Duration) -> Result<Self> {
        // In a group, so that an engine behind a wrapper script is killed with it.
        let mut child = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .group_spawn()
            .context("it cannot be started")?;
        Ok(Self {
            input: child.inner().stdin.take().context("it has no input")?,
            output: BufReader::new(child.inner().stdout.take().context("it has no output")?),
            watchdog: Watchdog::new(child, patience),
        })
    }

    /// Sends commands, and hands over each line until one that starts with `last_word`.
    pub fn ask(
        &mut self,
        commands: &str,
        last_word: &str,
        mut take: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        let is_sent = self.input.write_all(commands.as_bytes()).is_ok();
        let (mut bytes, mut total) = (Vec::new(), 0);
        while total < MAX_ANSWER_BYTES {
            bytes.clear();
            if !is_sent || self.output.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes)? == 0 {
                bail!(
                    "it {} before `{last_word}`",
                    if self.watchdog.has_fired() { "stalled" } else { "ended" }
                );
            }
            self.watchdog.feed();
            total += bytes.len();
            let line = String::from_utf8_lossy(bytes.trim_ascii());
            if line.starts_with(last_word) {
                return Ok(());
            }
            take(&line).with_context(|| format!("it printed {:?}", format!("{line:.200}")))?;
        }
        bail!("it printed over {MAX_ANSWER_BYTES} bytes without `{last_word}`")
    }
}

/// Owns the child, and kills it when dropped or when a whole period passes in silence.
/// That ends a blocked read, and costs the reader no hand-over between threads.
struct Watchdog {
    fed: Arc<AtomicBool>,
    kill: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Watchdog {
    fn new(mut child: GroupChild, period: Duration) -> Self {
        let fed = Arc::new(AtomicBool::new(false));
        let (kill, orders) = mpsc::channel();
        let was_fed = Arc::clone(&fed);
        let thread = thread::spawn(move || {
            watch(&was_fed, || orders.recv_timeout(period) == Err(RecvTimeoutError::Timeout));
            drop(orders);
            let _ = child.kill();
            let _ = child.wait();
        });
        Self { fed, kill, thread: Some(thread) }
    }

    fn feed(&self) {
        self.fed.store(true, Ordering::Relaxed);
    }

    /// Kills the child if it has not.
    fn has_fired(&self) -> bool {
        self.kill.send(()).is_err()
    }
}

impl Drop for Watchdog {
    /// Waits, or the program could end before the child does.
    fn drop(&mut self) {
        let _ = self.kill.send(());
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Returns after a period with no feeding, or one that is cut short.
fn watch(fed: &AtomicBool, mut wait_whole_period: impl FnMut() -> bool) {
    while wait_whole_period() && fed.swap(false, Ordering::Relaxed) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_watch_ends_with_the_first_silent_period() {
        let (fed, mut periods) = (AtomicBool::new(false), 0);
        watch(&fed, || {
            periods += 1;
            fed.fetch_or(periods <= 25, Ordering::Relaxed);
            periods < 100
        });
        assert_eq!(periods, 26);
    }

    #[test]
    #[cfg(unix)]
    fn every_line_of_an_answer_counts_as_a_sign_of_life() {
        let mut echo = UciChild::start(Path::new("cat"), Duration::MAX).unwrap();
        let (fed, mut signs) = (echo.watchdog.fed.clone(), Vec::new());
        let note = |_: &str| {
            signs.push(fed.swap(false, Ordering::Relaxed));
            Ok(())
        };
        echo.ask("loading\nstill loading\nuciok\n", "uciok", note).unwrap();
        assert_eq!(signs, [true, true]);
    }
}
