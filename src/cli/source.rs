//! The file that a subcommand reads.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use ferz::notation::{Encoding, PgnGame, PgnReader};
use indicatif::ProgressBar;
use same_file::Handle;

use super::console::Console;

#[derive(clap::Args)]
pub struct Source {
    /// The file to read, or - for standard input
    file: PathBuf,
    /// The file's encoding, such as latin1, if it is not UTF-8 and has no byte-order mark
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl Source {
    pub fn name(&self) -> String {
        if self.is_stdin() { "standard input".into() } else { self.file.display().to_string() }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    /// In bytes, if it is known.
    pub fn size(&self) -> Option<u64> {
        self.file.metadata().ok().filter(|file| file.is_file() && !self.is_stdin()).map(|file| file.len())
    }

    pub fn open(&self) -> Result<Box<dyn Read>> {
        ensure!(!self.is(Handle::stdout()), "{} is both the input and the output", self.name());
        if self.is_stdin() {
            return Ok(Box::new(io::stdin()));
        }
        ensure!(!self.file.is_dir(), "{} is a folder, not a file", self.name());
        Ok(Box::new(File::open(&self.file).with_context(|| format!("cannot read {}", self.name()))?))
    }

    /// Whether `path` is the input, under any name.
    pub fn is_at(&self, path: &Path) -> bool {
        path.is_file() && self.is(Handle::from_path(path))
    }

    /// Hands over each good game with its number, and reports each bad one. `progress` counts the bytes read.
    pub fn for_each_game(
        &self,
        console: &mut Console,
        progress: ProgressBar,
        mut handle: impl FnMut(&mut Console, u64, PgnGame) -> Result<()>,
    ) -> Result<()> {
        let mut games =
            PgnReader::with_encoding(progress.wrap_read(self.open()?), self.encoding()).peekable();
        if games.peek().is_none() {
            bail!("{} holds no game in PGN", self.name());
        }
        for (number, game) in (1..).zip(games) {
            match game {
                Ok(game) => handle(console, number, game)?,
                Err(error) => console.complain(&format!("{}: {error}", self.name()))?,
            }
        }
        Ok(())
    }

    pub fn is_stdin(&self) -> bool {
        self.file == Path::new("-")
    }

    /// A terminal or a pipe has no content to lose, so only a plain file counts.
    fn is(&self, other: io::Result<Handle>) -> bool {
        let input = if self.is_stdin() {
            Some(Handle::stdin())
        } else {
            self.size().map(|_| Handle::from_path(&self.file))
        };
        let (Some(Ok(input)), Ok(other)) = (input, other) else { return false };
        input == other && input.as_file().metadata().is_ok_and(|file| file.is_file())
    }
}
