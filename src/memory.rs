//! Memory in bulk: zeroed allocations on huge pages, mapped files, and whether the system has room for more.
#![allow(unsafe_code)]

use std::{
    alloc::{self, Layout},
    mem::MaybeUninit,
    ops::{Deref, DerefMut},
    ptr::NonNull,
    slice,
    sync::Mutex,
    thread,
};

use bytemuck::Zeroable;

/// WebAssembly has none, and aligning to one would only waste memory.
const HUGE_PAGE: usize = if cfg!(target_arch = "wasm32") { 4 << 10 } else { 2 << 20 };
/// Threads take turns at zeroing pieces of this size.
const BYTES_PER_PIECE: usize = 32 << 20;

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

/// How many of the wanted threads there is room for. One that starts with no memory left aborts the process.
pub fn threads_that_fit(wanted: usize) -> usize {
    (1..=wanted).rev().find(|&threads| check_room(0, threads).is_ok()).unwrap_or(0)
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

/// A boxed slice aligned to a huge page. Random reads of it miss the TLB far less often.
pub struct HugeSlice<T> {
    start: NonNull<T>,
    len: usize,
    layout: Layout,
}

// SAFETY: it owns its elements as a `Box<[T]>` does.
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

impl<T: Zeroable> HugeSlice<T> {
    /// Every page is touched now, by up to `threads` threads, so that no search pays for it later.
    pub fn zeroed(len: usize, threads: usize) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= HUGE_PAGE && !std::mem::needs_drop::<T>()) };
        let bytes = len.checked_mul(size_of::<T>()).ok_or(OutOfMemory)?;
        let layout = Layout::from_size_align(bytes.max(1), HUGE_PAGE).map_err(|_| OutOfMemory)?;
        // SAFETY: the size is not zero.
        let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or(OutOfMemory)?;
        #[cfg(target_os = "linux")]
        // SAFETY: the range is ours and starts on a page. It is only advice, so failure does no harm.
        unsafe {
            libc::madvise(start.as_ptr().cast(), bytes, libc::MADV_HUGEPAGE);
        }
        let mut slice = Self { start: start.cast(), len, layout };
        slice.zero(threads);
        Ok(slice)
    }

    pub fn zero(&mut self, threads: usize) {
        // SAFETY: the bytes are ours alone, and zeroing them leaves valid elements as `T` is `Zeroable`.
        let bytes: &mut [MaybeUninit<u8>] =
            unsafe { slice::from_raw_parts_mut(self.start.as_ptr().cast(), self.layout.size()) };
        let helpers = threads_that_fit(threads.min(bytes.len().div_ceil(BYTES_PER_PIECE)).saturating_sub(1));
        let pieces = Mutex::new(bytes.chunks_mut(BYTES_PER_PIECE));
        let work = || {
            while let Some(piece) = pieces.lock().ok().and_then(|mut pieces| pieces.next()) {
                piece.fill(MaybeUninit::new(0));
            }
        };
        thread::scope(|scope| {
            for _ in 0..helpers {
                // If the system refuses a thread, the others do its share.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` allocated and initialised `len` elements.
        unsafe { slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
        unsafe { slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T> Drop for HugeSlice<T> {
    fn drop(&mut self) {
        // SAFETY: `zeroed` allocated it with this layout, and the elements need no drop.
        unsafe { alloc::dealloc(self.start.as_ptr().cast(), self.layout) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn several_threads_zero_every_element() {
        let mut slice = HugeSlice::<u64>::zeroed(BYTES_PER_PIECE / 4 + 3, 1).unwrap();
        slice.fill(7);
        slice.zero(3);
        assert!(slice.iter().all(|&element| element == 0));
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(HugeSlice::<u64>::zeroed(usize::MAX / 4, 1).is_err());
        assert!(HugeSlice::<u64>::zeroed(usize::MAX / 64, 1).is_err());
        assert!(check_room(usize::MAX, 0).is_err() && check_room(0, usize::MAX).is_err());
    }
}
