//! WebAssembly has no pages to ask for but the heap's.

use std::ptr::NonNull;

use crate::memory::OutOfMemory;

/// It has no huge ones, and aligning to one would only waste memory.
pub const HUGE_PAGE: usize = 4 << 10;

pub struct Pages(Vec<u8>);

impl Pages {
    /// Zeroed memory, and where it starts.
    pub fn new(bytes: usize) -> Result<(Self, NonNull<u8>), OutOfMemory> {
        let room = bytemuck::try_zeroed_vec(bytes.saturating_add(HUGE_PAGE));
        let mut pages = Self(room.or(Err(OutOfMemory))?);
        let offset = pages.0.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let start = NonNull::from(&mut pages.0[offset..]).cast();
        Ok((pages, start))
    }
}
