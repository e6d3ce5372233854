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

mod analysis_file;
mod choice;
mod error;
mod resources;
mod threads;

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
    mem,
    path::PathBuf,
    sync::Arc,
};

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use web_time::Instant;

pub use self::{analysis_file::AnalysisFile, error::EngineError};
use crate::{
    book::Book,
    chess::{Game, Position},
    findings::Findings,
    memory::numa::Node,
    nnue::{Evaluator, Network},
    search::{self, Handicap, Pool, Request, Table, WdlModel},
    simd::CpuLevel,
    syzygy::Tablebases,
};
pub use crate::{
    memory::numa::NumaPolicy,
    search::{Analysis, Bound, Chances, Clock, Control, Event, Limits, Line, Options, Score, Stats},
};

pub(crate) const DEFAULT_HASH_MEBIBYTES: usize = 16;

/// A chess engine. It remembers what it has learnt from one search to the next.
pub struct Engine {
    options: Options,
    network: Arc<Network>,
    table: Table,
    pool: Pool,
    numa_policy: NumaPolicy,
    /// That the system refused some threads, until a search has said so.
    shortfall: Option<String>,
    /// Limited strength has a memory of its own, so that its errors reach no other search.
    weak: Option<(Table, Pool)>,
    tablebases: Arc<Tablebases>,
    /// The folders that `tablebases` came from, if all were usable.
    tablebase_folders: Option<Vec<PathBuf>>,
    /// Whether the tablebase results in `table` heed the fifty-move rule.
    table_has_fifty_move_rule: bool,
    book: Option<Book>,
    /// Kept analysis, while there is no file for it.
    findings: Arc<Findings>,
    analysis_file: Option<AnalysisFile>,
    /// For the book and limited strength, which should differ from game to game. Nothing else is random.
    rng: Xoshiro256PlusPlus,
    pub(crate) level: CpuLevel,
}

impl Engine {
    /// An engine with one thread, a 16 MiB table and the built-in network.
    pub fn new() -> Result<Self, EngineError> {
        Self::with_network(resources::embedded_network()?)
    }

    /// A new engine that has nothing of this one but its network and its [`NumaPolicy`].
    pub(crate) fn with_same_network(&self) -> Result<Self, EngineError> {
        Ok(Self { numa_policy: self.numa_policy, ..Self::with_network(self.network.clone())? })
    }

    fn with_network(network: Arc<Network>) -> Result<Self, EngineError> {
        Ok(Self {
            options: Options::default(),
            table: Table::new(DEFAULT_HASH_MEBIBYTES, &[Node::ANY]).or(Err(EngineError::OutOfMemory))?,
            pool: Pool::single(&network).or(Err(EngineError::OutOfMemory))?,
            numa_policy: NumaPolicy::default(),
            shortfall: None,
            weak: None,
            tablebases: Arc::default(),
            tablebase_folders: None,
            table_has_fifty_move_rule: true,
            book: None,
            findings: Findings::in_memory().into(),
            analysis_file: None,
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

    /// Forgets all that earlier searches have taught it, but for what is in an [`AnalysisFile`]. With one thread and
    /// no such file, searches then repeat exactly.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.weak = None;
        self.findings = Findings::in_memory().into();
        self.pool.forget();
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
        let is_playing = limits.asks_for_move() && !self.options.analyse_mode;
        let is_weakened = is_playing && self.options.limited_elo().is_some();
        self.shortfall.take().map(Event::Fault).into_iter().for_each(&mut on_event);
        let mut chosen = None;
        if is_playing {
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
            self.table.clear();
        }
        // A game on a clock has nothing to gain from its own earlier positions.
        let sees_findings = self.options.keeps_analysis
            && !is_weakened
            && (limits.clock.is_none() || self.analysis_file.is_some());
        loop {
            let findings = self.analysis_file.as_ref().map_or(&self.findings, AnalysisFile::findings);
            let request = Request {
                game: game.clone(),
                limits: limits.clone(),
                control: control.clone(),
                options: self.options.clone(),
                tablebases: self.tablebases.clone(),
                findings: sees_findings.then(|| findings.clone()),
                network: self.network.checksum(),
                handicap: None,
                chosen,
                soft_nodes: chosen.map(|_| Handicap::SCORING_NODES),
                level: self.level,
            };
            let helpers = chosen.is_none().then_some(&self.pool.helpers);
            let analysis =
                search::search(request, &mut self.table, &mut self.pool.main, helpers, &mut on_event);
            self.drop_failed_analysis_file().map(Event::Fault).into_iter().for_each(&mut on_event);
            let Some((others, fault)) = self.tablebases.without_failed() else { return analysis };
            // A damaged table may have given wrong answers before it failed, so the search begins again.
            on_event(Event::Fault(fault));
            (self.tablebases, self.tablebase_folders) = (others.into(), None);
            self.table.clear();
        }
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
        self.pool.main.evaluator.journal.get_or_insert_default()
    }

    /// Training data for the policy, which the main thread's searches gather from the first call on.
    #[cfg(feature = "internals")]
    pub fn samples(&mut self) -> &mut Vec<crate::search::Sample> {
        self.pool.main.samples.get_or_insert_default()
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
            .field("numa_policy", &self.numa_policy)
            .field("tablebases", &self.tablebases.summary())
            .field("has_book", &self.book.is_some())
            .field("analysis_file", &self.analysis_file)
            .field("cpu_level", &self.level.name())
            .finish_non_exhaustive()
    }
}
