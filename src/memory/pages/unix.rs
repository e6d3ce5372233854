//! Pages from an anonymous mapping.

use std::ptr::NonNull;

use memmap2::MmapMut;

use crate::memory::OutOfMemory;

pub const HUGE_PAGE: usize = 2 << 20;

pub struct Pages(MmapMut);

impl Pages {
    /// Whole huge pages, zeroed, and where they start.
    pub fn new(bytes: usize) -> Result<(Self, NonNull<u8>), OutOfMemory> {
        let bytes = bytes.checked_next_multiple_of(HUGE_PAGE).ok_or(OutOfMemory)?;
        let mut pages = Self(MmapMut::map_anon(bytes.saturating_add(HUGE_PAGE)).or(Err(OutOfMemory))?);
        let offset = pages.0.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        // It is only advice, so failure does no harm.
        #[cfg(target_os = "linux")]
        let _ = pages.0.advise_range(memmap2::Advice::HugePage, offset, bytes);
        let start = NonNull::from(&mut pages.0[offset..]).cast();
        Ok((pages, start))
    }
}
