//! Kernels in plain Rust, which the compiler vectorises for the baseline CPU.

use super::isa::{Block, ByteBlock, Isa, LANES};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Portable {
    pub(super) const NAME: &str = "portable";
}

impl Isa for Portable {
    type Sums = [i32; LANES / 2];

    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|lane| a.0[lane].wrapping_add(b.0[lane])))
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|lane| a.0[lane].wrapping_sub(b.0[lane])))
    }

    #[inline(always)]
    fn widen(self, bytes: &ByteBlock) -> Block {
        Block(std::array::from_fn(|lane| bytes.0[lane].into()))
    }

    #[inline(always)]
    fn add_squared_products(
        self,
        sums: Self::Sums,
        values: Block,
        weights: Block,
        ceiling: i16,
    ) -> Self::Sums {
        let product = |lane: usize| {
            let clipped = values.0[lane].clamp(0, ceiling);
            i32::from(clipped.wrapping_mul(weights.0[lane])) * i32::from(clipped)
        };
        std::array::from_fn(|pair| sums[pair].wrapping_add(product(2 * pair) + product(2 * pair + 1)))
    }
}
