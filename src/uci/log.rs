//! `Debug Log File`: a copy of the dialogue, for finding out what a host and the engine really said.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    time::SystemTime,
};

use super::about::about;

pub const FROM_HOST: &str = ">>";
pub const TO_HOST: &str = "<<";

pub struct Log(File);

impl Log {
    /// Adds to the file, so that a restart after a crash does not wipe out the evidence.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut log = Self(File::options().append(true).create(true).open(path)?);
        log.write("--", &about())?;
        Ok(log)
    }

    /// Each line gets the Unix time and its direction.
    pub fn write(&mut self, direction: &str, text: &str) -> io::Result<()> {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        let lines: String = text.lines().map(|line| format!("{time:.3} {direction} {line}\n")).collect();
        self.0.write_all(lines.as_bytes())
    }
}
