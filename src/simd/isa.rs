//! What each CPU level provides, and the blocks that its kernels work on.

use bytemuck::{Pod, Zeroable};

/// The number of values in a [`Block`].
pub const LANES: usize = 32;

/// [`Isa::clipped_squares`] gives each square less this, as products take signed values.
pub const SQUARE_OFFSET: i32 = 1 << 15;

/// One cache line of 16-bit values: the unit that every kernel works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

/// A [`Block`] whose values fit eight bits, in half the room.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct ByteBlock(pub [i8; LANES]);

/// An instruction set. All arithmetic wraps, so every level gives the same results.
pub trait Isa: Copy + Send + Sync + 'static {
    /// Partial sums of 32 bits, as many as suit the level's registers.
    type Sums: Pod;

    /// The most blocks that a kernel should hold at once. More would spill from the registers.
    const TILE: usize = 4;

    /// Runs `body`, which must be `#[inline(always)]`, compiled for this level.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    /// Runs `body` in place or, on a level whose compiler spills registers in large functions, in one of its own.
    #[inline(always)]
    fn apart<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    fn add(self, a: Block, b: Block) -> Block;

    fn sub(self, a: Block, b: Block) -> Block;

    fn widen(self, bytes: &ByteBlock) -> Block;

    /// `clamp(value, 0, ceiling)²` less [`SQUARE_OFFSET`] for each lane. `ceiling` is at most 255.
    fn clipped_squares(self, values: Block, ceiling: i16) -> Block;

    /// Adds the product of each lane to one of the sums.
    fn add_products(self, sums: Self::Sums, a: Block, b: Block) -> Self::Sums;

    /// The total of each of four sets of sums.
    #[inline(always)]
    fn totals(self, sets: [Self::Sums; 4]) -> [i32; 4] {
        let total = |sums: &[i32]| sums.iter().fold(0i32, |total, &sum| total.wrapping_add(sum));
        std::array::from_fn(|set| total(bytemuck::cast_slice(&sets[set..=set])))
    }

    /// A step of a dense layer: adds to each of 16 sums the dot product of four inputs, all below 128, with its weights.
    #[cfg(any(test, feature = "internals"))]
    #[inline(always)]
    fn add_dot_products(self, mut sums: [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) -> [i32; 16] {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            for (&input, &weight) in inputs.iter().zip(weights) {
                *sum = sum.wrapping_add(i32::from(input) * i32::from(weight));
            }
        }
        sums
    }

    /// A bit for each value that is not zero.
    #[inline(always)]
    fn nonzero_lanes(self, [a, b, c, d]: [u64; 4]) -> u32 {
        u32::from(a != 0) | u32::from(b != 0) << 1 | u32::from(c != 0) << 2 | u32::from(d != 0) << 3
    }

    /// The largest of the values less `base`, or zero if there are none.
    #[inline(always)]
    fn max_difference(self, groups: &[[u32; 16]], base: u32) -> u32 {
        groups.as_flattened().iter().fold(0, |largest, value| value.wrapping_sub(base).max(largest))
    }
}
