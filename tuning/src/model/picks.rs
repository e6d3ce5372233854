//! Sums of rows picked by index: the inner loop of both the forward and the backward pass.

use bytemuck::{Zeroable, cast_slice, pod_read_unaligned};
use ferz::internals::{Block, Isa};

/// An address can scale an index by this size for free.
type Unit = u64;
const UNITS_PER_ROW: usize = size_of::<Block>() / size_of::<Unit>();
/// So many rows hold every place that a [`Pick`] can name.
const REACH: usize = (1 << u16::BITS) / UNITS_PER_ROW + 1;

/// The index of a row, kept as an offset that needs neither a shift nor a bounds check.
#[derive(Clone, Copy, Default)]
pub struct Pick(u16);

impl Pick {
    #[inline(always)]
    pub fn new(index: usize) -> Self {
        debug_assert!(index < REACH - 1);
        Self((index * UNITS_PER_ROW) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0) / UNITS_PER_ROW
    }
}

/// Zeroed rows, with the spare ones after them that [`add`] needs.
pub fn with_room(count: usize) -> Vec<Block> {
    vec![Block::zeroed(); count + REACH]
}

#[inline(always)]
pub fn add(isa: impl Isa, mut sum: Block, rows: &[Block], picks: &[Pick]) -> Block {
    let units: &[Unit] = cast_slice(&rows[..REACH]);
    let row = |pick: Pick| pod_read_unaligned(cast_slice(&units[pick.0.into()..][..UNITS_PER_ROW]));
    let (fours, rest) = picks.as_chunks();
    for &[a, b, c, d] in fours {
        sum = isa.add(sum, isa.add(isa.add(row(a), row(b)), isa.add(row(c), row(d))));
    }
    for &pick in rest {
        sum = isa.add(sum, row(pick));
    }
    sum
}
