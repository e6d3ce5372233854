//! What one search is asked to do.

use std::sync::Arc;

use super::{Control, Handicap, Limits, Options};
use crate::{
    chess::{Game, Move},
    findings::Findings,
    simd::CpuLevel,
    syzygy::Tablebases,
};

/// It borrows nothing, as the helpers outlive it.
pub struct Request {
    pub game: Game,
    pub limits: Limits,
    pub control: Control,
    pub options: Options,
    pub tablebases: Arc<Tablebases>,
    /// Kept analysis, if this search may see it.
    pub findings: Option<Arc<Findings>>,
    /// The network's checksum.
    pub network: u32,
    pub handicap: Option<Handicap>,
    /// The move that a search with a handicap has chosen, and that this one is to score.
    pub chosen: Option<Move>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    pub level: CpuLevel,
}

impl Request {
    /// Whether the limits leave no legal move out.
    pub fn has_all_moves(&self) -> bool {
        let has_all =
            |wanted: &Vec<Move>| self.game.position().legal_moves().iter().all(|mv| wanted.contains(mv));
        self.limits.moves.as_ref().is_none_or(has_all)
    }
}
