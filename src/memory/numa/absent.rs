//! Stands in where the nodes are not known.

use super::{Processor, Topology};

pub enum Affinity {}

pub fn topology() -> Option<Topology> {
    None
}

pub fn bind(_: &[Processor]) -> Option<Affinity> {
    None
}

pub fn restore(_: &Affinity) {}
