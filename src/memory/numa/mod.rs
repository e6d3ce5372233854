//! Non-uniform memory access. On a large machine, each memory node is near some processors and far from the rest.

mod placement;
#[cfg_attr(all(feature = "numa", target_os = "linux"), path = "linux.rs")]
#[cfg_attr(all(feature = "numa", windows), path = "windows.rs")]
#[cfg_attr(not(all(feature = "numa", any(target_os = "linux", windows))), path = "absent.rs")]
mod system;

use std::sync::Arc;

pub use self::placement::{Processor, Topology};

/// Whether threads are bound to the memory nodes of a large machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum NumaPolicy {
    /// If they do not fit one node, they are spread over all, and bound to them.
    #[default]
    Auto,
    /// The system places them.
    None,
}

/// Where a thread runs: on these processors or, with none given, on any.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node(Option<Arc<[Processor]>>);

/// While it lasts, the thread that made it stays on a node.
pub struct Visit(Option<system::Affinity>);

impl NumaPolicy {
    /// A node for each thread.
    pub(crate) fn place(self, threads: usize) -> Vec<Node> {
        let topology = (self == Self::Auto && threads > 1).then(system::topology).flatten();
        topology.unwrap_or_default().place(threads)
    }
}

impl Node {
    pub const ANY: Self = Self(None);

    /// The system's number for it.
    pub fn number(&self) -> Option<u32> {
        Some(self.0.as_ref()?.first()?.node)
    }

    /// If the system refuses, the thread stays where it is, which costs only speed.
    #[must_use]
    pub fn visit(&self) -> Visit {
        Visit(self.0.as_deref().and_then(system::bind))
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        self.0.iter().for_each(system::restore);
    }
}
