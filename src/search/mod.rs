//! Alpha-beta search with its move ordering, transposition table, time management and threads.
//!
//! Read from the outside in: `threads` runs one `Searcher` for each thread, `deepening` runs its iterations,
//! `root` searches the root moves, and `tree::node` is the spine that every other position goes through.
//! The steps in `tree` draw on `order`, `eval` and `state`, which know nothing of them.

mod batch;
mod clock;
mod control;
mod deepening;
mod eval;
mod events;
mod handicap;
mod kept;
mod limits;
mod options;
mod order;
pub mod params;
mod request;
mod root;
mod score;
mod shared;
mod solving;
mod state;
mod tablebase;
mod threads;
mod tree;
mod wdl;

pub use self::{
    control::Control,
    events::{Analysis, Bound, Event, Line, Stats},
    handicap::{ELO_RANGE, FULL_SKILL, Handicap},
    kept::stored_rank,
    limits::{Clock, Limits},
    options::Options,
    request::Request,
    state::table::Table,
    threads::{Pool, search},
    wdl::{Chances, Score, WdlModel},
};
#[cfg(feature = "internals")]
pub use self::{
    order::{exchange, policy},
    tree::survey::{Sample, SampledMove},
};

/// No line is followed further than this many half-moves.
const MAX_PLY: usize = 240;
/// The deepest iteration.
pub const MAX_DEPTH: i32 = 220;
