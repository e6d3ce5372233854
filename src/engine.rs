//! The one door to the search: options, a game and [`Limits`] in, typed results out.
//!
//! ```
//! use ferz::chess::{Game, Position, Variant};
//! use ferz::engine::{Engine, Limits, Score};
//!
//! let game = Game::new(Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -", Variant::Standard)?);
//! let mut limits = Limits::default();
//! limits.depth = Some(6);
//! let analysis = Engine::new()?.search(&game, &limits);
//! assert_eq!(analysis.lines[0].score, Score::Mate(1));
//! assert_eq!(analysis.best_move().map(|mv| mv.to_uci(Variant::Standard)), Some("a1a8".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{
    hash::{BuildHasher, RandomState},
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

pub use crate::search::{
    Analysis, Bound, Chances, Clock, Control, Event, Limits, Line, Options, Score, Stats,
};
use crate::{
    book::Book,
    chess::{Game, Position},
    nnue::{Evaluator, Network},
    notation::Quoted,
    search::{self, Handicap, Outlook, Request, Table, Worker},
    simd::CpuLevel,
    syzygy::Tablebases,
};

pub(crate) const DEFAULT_HASH_MEBIBYTES: usize = 16;

/// Why the engine could not be set up as asked.  It can still search.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The system refused the memory.
    #[error("not enough memory")]
    OutOfMemory,
    /// A file or folder cannot be used.
    #[error("cannot use {}: {cause}", Quoted(.path))]
    #[non_exhaustive]
    File {
        /// Its name.
        path: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl EngineError {
    fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.display().to_string(), cause: cause.to_string() }
    }
}

/// A chess engine. It remembers what it has learnt from one search to the next.
pub struct Engine {
    options: Options,
    network: Arc<Network>,
    table: Table,
    main: Worker,
    helpers: Vec<Worker>,
    tablebases: Tablebases,
    /// The folders that `tablebases` came from, if all were usable.
    tablebase_folders: Option<Vec<PathBuf>>,
    book: Option<Book>,
    /// For the book and limited strength, which should differ from game to game. Nothing else is random.
    rng: Xoshiro256PlusPlus,
    pub(crate) level: CpuLevel,
}

impl Engine {
    /// An engine with one thread, a 16 MiB table and the built-in network.
    pub fn new() -> Result<Self, EngineError> {
        let network = embedded_network()?;
        Ok(Self {
            options: Options::default(),
            table: Table::new(DEFAULT_HASH_MEBIBYTES, 1).or(Err(EngineError::OutOfMemory))?,
            main: Worker::new(network.clone()).or(Err(EngineError::OutOfMemory))?,
            helpers: Vec::new(),
            tablebases: Tablebases::default(),
            tablebase_folders: None,
            book: None,
            rng: Xoshiro256PlusPlus::seed_from_u64(RandomState::new().hash_one(0)),
            network,
            level: CpuLevel::best(),
        })
    }

