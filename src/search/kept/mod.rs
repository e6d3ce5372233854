//! One search's view of kept analysis: which findings hold in a position, and what they come to.
//!
//! `recall` reads findings and `keep` writes them. `tree::findings` is the step of a node that uses them, and
//! `batch` shows those of the root.

mod keep;
mod recall;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicI32, AtomicU64, Ordering::Relaxed},
    },
};

use web_time::{SystemTime, UNIX_EPOCH};

use super::{
    MAX_PLY,
    request::Request,
    score,
    state::{path::Path, table::Table},
};
use crate::{
    chess::Move,
    findings::{Conditions, Filter, Finding, Findings},
};

/// Each position of a line is kept with what is left of the depth, down to this. Less is found again at once.
const LEAST_DEPTH_ALONG_LINE: i32 = 8;
/// How many positions one search may check against later findings beyond them. It takes a few milliseconds.
const REVISIONS: i32 = 2000;
/// Sets apart the results of tablebases that ignore the fifty-move rule.
const NO_FIFTY_MOVE_RULE: u64 = 1;

pub struct Kept {
    request: Arc<Request>,
    findings: Arc<Findings>,
    table: Table,
    pub filter: Arc<Filter>,
    /// Of this search's own findings, which it does not recall.
    serial: u64,
    recalled: Mutex<HashMap<(u64, u64, u8), Known>>,
    revisions_left: AtomicI32,
}

/// A line from some position, and how far to trust it.
#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    /// Counted from that position.
    pub score: i32,
    pub moves: Vec<Move>,
    pub depth: i32,
    pub selective_depth: usize,
    pub trust: Trust,
    /// Of the latest search that it rests on.
    serial: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// It is the estimate of another network: worth showing, and its moves worth trying first.
    OtherNetwork,
    /// A later search down the line has found something that an earlier choice must now be weighed against.
    Outdated,
    Sound,
}

impl Kept {
    pub fn new(request: &Arc<Request>, table: &Table) -> Option<Self> {
        let findings = request.findings.clone()?;
        Some(Self {
            request: request.clone(),
            table: table.clone(),
            filter: findings.filter(),
            findings,
            serial: next_serial(),
            recalled: Mutex::default(),
            revisions_left: AtomicI32::new(REVISIONS),
        })
    }

    fn conditions(&self, path: &Path) -> Conditions {
        let Request { options, tablebases, network, .. } = &*self.request;
        let ignores_rule = !options.syzygy_fifty_move_rule && tablebases.max_pieces() > 0;
        Conditions {
            draws: path.repeated_key() ^ if ignores_rule { NO_FIFTY_MOVE_RULE } else { 0 },
            halfmove_clock: path.position().halfmove_clock().min(100) as u8,
            network: *network,
        }
    }

    /// Only a mate says more than the tablebases do.
    fn yields_to_tables(&self, path: &Path, score: i32) -> bool {
        let Request { options, tablebases, .. } = &*self.request;
        !score::is_mate(score)
            && path.position().occupied().len() <= options.syzygy_probe_limit.min(tablebases.max_pieces())
            && tablebases.wdl(path.position()).is_some()
    }
}

impl Known {
    pub fn is_sound(&self) -> bool {
        self.trust == Trust::Sound
    }

    pub fn is_proof(&self) -> bool {
        self.is_sound() && score::is_decisive(self.score)
    }

    fn rank(&self) -> (Trust, (i32, i32)) {
        (self.trust, rank(self.score, self.depth))
    }

    /// The same line, seen from before the move that leads to it.
    fn before(&self, mv: Move) -> Self {
        Self {
            score: -score::from_root(self.score, 1),
            moves: [mv].iter().chain(&self.moves).copied().take(MAX_PLY).collect(),
            depth: self.depth + 1,
            selective_depth: self.selective_depth + 1,
            ..*self
        }
    }
}

/// A proof outranks any estimate, and a shorter proof a longer. Otherwise the deeper search is believed.
pub fn rank(score: i32, depth: i32) -> (i32, i32) {
    (if score::is_decisive(score) { score.abs() } else { 0 }, depth)
}

/// The [`rank`] of a stored finding's best line.
pub fn stored_rank(finding: &Finding) -> Option<(i32, i32)> {
    finding.lines.first().map(|&(score, _)| rank(score.into(), finding.depth.into()))
}

/// The time in microseconds, so that the order of searches outlasts a restart.
fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    LAST.fetch_max(now.as_micros() as u64, Relaxed);
    LAST.fetch_add(1, Relaxed)
}
