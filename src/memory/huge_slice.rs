//! A slice on huge pages, where the system has them. Random reads of it miss the TLB far less often.

use std::{
    ops::{Deref, DerefMut},
    ptr::NonNull,
    slice,
    sync::Mutex,
    thread,
};

use bytemuck::Zeroable;

use super::{
    OutOfMemory, check_room,
    numa::Node,
    pages::{HUGE_PAGE, Pages},
};

/// The smallest page of any system.
const SMALL_PAGE: usize = 4 << 10;
/// Touching less than this is not worth a thread.
const BYTES_PER_THREAD: usize = 32 << 20;

pub struct HugeSlice<T> {
    start: NonNull<T>,
    len: usize,
    _pages: Pages,
}

// SAFETY: it owns its elements as a `Box<[T]>` does.
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

impl<T: Zeroable> HugeSlice<T> {
    /// On the calling thread's memory node. Every page is touched now, so that no search pays for it later.
    pub fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        Self::spread(len, &[Node::ANY])
    }

    /// Dealt out over the nodes of some threads, a huge page at a time. A page lies where it is first touched.
    pub fn spread(len: usize, threads: &[Node]) -> Result<Self, OutOfMemory> {
        const { assert!(align_of::<T>() <= SMALL_PAGE && !std::mem::needs_drop::<T>()) };
        let bytes = len.checked_mul(size_of::<T>()).ok_or(OutOfMemory)?;
        let (_pages, start) = Pages::new(bytes.max(1))?;
        // SAFETY: the pages have that many bytes, all zero, and are ours alone.
        touch(unsafe { slice::from_raw_parts_mut(start.as_ptr(), bytes) }, threads);
        Ok(Self { start: start.cast(), len, _pages })
    }
}

fn touch(bytes: &mut [u8], threads: &[Node]) {
    let helpers = threads.len().min(bytes.len().div_ceil(BYTES_PER_THREAD)).saturating_sub(1);
    let mut shares: Vec<_> = threads.iter().map(|node| (node, Vec::new())).collect();
    for (page, share) in bytes.chunks_mut(HUGE_PAGE).zip((0..threads.len()).cycle()) {
        shares[share].1.push(page);
    }
    let shares = Mutex::new(shares.into_iter().filter(|(_, pages)| !pages.is_empty()));
    let work = || {
        while let Some((node, pages)) = shares.lock().ok().and_then(|mut shares| shares.next()) {
            let _visit = node.visit();
            for byte in pages.into_iter().flat_map(|page| page.iter_mut().step_by(SMALL_PAGE)) {
                *std::hint::black_box(byte) = 0;
            }
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        for _ in (1..=helpers).take_while(|&started| check_room(0, started).is_ok()) {
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the pages hold `len` elements, which began as zeros, and `T` is `Zeroable`.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn memory_that_was_in_use_comes_back_zeroed() {
        for threads in [1, 3] {
            let mut slice =
                HugeSlice::<u64>::spread(BYTES_PER_THREAD / 4 + 3, &vec![Node::ANY; threads]).unwrap();
            assert!(slice.iter().all(|&element| element == 0));
            slice.fill(7);
        }
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        for len in [usize::MAX / 4, usize::MAX / 8, usize::MAX / 64] {
            assert!(HugeSlice::<u64>::zeroed(len).is_err());
        }
    }
}
