//! The one door to the search: options, a game and [`Limits`] in, typed results out.
//!
//! ```
//! use ferz::chess::Game;
//! use ferz::engine::{Engine, Limits, Score};
//!
//! let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?);
//! let analysis = Engine::new()?.search(&game, &Limits::default().with_depth(6));
//! assert_eq!(analysis.lines[0].score, Score::Mate(1));
//! assert_eq!(analysis.best_move().unwrap().to_string(), "a1a8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    io, mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use web_time::Instant;

pub use crate::search::{
    Analysis, Bound, Chances, Clock, Control, Event, Limits, Line, Options, Score, Stats,
};
use crate::{
    book::Book,
    chess::{Game, Move, Position},
    memory::{self, OutOfMemory},
    nnue::{Evaluator, Network},
    notation::Quoted,
    search::{self, Handicap, Request, Table, WdlModel, Worker},
    simd::CpuLevel,
    syzygy::Tablebases,
};

pub(crate) const DEFAULT_HASH_MEBIBYTES: usize = 16;
/// Ample for the few nodes of limited strength.
const WEAK_HASH_MEBIBYTES: usize = 4;

/// Why the engine could not be set up as asked. It can still search.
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
    /// The bytes of a network cannot be used, for this reason.
    #[error("cannot use the network: {0}")]
    Network(String),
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
    /// Limited strength has a memory of its own, so that its errors reach no other search.
    weak: Option<(Table, Worker)>,
    tablebases: Tablebases,
    /// The folders that `tablebases` came from, if all were usable.
    tablebase_folders: Option<Vec<PathBuf>>,
    /// Whether the tablebase results in `table` heed the fifty-move rule.
    table_has_fifty_move_rule: bool,
    book: Option<Book>,
    /// For the book and limited strength, which should differ from game to game. Nothing else is random.
    rng: Xoshiro256PlusPlus,
    pub(crate) level: CpuLevel,
}

impl Engine {
    /// An engine with one thread, a 16 MiB table and the built-in network.
    pub fn new() -> Result<Self, EngineError> {
        Self::with_network(embedded_network()?)
    }

    /// A new engine that has nothing of this one but its network.
    pub(crate) fn with_same_network(&self) -> Result<Self, EngineError> {
        Self::with_network(self.network.clone())
    }

    fn with_network(network: Arc<Network>) -> Result<Self, EngineError> {
        Ok(Self {
            options: Options::default(),
            table: Table::new(DEFAULT_HASH_MEBIBYTES, 1).or(Err(EngineError::OutOfMemory))?,
            main: Worker::new(network.clone()).or(Err(EngineError::OutOfMemory))?,
            helpers: Vec::new(),
            weak: None,
            tablebases: Tablebases::default(),
            tablebase_folders: None,
            table_has_fifty_move_rule: true,
            book: None,
            rng: Xoshiro256PlusPlus::seed_from_u64(RandomState::new().hash_one(0)),
            network,
            level: CpuLevel::best(),
        })
    }

