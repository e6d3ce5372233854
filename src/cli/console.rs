//! Results on stdout, and complaints and a progress bar on stderr, without one garbling another.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const BUFFER_SIZE: usize = 32 << 10;

pub struct Console {
    /// Drawn only on a terminal.
    pub progress: ProgressBar,
    /// Whole records only, so that an interrupted run leaves none cut short.
    unwritten: Vec<u8>,
    has_complained: bool,
    /// The run has other results than stdout, so it goes on when a reader such as `head` has left.
    pub outlives_reader: bool,
}

impl Console {
    /// `counter` is what stands beside the bar, as an `indicatif` template.
    pub fn new(counter: &str) -> Self {
        let style = ProgressStyle::with_template(&format!("{{prefix}}{{wide_bar}} {counter}"));
        let progress = ProgressBar::no_length()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        Self { progress, unwritten: Vec::new(), has_complained: false, outlives_reader: false }
    }

    pub fn write(&mut self, record: &[u8]) -> io::Result<()> {
        self.unwritten.extend_from_slice(record);
        if self.unwritten.len() < BUFFER_SIZE { Ok(()) } else { self.flush() }
    }

    /// A line for a person.
    pub fn say(&mut self, line: &str) -> io::Result<()> {
        self.write((printable(line) + "\n").as_bytes())
    }

    pub fn json(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        self.write((serde_json::to_string(value)? + "\n").as_bytes())
    }

    /// Reports a failure that does not stop the run.
    pub fn complain(&mut self, message: &str) -> io::Result<()> {
        self.has_complained = true;
        self.flush()?;
        // The exit status still tells, if stderr is closed.
        let _ = self.progress.suspend(|| writeln!(io::stderr(), "error: {}", printable(message)));
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let bytes = std::mem::take(&mut self.unwritten);
        match self.progress.suspend(|| io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())) {
            Err(error) if self.outlives_reader && error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    pub fn finish(mut self) -> io::Result<ExitCode> {
        self.flush()?;
        Ok(if self.has_complained { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

/// Control characters from a file are shown, not obeyed.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
