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
    fn clipped_squares(self, values: Block, ceiling: i16) -> Block {
        Block(std::array::from_fn(|lane| values.0[lane].clamp(0, ceiling).wrapping_pow(2) ^ i16::MIN))
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Sums, a: Block, b: Block) -> Self::Sums {
        let product = |lane: usize| i32::from(a.0[lane]) * i32::from(b.0[lane]);
        std::array::from_fn(|pair| {
            sums[pair].wrapping_add(product(2 * pair).wrapping_add(product(2 * pair + 1)))
        })
    }
}
