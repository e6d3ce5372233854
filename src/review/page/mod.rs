//! One self-contained HTML page for any number of reviewed games.
//!
//! The page is fixed text followed by one block of JSON for each game, which its script shows as text only.
//! HTML needs no closing tags, so the file is a whole page after every game.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use super::Report;

const FIXED_TEXT: &str = concat!(
    include_str!("page.html"),
    include_str!("pieces.svg"),
    "<style>\n",
    include_str!("page.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("page.js"),
    "</script>\n",
);

pub struct Page<'a> {
    path: &'a Path,
    file: Option<File>,
}

impl<'a> Page<'a> {
    /// An older file is left alone until there is a game to replace it with.
    pub fn new(path: &'a Path) -> Self {
        Self { path, file: None }
    }

    pub fn add(&mut self, report: &Report) -> io::Result<()> {
        // Without a `<`, nothing in the block can end it.
        let json = serde_json::to_string(report)?.replace('<', "\\u003c");
        let (file, head) = match &mut self.file {
            Some(file) => (file, ""),
            none => (none.insert(File::create(self.path)?), FIXED_TEXT),
        };
        file.write_all(format!("{head}<script type=\"application/json\">{json}</script>\n").as_bytes())
    }
}
