//! What one search is asked to do.

use super::{Control, Handicap, Limits, Options};
use crate::{
    chess::{Game, Move},
    simd::CpuLevel,
    syzygy::Tablebases,
};

pub struct Request<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub control: &'a Control,
    pub options: &'a Options,
    pub tablebases: &'a Tablebases,
    pub handicap: Option<Handicap>,
    /// The move that a search with a handicap has chosen, and that this one is to score.
    pub chosen: Option<Move>,
    /// No iteration starts after this many nodes.
    pub soft_nodes: Option<u64>,
    pub level: CpuLevel,
}
