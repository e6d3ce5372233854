use std::time::Duration;

/// Settings that cost nothing to change. Each search reads them when it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How many best lines to find.
    pub multi_pv: usize,
    /// Time kept back from each move for the delays between the engine and the clock.
    pub move_overhead: Duration,
    /// The tablebases are probed only with this many men or fewer, kings included.
    pub syzygy_probe_limit: u32,
    /// Whether to play from the opening book, if one is set.
    pub own_book: bool,
    /// Whether the engine is analysing, not playing. It then takes no move from the book.
    pub analyse_mode: bool,
    /// Whether to play at about the rating `elo`, on one thread and with no tablebases.
    pub limit_strength: bool,
    /// From 600 to 2800; others are clamped. It counts only with `limit_strength`.
    pub elo: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            multi_pv: 1,
            move_overhead: Duration::from_millis(10),
            syzygy_probe_limit: 7,
            own_book: false,
            analyse_mode: false,
            limit_strength: false,
            elo: 1500,
        }
    }
}
