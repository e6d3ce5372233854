//! The file of a game in progress. It is whole after every move, so an interrupt loses nothing.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use ferz::{
    chess::{Game, Outcome, Variant},
    notation::PgnGame,
};

pub struct Record {
    pub path: PathBuf,
    file: File,
    variant: Variant,
    tags: Vec<(String, String)>,
}

impl Record {
    /// Makes a new file, with the name given or else the first free one.
    pub fn create(wanted: Option<&Path>, variant: Variant, tags: Vec<(String, String)>) -> Result<Self> {
        let mut number = 0;
        loop {
            number += 1;
            let path = wanted.map_or_else(|| format!("ferz-game-{number}.pgn").into(), PathBuf::from);
            match File::create_new(&path) {
                Ok(file) => return Ok(Self { path, file, variant, tags }),
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                    bail!("cannot write {}: {error}; --pgn names another file", path.display())
                }
                Err(_) if wanted.is_some() => {
                    bail!(
                        "{} exists already; --pgn takes a new file, and --resume an old game",
                        path.display()
                    )
                }
                Err(_) => {}
            }
        }
    }

    /// `outcome` is for a game that a resignation or a claim has ended.
    pub fn pgn(&self, game: &Game, outcome: Option<Outcome>) -> PgnGame {
        let mut pgn = PgnGame::new(game.clone(), self.variant);
        let result = outcome.map(|outcome| ("Result".into(), outcome.to_string()));
        for (name, value) in self.tags.iter().chain(&result) {
            pgn.set_tag(name, value.as_str().into());
        }
        pgn.standardize_tags();
        pgn
    }

    /// If it fails, the error holds the game.
    pub fn save(&mut self, pgn: &PgnGame) -> Result<()> {
        let bytes = pgn.to_bytes();
        self.replace(&bytes).with_context(|| {
            format!(
                "the game so far is\n\n{}but {} cannot hold it",
                String::from_utf8_lossy(&bytes),
                self.path.display()
            )
        })
    }

    /// Removes the file, for a game that never began.
    pub fn discard(self) -> io::Result<()> {
        drop(self.file);
        fs::remove_file(self.path)
    }

    fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        // One write covers all of the old text, so no moment shows a part of it.
        let mut padded = bytes.to_vec();
        padded.resize(bytes.len().max(self.file.metadata()?.len() as usize), b'\n');
        self.file.rewind()?;
        self.file.write_all(&padded)?;
        self.file.set_len(bytes.len() as u64)
    }
}
