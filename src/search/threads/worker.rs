//! What a thread keeps from one search to the next.

use std::sync::Arc;

use crate::{
    memory::{HugeSlice, OutOfMemory, numa::Node},
    nnue::{Evaluator, Network},
    search::{
        MAX_PLY,
        eval::correction::Corrections,
        order::{
            history::History,
            policy::{Policy, Weights},
        },
    },
};

/// A few threads on one node, and what they share beside the transposition table.
#[derive(Clone)]
pub struct Team {
    pub node: Node,
    /// The node's own copy.
    pub network: Arc<Network>,
    pub corrections: Arc<HugeSlice<Corrections>>,
}

pub struct Worker {
    pub team: Team,
    pub history: HugeSlice<History>,
    pub evaluator: Evaluator,
    pub policy: Box<Policy>,
    /// If there is one, it gets training data for the policy.
    #[cfg(feature = "internals")]
    pub samples: Option<Vec<crate::search::Sample>>,
}

impl Team {
    /// More would crowd the corrections, and fight over their cache lines.
    pub const SIZE: usize = 8;

    pub fn new(node: &Node, network: Arc<Network>) -> Result<Self, OutOfMemory> {
        let _visit = node.visit();
        Ok(Self { node: node.clone(), network, corrections: Arc::new(HugeSlice::zeroed(1)?) })
    }
}

impl Worker {
    pub fn new(team: Team) -> Result<Self, OutOfMemory> {
        let _visit = team.node.visit();
        let history = HugeSlice::zeroed(1)?;
        Ok(Self {
            history,
            evaluator: Evaluator::new(team.network.clone(), MAX_PLY),
            policy: Box::new(Policy::new(Weights::embedded())),
            #[cfg(feature = "internals")]
            samples: None,
            team,
        })
    }
}
