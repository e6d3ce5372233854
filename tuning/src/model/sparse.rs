//! Sparse products, which are sums of the rows that a list of indices names: the inner loop of both the forward and the backward pass.

use std::marker::PhantomData;

use bytemuck::{cast_slice, pod_read_unaligned};
use ferz::internals::{Block, Isa, Lanes};

/// An address can scale an index by this size for free.
type Unit = u64;

/// Deltas, the gradients of an accumulator, are rounded to integers so small that this many add up within 16 bits.
pub const DELTAS_PER_SUM: usize = 16;

/// A row of 16-bit lanes or of 8-bit ones, as a [`RowIndex`] addresses it.
pub trait Indexed: Lanes {
    const UNITS: usize = size_of::<Self>() / size_of::<Unit>();
    /// So many rows hold every offset that a [`RowIndex`] can name.
    const REACH: usize = (1 << u16::BITS) / Self::UNITS + 1;
}

impl<R: Lanes> Indexed for R {}

/// The index of a row, kept as an offset that needs neither a shift nor a bounds check.
#[derive(Clone, Copy)]
pub struct RowIndex<R = Block>(u16, PhantomData<R>);

impl<R: Lanes> RowIndex<R> {
    #[inline(always)]
    pub fn new(index: usize) -> Self {
        debug_assert!(index < R::REACH - 1);
        Self((index * R::UNITS) as u16, PhantomData)
    }
}

/// The forward pass sums this many sides at once, as each addition to one sum must wait for the one before.
pub const BUNDLE: usize = 4;

/// The rows of consecutive sides, interleaved bundle by bundle.
pub struct Bundles<R> {
    indices: Vec<[RowIndex<R>; BUNDLE]>,
    lengths: Vec<u16>,
}

impl<R: Lanes> Bundles<R> {
    /// A side with fewer rows than another of its bundle is filled up with the row `filler`, and so is a missing one.
    pub fn new<'a, S>(sides: &[S], rows_of: impl Fn(&S) -> &'a [u16], filler: usize) -> Self {
        let longest = |bundle: &[S]| bundle.iter().map(|side| rows_of(side).len() as u16).fold(0, u16::max);
        let lengths: Vec<_> = sides.chunks(BUNDLE).map(longest).collect();
        let mut indices =
            vec![[RowIndex::new(filler); BUNDLE]; lengths.iter().copied().map(usize::from).sum()];
        let mut start = 0;
        for (bundle, &length) in sides.chunks(BUNDLE).zip(&lengths) {
            for (place, side) in (0..BUNDLE).zip(bundle) {
                for (indices, &row) in indices[start..].iter_mut().zip(rows_of(side)) {
                    indices[place] = RowIndex::new(row.into());
                }
            }
            start += usize::from(length);
        }
        Self { indices, lengths }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[[RowIndex<R>; BUNDLE]]> {
        let mut rest = &self.indices[..];
        self.lengths.iter().map_while(move |&length| rest.split_off(..length.into()))
    }
}

/// Makes room for `count` rows, then one of zeros, and the spare ones that [`sum_rows`] needs.
pub fn make_room<R: Lanes>(rows: &mut Vec<R>, count: usize) {
    rows.resize(count + R::REACH, R::zeroed());
    rows[count] = R::zeroed();
}

/// Adds to each of `N` sums the rows in its column of `indices`.
#[inline(always)]
pub fn sum_rows<R: Lanes, const N: usize>(
    isa: impl Isa,
    mut sums: [Block; N],
    rows: &[R],
    indices: &[[RowIndex<R>; N]],
) -> [Block; N] {
    let units: &[Unit] = cast_slice(&rows[..R::REACH]);
    for indices in indices {
        for (sum, &index) in sums.iter_mut().zip(indices) {
            *sum = isa.add(*sum, row(isa, units, index));
        }
    }
    sums
}

#[inline(always)]
fn row<R: Lanes>(isa: impl Isa, units: &[Unit], index: RowIndex<R>) -> Block {
    pod_read_unaligned::<R>(cast_slice(&units[index.0.into()..][..R::UNITS])).to_block(isa)
}
