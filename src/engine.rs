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

use std::{path::Path, sync::Arc, time::Duration};

pub use crate::search::{Analysis, Bound, Clock, Control, Event, Limits, Line, Score, Stats};
use crate::{
    chess::{Game, Position},
    nnue::{Evaluator, Network},
    notation::Quoted,
    search::{self, Request, Table, Worker},
    simd::CpuLevel,
};

pub(crate) const DEFAULT_HASH_MEBIBYTES: usize = 16;

/// Why the engine could not be set up as asked. It goes on working as it was.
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

/// Settings that cost nothing to change. Each search reads them when it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How many best lines to find.
    pub multi_pv: usize,
    /// Time kept back from each move for the delays between the engine and the clock.
    pub move_overhead: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { multi_pv: 1, move_overhead: Duration::from_millis(10) }
    }
}

/// A chess engine. It remembers what it has learnt from one search to the next.
pub struct Engine {
    options: Options,
    network: Arc<Network>,
    table: Table,
    main: Worker,
    helpers: Vec<Worker>,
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
            network,
            level: CpuLevel::best(),
        })
    }

    /// The settings for later searches.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Sets the size of the transposition table, at least 1 MiB. A change of size empties it.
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
        let Options { multi_pv, move_overhead } = self.options;
        let request = Request { game, limits, control, lines: multi_pv, move_overhead, level: self.level };
        search::search(&request, &mut self.table, &mut self.main, &mut self.helpers, &mut on_event)
    }

    /// The network's opinion for the side to move, with no search, in centipawns.
    pub(crate) fn evaluate(&self, position: &Position) -> i32 {
        Score::centipawns(Evaluator::new(self.network.clone(), position, 0).evaluate(position))
    }

    /// Whether the last searches have stored this position: a way to sample the positions that they met.
    #[cfg(feature = "internals")]
    pub fn has_met(&self, position: &Position) -> bool {
        self.table.contains(position)
    }

    fn threads(&self) -> usize {
        1 + self.helpers.len()
    }
}

fn embedded_network() -> Result<Arc<Network>, EngineError> {
    Network::embedded().map_err(|cause| EngineError::file(Path::new("the built-in network"), cause))
}