    /// The settings for later searches.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Sets the size of the transposition table, at least 1 MiB. A change of size empties it.
    /// If the memory is refused, the size stays as it was.
    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), EngineError> {
        let old_size = self.table.mebibytes();
        if mebibytes == old_size {
            return Ok(());
        }
        let threads = self.threads();
        let mut resize = |size| Table::new(size, threads).map(|table| self.table = table);
        // The old table goes first, as two large ones may not fit together.
        resize(1).and_then(|()| resize(mebibytes)).map_err(|_| {
            let _ = resize(old_size);
            EngineError::OutOfMemory
        })
    }

    /// Sets the number of search threads, at least one.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        let added: Result<Vec<_>, _> =
            (self.threads()..threads).map(|_| Worker::new(self.network.clone())).collect();
        self.helpers.extend(added.or(Err(EngineError::OutOfMemory))?);
        self.helpers.truncate(threads.saturating_sub(1));
        Ok(())
    }

    /// Evaluates with the network in a file or, given `None`, with the built-in one.
    /// A file that is refused leaves the present network in place.
    pub fn set_network(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.network = match file {
            Some(path) => Arc::new(Network::load(path).map_err(|cause| EngineError::file(path, cause))?),
            None => embedded_network()?,
        };
        for worker in self.helpers.iter_mut().chain([&mut self.main]) {
            worker.set_network(self.network.clone());
        }
        self.new_game();
        Ok(())
    }

    /// Uses the Syzygy tables in these folders, in place of any earlier ones. Any set of tables will do.
    /// After an error, which names the first bad folder or table, the others are still used.
    pub fn set_tablebases(&mut self, folders: &[PathBuf]) -> Result<(), EngineError> {
        if self.tablebase_folders.as_deref() == Some(folders) {
            return Ok(());
        }
        self.tablebases = Tablebases::default();
        let mut outcome = Ok(());
        for folder in folders {
            outcome = outcome
                .and(self.tablebases.add_folder(folder).map_err(|cause| EngineError::file(folder, cause)));
        }
        self.tablebase_folders = outcome.is_ok().then(|| folders.to_vec());
        outcome
    }

    /// Sets the Polyglot book that [`Options::own_book`] plays from. After `None` or an error there is no book.
    pub fn set_book(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.book = None;
        self.book =
            file.map(|path| Book::open(path).map_err(|cause| EngineError::file(path, cause))).transpose()?;
        Ok(())
    }

    /// Forgets all that earlier searches have taught it. With one thread, searches then repeat exactly.
    pub fn new_game(&mut self) {
        self.table.clear(self.threads());
        self.helpers.iter_mut().chain([&mut self.main]).for_each(Worker::forget);
    }

    /// Searches the position on the board until a limit is reached.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Analysis {
        self.search_with(game, limits, &Control::default(), |_| {})
    }

    /// As [`search`](Self::search), with a way to stop it from another thread, and a sink for news of its progress.
    /// The last iteration is not an event but the result.
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_event: impl FnMut(Event),
    ) -> Analysis {
        let book_limits = self.book_limits(game.position(), limits).unwrap_or_else(|error| {
            self.book = None;
            on_event(Event::Fault(format!("cannot read the book: {error}")));
            None
        });
        let handicap =
            self.options.limit_strength.then(|| Handicap::new(self.options.elo, self.rng.random()));
        let no_tablebases = Tablebases::default();
        let (tablebases, helpers) = match handicap {
            None => (&self.tablebases, &mut self.helpers[..]),
            Some(_) => (&no_tablebases, &mut [][..]),
        };
        let limits = book_limits.as_ref().unwrap_or(limits);
        let request = Request {
            game,
            limits,
            control,
            options: &self.options,
            tablebases,
            handicap,
            level: self.level,
        };
        let analysis = search::search(&request, &mut self.table, &mut self.main, helpers, &mut on_event);
        if let Some(fault) = self.tablebases.take_fault() {
            on_event(Event::Fault(fault));
        }
        analysis
    }

    /// If the book has a move to play, the limits for a brief search of it: hosts expect a score and a reply.
    fn book_limits(&mut self, position: &Position, limits: &Limits) -> io::Result<Option<Limits>> {
        const DEPTH: u32 = 5;
        let is_limited = limits.clock.is_some()
            || limits.move_time.is_some()
            || limits.depth.is_some()
            || limits.nodes.is_some();
        let is_playing =
            is_limited && limits.moves.is_none() && limits.mate.is_none() && !self.options.analyse_mode;
        let Some(book) = self.book.as_ref().filter(|_| self.options.own_book && is_playing) else {
            return Ok(None);
        };
        let depth = Some(limits.depth.map_or(DEPTH, |depth| depth.min(DEPTH)));
        Ok(book.choose(position, &mut self.rng)?.map(|mv| Limits {
            moves: Some(vec![mv]),
            depth,
            ..limits.clone()
        }))
    }

    /// The network's opinion for the side to move, with no search, in centipawns.
    pub(crate) fn evaluate(&self, position: &Position) -> i32 {
        Outlook::of(position).centipawns(Evaluator::new(self.network.clone(), 0).evaluate(position))
    }

    /// Whether the last searches have stored this position: a way to sample the positions that they met.
    #[cfg(feature = "internals")]
    pub fn has_met(&self, position: &Position) -> bool {
        self.table.contains(position)
    }

    /// The positions that the main thread has evaluated since the first call, with the network's scores.
    #[cfg(feature = "internals")]
    pub fn journal(&mut self) -> &mut Vec<(Position, i32)> {
        self.main.evaluator.journal.get_or_insert_default()
    }

    fn threads(&self) -> usize {
        1 + self.helpers.len()
    }
}

fn embedded_network() -> Result<Arc<Network>, EngineError> {
    Network::embedded().map_err(|cause| EngineError::file(Path::new("the built-in network"), cause))
}
