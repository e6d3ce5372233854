//! A UCI engine that a benchmark talks to.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, ensure};

pub struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(program: &Path) -> Result<Self> {
        let spawned = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.with_context(|| format!("cannot start {}", program.display()))?;
        let mut process = Self { output: BufReader::new(child.stdout.take().context("no output")?), child };
        process.sync("uci")?;
        Ok(process)
    }

    /// Sends commands, and returns the milliseconds until they are done.
    pub fn sync(&mut self, commands: &str) -> Result<f64> {
        self.time(&format!("{commands}\nisready"), "readyok")
    }

    /// Sends commands, and returns the milliseconds until the line that starts with `last_word`.
    pub fn time(&mut self, commands: &str, last_word: &str) -> Result<f64> {
        let started = Instant::now();
        self.ask(commands, last_word)?;
        Ok(started.elapsed().as_secs_f64() * 1e3)
    }

    /// Sends commands, and returns the answer up to the line that starts with `last_word`.
    pub fn ask(&mut self, commands: &str, last_word: &str) -> Result<String> {
        self.send(commands)?;
        let mut answer = String::new();
        loop {
            let line_start = answer.len();
            ensure!(self.output.read_line(&mut answer)? > 0, "the engine ended before {last_word:?}");
            if answer[line_start..].starts_with(last_word) {
                return Ok(answer);
            }
        }
    }

    /// What Linux says of the process in this file.
    pub fn proc_file(&self, name: &str) -> Result<String> {
        fs::read_to_string(format!("/proc/{}/{name}", self.child.id())).context("this measure needs Linux")
    }

    fn send(&mut self, commands: &str) -> Result<()> {
        Ok(self.child.stdin.as_mut().context("no input")?.write_all(format!("{commands}\n").as_bytes())?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.send("quit");
        let _ = self.child.wait();
    }
}
