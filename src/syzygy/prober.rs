//! Probing the tables, through `shakmaty-syzygy`, and dropping those that turn out to be damaged.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use shakmaty::{CastlingMode, Chess, FromSetup, PositionError, Role, Setup};
use shakmaty_syzygy::{MaybeRounded, Metric, ProbeError, SyzygyError, Tablebase, filesystem::Filesystem};

use super::{
    Dtz, Wdl,
    files::{self, MappedFiles},
};
use crate::{
    chess::{Color, Position, Square},
    notation::Quoted,
};

/// Any set of tables. A position whose table is missing simply has no answer.
pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// Of two files for one table, the later is used.
    files: Vec<PathBuf>,
    /// The first file that a probe failed on, and why.
    failure: OnceLock<(PathBuf, String)>,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self { tables: no_tables(), files: Vec::new(), failure: OnceLock::new() }
    }
}

impl Tablebases {
    /// Adds every usable table in a folder. The error is about the folder, or names its bad tables.
    pub fn add_folder(&mut self, folder: &Path) -> Result<(), String> {
        const MAX_NAMED: usize = 20;
        let mut paths = MappedFiles.read_dir(folder).map_err(|error| error.to_string())?;
        paths.sort();
        let (known, mut faults) = (self.files.len(), Vec::new());
        for path in paths {
            // The library judges the name and size. A trial keeps a bad table out of the set in use.
            match no_tables().add_file(&path).and_then(|()| files::check_whole(&path)) {
                Ok(()) => self.add_file(path),
                // Not named like a table.
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => {}
                Err(error) => {
                    faults.push(format!("{} ({error})", path.file_name().unwrap_or_default().display()))
                }
            }
        }
        match faults.len() {
            0 if self.files.len() == known => Err("it holds no Syzygy table".into()),
            0 => Ok(()),
            1..=MAX_NAMED => Err(format!("playing without {}", faults.join(", "))),
            all => Err(format!(
                "playing without {} and {} more",
                faults[..MAX_NAMED].join(", "),
                all - MAX_NAMED
            )),
        }
    }

    /// The most pieces in any table, kings and pawns included.
    pub fn max_pieces(&self) -> u32 {
        self.tables.max_pieces() as u32
    }

    /// How many tables there are, in words. `None` if there are none.
    pub fn summary(&self) -> Option<String> {
        let count = |metric| self.files.iter().filter(|path| has_metric(path, metric)).count();
        let (wdl, dtz, pieces) = (count(Metric::Wdl), count(Metric::Dtz), self.max_pieces());
        (!self.files.is_empty()).then(|| format!("{wdl} WDL and {dtz} DTZ tables, of up to {pieces} pieces"))
    }

    pub fn wdl(&self, position: &Position) -> Option<Wdl> {
        Some(match self.answer(self.tables.probe_wdl_after_zeroing(&convert(position)?))? {
            shakmaty_syzygy::Wdl::Loss => Wdl::Loss,
            shakmaty_syzygy::Wdl::BlessedLoss => Wdl::BlessedLoss,
            shakmaty_syzygy::Wdl::Draw => Wdl::Draw,
            shakmaty_syzygy::Wdl::CursedWin => Wdl::CursedWin,
            shakmaty_syzygy::Wdl::Win => Wdl::Win,
        })
    }

    pub fn dtz(&self, position: &Position) -> Option<Dtz> {
        let dtz = self.answer(self.tables.probe_dtz(&convert(position)?))?;
        Some(Dtz { plies: dtz.ignore_rounding().0, is_rounded: matches!(dtz, MaybeRounded::Rounded(_)) })
    }

    /// Whether a probe has found a table damaged. Its earlier answers are then not to be trusted either.
    pub fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// If a probe has failed on a table: all the others, and a line that says so.
    pub fn without_failed(&self) -> Option<(Self, String)> {
        let ((failed, cause), mut others) = (self.failure.get()?, Self::default());
        // The library cannot forget one table, so all the others are added afresh.
        for path in self.files.iter().filter(|path| *path != failed) {
            others.add_file(path.clone());
        }
        Some((others, format!("playing without {} ({cause})", Quoted(&failed.to_string_lossy()))))
    }

    fn add_file(&mut self, path: PathBuf) {
        if self.tables.add_file(&path).is_ok() {
            self.files.push(path);
        }
    }

    fn answer<T>(&self, result: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, error }) = &result {
            let wanted = sides(&material.to_string());
            let is_wanted = |path: &&PathBuf| {
                has_metric(path, *metric)
                    && sides(&path.file_stem().unwrap_or_default().to_string_lossy()) == wanted
            };
            let cause = match &**error {
                ProbeError::Read { error } => error.to_string(),
                ProbeError::Magic { .. } | ProbeError::CorruptedTable { .. } => "it is damaged".into(),
            };
            let _ = self.failure.set((self.files.iter().rfind(is_wanted)?.clone(), cause));
        }
        result.ok()
    }
}

fn no_tables() -> Tablebase<Chess> {
    Tablebase::with_filesystem(Arc::new(MappedFiles))
}

fn has_metric(path: &Path, metric: Metric) -> bool {
    path.extension().is_some_and(|ending| ending == if metric == Metric::Wdl { "rtbw" } else { "rtbz" })
}

/// A name such as `KRvKP`, in a form that is the same for every order of its sides and letters.
fn sides(name: &str) -> Vec<Vec<u8>> {
    let mut sides: Vec<_> = name.split('v').map(|side| side.to_ascii_uppercase().into_bytes()).collect();
    sides.iter_mut().for_each(|side| side.sort());
    sides.sort();
    sides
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
    use std::fs;

    use super::*;
    use crate::{chess::Variant, shared_data::shared_data};

    #[test]
    #[ignore = "needs FERZ_TEST_DATA"]
    fn probes_match_the_public_tables() {
        let folder = shared_data("syzygy");
        let mut tables = Tablebases::default();
        for set in ["3-4", "5"] {
            tables.add_folder(&folder.join(set)).unwrap();
        }
        for file in ["expected_public.tsv", "expected_sampled.tsv"] {
            for row in fs::read_to_string(folder.join(file)).unwrap().lines().skip(1) {
                let [fen, wdl, dtz] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
                let position = Position::from_fen(fen, Variant::Standard).unwrap();
                assert_eq!(tables.wdl(&position).map(|wdl| wdl as i32), wdl.parse().ok(), "{fen}");
                // An empty field is an ending with no distance table.
                if dtz != "-" {
                    assert_eq!(tables.dtz(&position).map(|dtz| dtz.plies), dtz.parse().ok(), "{fen}");
                }
            }
        }
        assert!(!tables.has_failed());
    }
}
