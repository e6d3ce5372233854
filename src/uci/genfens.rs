//! `genfens`: the random openings that OpenBench starts its data games from.

use std::{error::Error, fs, path::Path};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::{number::number, output::Output};
use crate::{
    chess::{Game, Position, Status, Variant},
    engine::{Control, Engine, Limits, Score},
    notation::{Epd, EpdError, EpdReader, FenError, PgnReader, Quoted},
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
    pub fn run(&self, control: &Control, output: &Output) -> Result<(), String> {
        let (starts, random_plies) = match &self.book {
            None => (vec![Position::default()], 8),
            Some(path) => {
                (read_book(path).map_err(|cause| format!("cannot use {}: {cause}", Quoted(path)))?, 2)
            }
        };
        let mut engine = Engine::new().map_err(|error| error.to_string())?;
        let limits = Limits { nodes: Some(NODES), ..Limits::default() };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        for _ in 0..self.count {
            if control.is_stopped() || output.is_closed() {
                output.say("info string stopped making openings");
                break;
            }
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

/// The records of an EPD file, or where the games of a PGN file end. OpenBench too goes by the name's ending.
fn read_book(path: &str) -> Result<Vec<Position>, Box<dyn Error>> {
    let bytes = fs::read(path)?;
    if Path::new(path).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn")) {
        return PgnReader::new(&bytes[..]).map(|pgn| Ok(*pgn?.game().position())).collect();
    }
    let mut lines = (1..).zip(bytes.split(|&byte| byte == b'\n'));
    let read = |(number, record): (u64, Result<Epd, _>)| {
        let position = match record {
            Err(EpdError::Fen(FenError::AmbiguousCastling(_))) => {
                let line = lines.find(|line| line.0 == number).unwrap_or_default().1;
                as_chess960(&String::from_utf8_lossy(line)).map_err(EpdError::from)
            }
            record => record.map(|epd| *epd.position()),
        };
        Ok(position.map_err(|error| format!("line {number}: {error}"))?)
    };
    EpdReader::new(&bytes[..]).map(read).collect()
}

/// In a book of openings, `KQkq` that fit only Chess960 are no slip of the pen.
fn as_chess960(record: &str) -> Result<Position, FenError> {
    let words =
        record.trim_start_matches('\u{feff}').split([' ', '\t', '\r', ';']).filter(|word| !word.is_empty());
    let is_field = |&(place, word): &(usize, &str)| place < 4 || place < 6 && word.parse::<u32>().is_ok();
    let fields: Vec<_> = words.enumerate().take_while(is_field).map(|(_, word)| word).collect();
    Position::from_fen(&fields.join(" "), Variant::Chess960)
}
