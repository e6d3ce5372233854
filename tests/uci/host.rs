//! A host for the binary.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Host {
    child: Child,
    lines: Receiver<String>,
    pub banner: String,
}

impl Host {
    pub fn new() -> Self {
        Self::start(&mut ferz())
    }

    /// Reads the line that Ferz starts with.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let banner = lines.recv_timeout(PATIENCE).unwrap();
        Self { child, lines, banner }
    }

    pub fn send(&mut self, commands: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[commands.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The answer up to and including the line that starts with `last`.
    pub fn ask(&mut self, commands: impl AsRef<[u8]>, last: &str) -> Vec<String> {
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
    pub fn sync(&mut self, commands: &str) -> String {
        let mut answer = self.ask(format!("{commands}\nisready"), "readyok");
        answer.pop();
        answer.join("\n")
    }

    pub fn best_move(&mut self, commands: &str) -> String {
        self.ask(commands, "bestmove").pop().unwrap().split(' ').nth(1).unwrap().into()
    }

    /// The last line with a score.
    pub fn last_info(&mut self, commands: &str) -> String {
        self.ask(commands, "bestmove").into_iter().rfind(|line| line.contains(" score ")).unwrap()
    }

    /// All that it prints until it has ended, which it must do cleanly.
    pub fn quit(mut self) -> Vec<String> {
        self.send("quit");
        let next = || match self.lines.recv_timeout(PATIENCE) {
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("it does not quit"),
            line => line.ok(),
        };
        let rest = std::iter::from_fn(next).collect();
        assert!(self.child.wait().unwrap().success());
        rest
    }

    /// The ids of its threads.
    #[cfg(target_os = "linux")]
    pub fn threads(&self) -> std::collections::BTreeSet<std::ffi::OsString> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        threads.map(|thread| thread.unwrap().file_name()).collect()
    }

    pub fn expect_one_error(&mut self, command: &str, culprit: &str) {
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

pub fn ferz() -> Command {
    Command::new(env!("CARGO_BIN_EXE_ferz"))
}

pub fn run(arguments: &[&str]) -> (bool, String) {
    let output = ferz().args(arguments).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}