    /// The settings for later searches.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The settings for later searches, to change them.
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
        let has_room =
            resize(1).and_then(|()| memory::check_room(mebibytes.saturating_mul(1 << 20), threads - 1));
        has_room.and_then(|()| resize(mebibytes)).map_err(|_| {
            let _ = resize(old_size);
            EngineError::OutOfMemory
        })
    }

    /// Sets the number of search threads, at least one. If the memory is refused, the number stays as it was.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        let new_worker =
            |helpers| memory::check_room(0, helpers).and_then(|()| Worker::new(self.network.clone()));
        let added: Result<Vec<_>, _> = (self.threads()..threads).map(new_worker).collect();
        self.helpers.extend(added.or(Err(EngineError::OutOfMemory))?);
        self.helpers.truncate(threads.saturating_sub(1));
        Ok(())
    }

    /// Evaluates with the network in a file or, given `None`, with the built-in one.
    /// A file that is refused leaves the present network in place.
    pub fn set_network(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        let network = match file {
            Some(path) => Arc::new(Network::load(path).map_err(|cause| EngineError::file(path, cause))?),
            None => embedded_network()?,
        };
        self.replace_network(network);
        Ok(())
    }

    /// As [`set_network`](Self::set_network), given the contents of the file.
    ///
    /// ```
    /// let mut engine = ferz::engine::Engine::new()?;
    /// engine.set_network_from_bytes(&std::fs::read("src/nnue/ferz.nnue")?)?;
    ///
    /// let refusal = engine.set_network_from_bytes(b"1. e4").unwrap_err();
    /// assert_eq!(refusal.to_string(), "cannot use the network: it is not a Ferz network");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_network_from_bytes(&mut self, bytes: &[u8]) -> Result<(), EngineError> {
        let network = Network::from_bytes(bytes).map_err(|cause| EngineError::Network(cause.to_string()))?;
        self.replace_network(Arc::new(network));
        Ok(())
    }

    fn replace_network(&mut self, network: Arc<Network>) {
        self.network = network;
        for worker in self.helpers.iter_mut().chain([&mut self.main]) {
            worker.set_network(self.network.clone());
        }
        self.new_game();
    }

    /// Uses the Syzygy tables in these folders, in place of any earlier ones. Any set of tables will do.
    /// After an error, which names the bad folders and tables, the others are still used.
    pub fn set_tablebases(&mut self, folders: &[PathBuf]) -> Result<(), EngineError> {
        if self.tablebase_folders.as_deref() == Some(folders) {
            return Ok(());
        }
        self.tablebases = Tablebases::default();
        self.table.clear(self.threads());
        let add = |folder| Some((folder, self.tablebases.add_folder(Path::new(folder)).err()?));
        let mut faults = folders.iter().filter_map(add);
        let outcome = faults.next().map_or(Ok(()), |(folder, cause)| {
            let others = faults.map(|(folder, cause)| format!("; {}", EngineError::file(folder, cause)));
            Err(EngineError::file(folder, cause + &others.collect::<String>()))
        });
        self.tablebase_folders = outcome.is_ok().then(|| folders.to_vec());
        outcome
    }

    /// How many tables there are, in words. `None` if there are none.
    pub(crate) fn tablebase_summary(&self) -> Option<String> {
        self.tablebases.summary()
    }

    /// Sets the Polyglot book that [`Options::own_book`] plays from. After `None` or an error there is no book.
    pub fn set_book(&mut self, file: Option<&Path>) -> Result<(), EngineError> {
        self.book = None;
        self.book =
            file.map(|path| Book::open(path).map_err(|cause| EngineError::file(path, cause))).transpose()?;
        Ok(())
    }

    /// Makes the choices of the book and of limited strength repeatable. Without a seed they differ in each run.
    ///
    /// ```
    /// use ferz::{chess::Game, engine::{Engine, Limits}};
    ///
    /// let mut engine = Engine::new()?;
    /// engine.options_mut().limit_strength = true;
    /// let mut first_move = |seed| {
    ///     engine.new_game();
    ///     engine.set_seed(seed);
    ///     engine.search(&Game::default(), &Limits::default().with_depth(4)).best_move()
    /// };
    /// let moves = [1, 2, 3, 4, 5].map(&mut first_move);
    /// assert_eq!([1, 2, 3, 4, 5].map(first_move), moves);
    /// # Ok::<(), ferz::engine::EngineError>(())
    /// ```
    pub fn set_seed(&mut self, seed: u64) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// Forgets all that earlier searches have taught it. With one thread, searches then repeat exactly.
    pub fn new_game(&mut self) {
        self.table.clear(self.threads());
        self.weak = None;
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
        // One move may take several searches, which all run on one clock.
        let mut limits =
            Limits { started: limits.started.or_else(|| Some(Instant::now())), ..limits.clone() };
        let mut chosen = None;
        if limits.asks_for_move() && !self.options.analyse_mode {
            if let Err(error) = self.narrow_to_book(game.position(), &mut limits) {
                self.book = None;
                on_event(Event::Fault(format!("cannot read the book: {error}")));
            }
            chosen = self.weak_move(game, &limits, control).unwrap_or_else(|error| {
                on_event(Event::Fault(format!("{error} for limited strength")));
                None
            });
        }
        let fifty_move_rule = self.options.syzygy_fifty_move_rule;
        if mem::replace(&mut self.table_has_fifty_move_rule, fifty_move_rule) != fifty_move_rule {
            self.table.clear(self.threads());
        }
        loop {
            let request = Request {
                game,
                limits: &limits,
                control,
                options: &self.options,
                tablebases: &self.tablebases,
                handicap: None,
                chosen,
                soft_nodes: chosen.map(|_| Handicap::SCORING_NODES),
                level: self.level,
            };
            let helpers = if chosen.is_some() { &mut Vec::new() } else { &mut self.helpers };
            let analysis = search::search(&request, &mut self.table, &mut self.main, helpers, &mut on_event);
            let Some(fault) = self.tablebases.drop_failed() else { return analysis };
            // A damaged table may have given wrong answers before it failed, so the search begins again.
            on_event(Event::Fault(fault));
            self.tablebase_folders = None;
            self.table.clear(self.threads());
        }
    }

    /// If the book has a move, the limits become those of a brief search of it: hosts expect a score and a reply.
    fn narrow_to_book(&mut self, position: &Position, limits: &mut Limits) -> io::Result<()> {
        const DEPTH: u32 = 5;
        // Whoever asks for several lines, or about certain moves, is analysing.
        let is_wanted = self.options.own_book && self.options.multi_pv <= 1 && limits.moves.is_none();
        if let Some(book) = self.book.as_ref().filter(|_| is_wanted)
            && let Some(mv) = book.choose(position, &mut self.rng)?
        {
            limits.moves = Some(vec![mv]);
            limits.depth = Some(limits.depth.map_or(DEPTH, |depth| depth.min(DEPTH)));
        }
        Ok(())
    }

    /// At limited strength, the move that a search with the handicap chooses. Its scores are not worth showing.
    fn weak_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Result<Option<Move>, OutOfMemory> {
        if !self.options.limit_strength {
            return Ok(None);
        }
        let (table, worker) = match &mut self.weak {
            Some(weak) => weak,
            none => none.insert((Table::new(WEAK_HASH_MEBIBYTES, 1)?, Worker::new(self.network.clone())?)),
        };
        let handicap = Handicap::new(self.options.elo, self.rng.random()).at(game.position());
        let request = Request {
            game,
            limits,
            control,
            options: &Options { multi_pv: 1, ..self.options.clone() },
            tablebases: &Tablebases::default(),
            handicap: Some(handicap),
            chosen: None,
            soft_nodes: Some(handicap.nodes),
            level: self.level,
        };
        Ok(search::search(&request, table, worker, &mut Vec::new(), &mut |_| {}).best_move())
    }

    /// The static evaluation: the network's opinion for the side to move, on the scale of [`Score::Centipawns`].
    /// With no search, it knows nothing of a mate or a draw by rule, and little of a piece that is about to be taken.
    ///
    /// ```
    /// let engine = ferz::engine::Engine::new()?;
    /// let queen_odds = "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -".parse()?;
    /// assert!(engine.evaluate(&queen_odds) > 200);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evaluate(&self, position: &Position) -> i32 {
        WdlModel::of(position).centipawns(Evaluator::new(self.network.clone(), 0).evaluate(position))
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

/// The settings, without the tables.
///
/// ```
/// assert!(format!("{:?}", ferz::engine::Engine::new()?).contains("threads: 1"));
/// # Ok::<(), ferz::engine::EngineError>(())
/// ```
impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine")
            .field("options", &self.options)
            .field("hash_mebibytes", &self.table.mebibytes())
            .field("threads", &self.threads())
            .field("tablebases", &self.tablebases.summary())
            .field("has_book", &self.book.is_some())
            .field("cpu_level", &self.level.name())
            .finish_non_exhaustive()
    }
}

fn embedded_network() -> Result<Arc<Network>, EngineError> {
    Network::embedded().map_err(|cause| EngineError::file(Path::new("the built-in network"), cause))
}
