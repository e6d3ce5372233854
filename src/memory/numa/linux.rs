//! The nodes of Linux, from sysfs.

use std::{fs, thread};

pub use rustix::thread::CpuSet as Affinity;
use rustix::thread::{sched_getaffinity, sched_setaffinity};

use super::{Processor, Topology};

/// The calling thread's affinity has in it what `taskset`, `numactl` and a container's cpuset allow.
pub fn topology() -> Option<Topology> {
    let allowed = sched_getaffinity(None).ok()?;
    let processors = (0..Affinity::MAX_CPU).filter(|&id| allowed.is_set(id)).map(processor);
    let quota = thread::available_parallelism().ok().map(usize::from);
    Some(Topology { processors: processors.collect::<Option<_>>()?, quota })
}

fn processor(id: usize) -> Option<Processor> {
    let folder = format!("/sys/devices/system/cpu/cpu{id}");
    let mut names = fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.file_name());
    let node = names.find_map(|name| name.to_str()?.strip_prefix("node")?.parse().ok())?;
    // The first processor of a core stands for it.
    let siblings = fs::read_to_string(format!("{folder}/topology/thread_siblings_list")).ok()?;
    let core = siblings.split([',', '-', '\n']).next()?.parse().ok()?;
    Some(Processor { node, group: 0, core, id })
}

/// Returns the affinity that the calling thread had.
pub fn bind(processors: &[Processor]) -> Option<Affinity> {
    let (before, mut wanted) = (sched_getaffinity(None).ok()?, Affinity::new());
    processors.iter().for_each(|processor| wanted.set(processor.id));
    sched_setaffinity(None, &wanted).ok().map(|()| before)
}

pub fn restore(affinity: &Affinity) {
    let _ = sched_setaffinity(None, affinity);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::numa::Node;

    #[test]
    fn a_visit_binds_a_thread_and_then_frees_it() {
        let affinity = || sched_getaffinity(None).unwrap();
        let before = affinity();
        let id = (0..Affinity::MAX_CPU).rfind(|&id| before.is_set(id)).unwrap();
        let visit = Node(Some([Processor { node: 0, group: 0, core: 0, id }].into())).visit();
        assert!(affinity().count() == 1 && affinity().is_set(id));
        drop(visit);
        assert_eq!(affinity(), before);
    }
}
