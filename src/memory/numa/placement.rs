//! Which node each thread goes to. It is a pure function of the topology and the number of threads.

use std::{collections::HashSet, sync::Arc};

use super::Node;

/// A logical processor. Several may share a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Processor {
    pub node: u32,
    /// Windows has groups of up to 64, and binds a thread within one. So each counts as a node of its own.
    pub group: u16,
    /// These two are numbered within the group.
    pub core: u32,
    pub id: usize,
}

/// What of a machine this process may use.
#[derive(Clone, Default)]
pub struct Topology {
    pub processors: Vec<Processor>,
    /// How many processors' worth of time it gets, if that is limited.
    pub quota: Option<usize>,
}

impl Topology {
    /// A node for each thread. Each gets a share by its number of processors.
    pub fn place(mut self, threads: usize) -> Vec<Node> {
        self.processors.sort();
        let nodes = self.processors.chunk_by(|a, b| (a.node, a.group) == (b.node, b.group));
        let mut nodes: Vec<(Arc<[Processor]>, usize)> = nodes.map(|node| (node.into(), 0)).collect();
        let cores: Vec<_> = nodes.iter().map(|(node, _)| count_cores(node)).collect();
        if !is_worth_binding(&cores, threads.min(self.quota.unwrap_or(threads))) {
            return vec![Node::ANY; threads];
        }
        let next = |_| {
            // The Sainte-Laguë method, as for seats in a parliament.
            let load = |(node, taken): &(Arc<[_]>, usize)| (2 * taken + 1) as f64 / node.len() as f64;
            let (node, taken) = nodes.iter_mut().min_by(|a, b| load(a).total_cmp(&load(b)))?;
            *taken += 1;
            Some(node.clone())
        };
        (0..threads).map(next).map(Node).collect()
    }
}

/// Two threads on one core are slower than two with far memory, so cores decide what fits.
fn count_cores(node: &[Processor]) -> usize {
    node.iter().map(|processor| processor.core).collect::<HashSet<_>>().len()
}

fn is_worth_binding(cores_by_node: &[usize], threads: usize) -> bool {
    let fits_one_node = cores_by_node.iter().any(|&cores| threads <= cores);
    // Engines that share a machine would all put their odd threads on its first nodes.
    let are_few = threads < 2 * cores_by_node.len() && 2 * threads <= cores_by_node.iter().sum();
    cores_by_node.len() > 1 && !fits_one_node && !are_few
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// Each node with its number and its cores, of two processors each. Linux numbers all the second ones last.
    fn machine(nodes: &[(u32, u32)]) -> Topology {
        let cores = (0..).zip(nodes.iter().flat_map(|&(node, cores)| vec![node; cores as usize]));
        let processors = cores.clone().chain(cores).enumerate();
        let processors = processors.map(|(id, (core, node))| Processor { node, group: 0, core, id });
        Topology { processors: processors.collect(), quota: None }
    }

    /// Each node that has threads bound to it, and how many.
    fn bound(topology: &Topology, threads: usize) -> Vec<(u32, usize)> {
        let (placed, mut counts) = (topology.clone().place(threads), BTreeMap::new());
        assert_eq!(placed.len(), threads);
        for processors in placed.iter().filter_map(|node| node.0.as_deref()) {
            let Processor { node, group, .. } = processors[0];
            let mut allowed = topology.processors.clone();
            allowed.retain(|processor| (processor.node, processor.group) == (node, group));
            allowed.sort();
            assert_eq!(processors, allowed);
            *counts.entry((node, group)).or_default() += 1;
        }
        counts.into_iter().map(|((node, _), count)| (node, count)).collect()
    }

    #[test]
    fn one_node_or_an_unknown_machine_binds_nothing() {
        for threads in [1, 2, 16, 17, 1024] {
            assert_eq!(bound(&machine(&[(0, 16)]), threads), []);
            assert_eq!(bound(&Topology::default(), threads), []);
        }
    }

    #[test]
    fn two_sockets_share_the_threads_that_do_not_fit_the_cores_of_one() {
        let sockets = machine(&[(0, 32), (1, 32)]);
        assert_eq!((bound(&sockets, 8), bound(&sockets, 32)), (vec![], vec![]));
        assert_eq!(bound(&sockets, 33), [(0, 17), (1, 16)]);
        assert_eq!(bound(&sockets, 128), [(0, 64), (1, 64)]);
        assert_eq!(bound(&sockets, 500), [(0, 250), (1, 250)]);
    }

    #[test]
    fn eight_nodes_with_holes_are_filled_by_their_size_but_not_by_a_few_threads() {
        let nodes = [(0, 4), (1, 4), (4, 2), (5, 4), (8, 4), (9, 1), (252, 4), (255, 4)];
        let holed = machine(&nodes);
        assert_eq!((bound(&holed, 5), bound(&holed, 13)), (vec![], vec![]));
        for threads_per_core in [1, 2] {
            let expected = nodes.map(|(node, cores)| (node, threads_per_core * cores as usize));
            assert_eq!(bound(&holed, threads_per_core * 27), expected);
        }
    }

    #[test]
    fn an_affinity_and_a_quota_are_respected() {
        let sockets = machine(&[(0, 32), (1, 32)]);
        let restricted = |ids: std::ops::Range<usize>| {
            let processors = sockets.processors.iter().filter(|processor| ids.contains(&processor.id));
            Topology { processors: processors.copied().collect(), quota: None }
        };
        assert_eq!(bound(&restricted(32..64), 100), []);
        assert_eq!(bound(&restricted(20..36), 12), []);
        assert_eq!(bound(&restricted(20..36), 16), [(0, 12), (1, 4)]);
        assert_eq!(bound(&Topology { quota: Some(8), ..sockets.clone() }, 100), []);
    }

    #[test]
    fn each_processor_group_of_one_node_gets_its_share() {
        let processor =
            |id: usize| Processor { node: 0, group: id as u16 / 64, core: id as u32 % 64 / 2, id: id % 64 };
        let windows = Topology { processors: (0..128).map(processor).collect(), quota: None };
        assert_eq!((bound(&windows, 32), bound(&windows, 64)), (vec![], vec![(0, 32), (0, 32)]));
    }
}
