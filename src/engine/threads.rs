//! How many threads an engine has, and where they run.

use std::{collections::BTreeMap, sync::Arc};

use super::{Engine, EngineError, NumaPolicy};
use crate::{
    memory::{self, numa::Node},
    nnue::Network,
    search::Pool,
};

impl Engine {
    /// Sets the number of search threads, at least one. The first is the caller's. The others start now, and sleep
    /// between searches. If the memory is refused, the number stays as it was.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), EngineError> {
        if threads.max(1) == self.threads() { Ok(()) } else { self.place(self.numa_policy, threads.max(1)) }
    }

    /// Sets whether threads are bound to memory nodes. The caller's is bound only while it searches.
    /// Without the feature `numa`, or on a system other than Linux and Windows, none is.
    ///
    /// ```
    /// let mut engine = ferz::engine::Engine::new()?;
    /// engine.set_numa_policy(ferz::engine::NumaPolicy::None)?;
    /// engine.set_threads(4)?;
    /// assert!(format!("{engine:?}").contains("threads: 4, numa_policy: None"));
    /// # Ok::<(), ferz::engine::EngineError>(())
    /// ```
    pub fn set_numa_policy(&mut self, policy: NumaPolicy) -> Result<(), EngineError> {
        if policy == self.numa_policy { Ok(()) } else { self.place(policy, self.threads()) }
    }

    pub(super) fn threads(&self) -> usize {
        self.pool.nodes().len()
    }

    /// Where the threads run, in words. `None` if there is only the caller's.
    pub(crate) fn thread_summary(&self) -> Option<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.pool
            .nodes()
            .iter()
            .filter_map(Node::number)
            .for_each(|node| *counts.entry(node).or_default() += 1);
        let shares: Vec<_> =
            counts.iter().map(|(node, count)| format!("{count} to NUMA node {node}")).collect();
        let place = if shares.is_empty() {
            "placed by the system".into()
        } else {
            format!("bound: {}", shares.join(", "))
        };
        (self.threads() > 1).then(|| format!("{} threads, {place}", self.threads()))
    }

    fn place(&mut self, policy: NumaPolicy, threads: usize) -> Result<(), EngineError> {
        // An impossible number is refused at once.
        memory::check_room(0, threads.saturating_sub(self.threads())).or(Err(EngineError::OutOfMemory))?;
        let (nodes, old_nodes) = (policy.place(threads), self.pool.nodes().to_vec());
        if nodes != old_nodes {
            self.replace_pool(self.network.clone(), nodes)?;
        }
        // A page stays on its node, so the table is spread anew.
        let size = self.table.mebibytes();
        if self.pool.nodes()[0] != old_nodes[0] && self.replace_table(size).is_err() {
            self.replace_pool(self.network.clone(), old_nodes)?;
            self.replace_table(size)?;
            return Err(EngineError::OutOfMemory);
        }
        self.numa_policy = policy;
        Ok(())
    }

    pub(super) fn replace_pool(
        &mut self,
        network: Arc<Network>,
        nodes: Vec<Node>,
    ) -> Result<(), EngineError> {
        // The old helpers go first, as two large pools may not fit together.
        let old_nodes = self.pool.nodes().to_vec();
        self.pool.dismiss_helpers();
        let Ok(pool) = Pool::new(&network, &nodes) else {
            let _ = Pool::new(&self.network, &old_nodes).map(|pool| self.pool = pool);
            return Err(EngineError::OutOfMemory);
        };
        (self.pool, self.network) = (pool, network);
        let (granted, wanted) = (self.threads(), nodes.len());
        self.shortfall =
            (granted < wanted).then(|| format!("Threads: the system grants only {granted} of {wanted}"));
        Ok(())
    }
}
