//! Reading the table files, through `shakmaty-syzygy`.

use std::{fs, io, path::Path, sync::OnceLock};

use shakmaty::{CastlingMode, Chess, FromSetup, PositionError, Role, Setup};
use shakmaty_syzygy::{SyzygyError, Tablebase, Wdl};

use super::Verdict;
use crate::chess::{Color, Position, Square};

/// Any set of tables. A position whose table is missing or corrupt simply has no answer.
#[derive(Default)]
pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// What was wrong with the first table that could not be read.
    fault: OnceLock<String>,
    fault_was_taken: bool,
}

impl Tablebases {
    /// Adds every usable table in a folder. The error is about the folder, or about the first bad table.
    pub fn add_folder(&mut self, folder: &Path) -> Result<(), String> {
        let (mut found, mut fault) = (false, None);
        for entry in fs::read_dir(folder).map_err(|error| error.to_string())?.flatten() {
            match self.tables.add_file(entry.path()) {
                Ok(()) => found = true,
                // Not named like a table.
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => {}
                Err(error) => fault = fault.or(Some(format!("{}: {error}", entry.file_name().display()))),
            }
        }
        fault.or((!found).then(|| "it holds no Syzygy table".into())).map_or(Ok(()), Err)
    }

    /// The most men in any table, kings included.
    pub fn max_men(&self) -> u32 {
        self.tables.max_pieces() as u32
    }

    pub fn verdict(&self, position: &Position) -> Option<Verdict> {
        Some(match self.answer(self.tables.probe_wdl_after_zeroing(&convert(position)?))? {
            Wdl::Loss => Verdict::Loss,
            Wdl::BlessedLoss => Verdict::SavedLoss,
            Wdl::Draw => Verdict::Draw,
            Wdl::CursedWin => Verdict::SpoiltWin,
            Wdl::Win => Verdict::Win,
        })
    }

    /// Half-moves to the next capture, pawn move or mate: positive when winning, zero in a draw, and beyond 100
    /// where the fifty-move rule changes the result. The format's rounding can make it one too small.
    pub fn distance_to_zeroing(&self, position: &Position) -> Option<i32> {
        Some(self.answer(self.tables.probe_dtz(&convert(position)?))?.ignore_rounding().0)
    }

    /// The first table found corrupt, only once.
    pub fn take_fault(&mut self) -> Option<String> {
        let fault = self.fault.get().filter(|_| !self.fault_was_taken)?;
        self.fault_was_taken = true;
        Some(fault.clone())
    }

    fn answer<T>(&self, result: Result<T, SyzygyError>) -> Option<T> {
        if let Err(error @ SyzygyError::ProbeFailed { .. }) = &result {
            self.fault.get_or_init(|| error.to_string());
        }
        result.ok()
    }
}

/// `None` with castling rights, which no table covers.
fn convert(position: &Position) -> Option<Chess> {
    if position.castling_rooks().any() {
        return None;
    }
    let square = |square: Square| shakmaty::Square::ALL[square];
    let color = |color| shakmaty::Color::from_white(color == Color::White);
    let mut setup = Setup {
        turn: color(position.side_to_move()),
        ep_square: position.en_passant().map(square),
        ..Setup::empty()
    };
    for (place, piece) in position.men() {
        setup.board.set_piece_at(square(place), Role::ALL[piece.kind()].of(color(piece.color())));
    }
    Chess::from_setup(setup, CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chess::Variant, shared_data::shared_data};

    #[test]
    fn probes_match_the_public_tables() {
        let Some(folder) = shared_data("syzygy") else { return };
        let mut tables = Tablebases::default();
        for set in ["3-4", "5"] {
            tables.add_folder(&folder.join(set)).unwrap();
        }
        for file in ["expected_public.tsv", "expected_sampled.tsv"] {
            for row in fs::read_to_string(folder.join(file)).unwrap().lines().skip(1) {
                let [fen, verdict, distance] = row.split('\t').collect::<Vec<_>>()[..] else {
                    panic!("{row}")
                };
                let position = Position::from_fen(fen, Variant::Standard).unwrap();
                assert_eq!(
                    tables.verdict(&position).map(|verdict| verdict as i32),
                    verdict.parse().ok(),
                    "{fen}"
                );
                // An empty field is an ending with no distance table.
                if distance != "-" {
                    assert_eq!(tables.distance_to_zeroing(&position), distance.parse().ok(), "{fen}");
                }
            }
        }
        assert_eq!(tables.take_fault(), None);
    }
}
