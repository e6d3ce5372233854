//! `genfens`: the random openings that OpenBench starts its data games from.

use std::fs::File;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::{command::number, output::Output};
use crate::{
    chess::{Game, Position, Status, Variant},
    engine::{Engine, Limits, Score},
    notation::{EpdReader, Quoted},
};

/// An opening is fair if a search of `NODES` scores it within this many centipawns.
const FAIR_SCORE: i32 = 150;
const NODES: u64 = 2000;
/// After this many tries a lopsided opening will do, and after twice as many the book is given up on.
const TRIES: u32 = 200;

pub struct GenFens {
    count: u64,
    seed: u64,
    book: Option<String>,
}

impl GenFens {
    /// OpenBench may add words of the test's own after the book.
    pub fn parse(text: &str) -> Result<Self, String> {
        let [count, "seed", seed, "book", book, ..] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(format!(
                "genfens needs 'N seed S book FILE' or 'N seed S book None', not {}",
                Quoted(text)
            ));
        };
        Ok(Self {
            count: number("the number of openings", count, 0..=u64::MAX)?,
            seed: number("the seed", seed, 0..=u64::MAX)?,
            book: (book != "None").then(|| book.into()),
        })
    }

    /// It has an engine of its own, so that the openings depend on the arguments alone.
    pub fn run(&self, output: &Output) -> Result<(), String> {
        let (starts, random_plies) = match &self.book {
            None => (vec![Position::default()], 8),
            Some(path) => {
                (read_book(path).map_err(|cause| format!("cannot use {}: {cause}", Quoted(path)))?, 2)
            }
        };
        let mut engine = Engine::new().map_err(|error| error.to_string())?;
        let limits = Limits { nodes: Some(NODES), ..Limits::default() };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        for _ in (0..self.count).take_while(|_| !output.is_closed()) {
            let opening = (0..2 * TRIES).find_map(|attempt| {
                let mut position = *starts.choose(&mut rng)?;
                for _ in 0..random_plies + rng.random_range(0..2) {
                    position = position.after(*position.legal_moves().choose(&mut rng)?);
                }
                let game = Some(Game::new(position)).filter(|game| game.status() == Status::Ongoing)?;
                let score = engine.search(&game, &limits).lines.first()?.score;
                let is_fair =
                    matches!(score, Score::Centipawns(centipawns) if centipawns.abs() <= FAIR_SCORE);
                (is_fair || attempt >= TRIES).then_some(position)
            });
            let opening = opening.ok_or("the book has no position that a game can start from")?;
            output.say(format_args!("info string genfens {}", opening.to_fen(Variant::Standard)));
        }
        Ok(())
    }
}

fn read_book(path: &str) -> Result<Vec<Position>, String> {
    let records = EpdReader::new(File::open(path).map_err(|error| error.to_string())?);
    records
        .map(|(line, record)| {
            record.map(|epd| *epd.position()).map_err(|error| format!("line {line}: {error}"))
        })
        .collect()
}
