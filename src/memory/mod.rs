//! Memory in bulk: huge pages, the nodes that they lie on, mapped files, and whether the system has room for more.
#![allow(unsafe_code)]

mod huge_slice;
pub mod numa;
#[cfg_attr(unix, path = "pages/unix.rs")]
#[cfg_attr(windows, path = "pages/windows.rs")]
#[cfg_attr(target_arch = "wasm32", path = "pages/wasm.rs")]
mod pages;

pub use self::huge_slice::HugeSlice;

/// The system refused the memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not enough memory")]
pub struct OutOfMemory;

/// Whether the system would grant this many bytes and the needs of this many more threads, with a margin left.
#[cfg(not(target_arch = "wasm32"))]
pub fn check_room(bytes: usize, threads: usize) -> Result<(), OutOfMemory> {
    /// A small allocation that fails aborts the process, so large ones must leave this much.
    const MARGIN: usize = 16 << 20;
    /// A thread's stack, and the most that it allocates.
    const BYTES_PER_THREAD: usize = 3 << 20;
    let total = bytes.saturating_add(threads.saturating_mul(BYTES_PER_THREAD)).saturating_add(MARGIN);
    memmap2::MmapMut::map_anon(total).map(drop).or(Err(OutOfMemory))
}

/// WebAssembly has no threads, and never gives memory back, so only the allocation itself may ask for it.
#[cfg(target_arch = "wasm32")]
pub fn check_room(_bytes: usize, threads: usize) -> Result<(), OutOfMemory> {
    if threads == 0 { Ok(()) } else { Err(OutOfMemory) }
}

/// By default glibc sets 64 MiB aside for each thread's heap, which would use up the room behind our back.
/// A search allocates too seldom to gain from that.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and only limits the heaps that are made later.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Maps a file that is read at random places.
#[cfg(feature = "syzygy")]
pub fn map(file: &std::fs::File) -> std::io::Result<memmap2::Mmap> {
    // SAFETY: the file must not change while it is mapped, which the manual asks of the user.
    let map = unsafe { memmap2::Mmap::map(file) }?;
    // Reading ahead would only crowd the cache. It is advice, so failure does no harm.
    #[cfg(unix)]
    let _ = map.advise(memmap2::Advice::Random);
    Ok(map)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_no_room_for_an_impossible_size() {
        assert!(check_room(usize::MAX, 0).is_err() && check_room(0, usize::MAX).is_err());
    }
}
