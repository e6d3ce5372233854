//! Kernels in plain Rust, which the compiler vectorises for the baseline CPU.

use super::isa::{Block, ByteBlock, Isa, PAIR_CEILING, QuadWeights, Quads};

#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Portable {
    pub(super) const NAME: &str = "portable";
}

impl Isa for Portable {
    type Sums = [i32; 32];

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
    fn clipped_products(self, firsts: [Block; 2], seconds: [Block; 2]) -> Quads {
        let clip = |value: i16| value.clamp(0, PAIR_CEILING);
        let product = |block: usize, lane: usize| {
            (clip(firsts[block].0[lane]) * clip(seconds[block].0[lane]) + 64) >> 7
        };
        let eight = |turn: usize| std::array::from_fn(|lane| product(turn % 2, turn / 2 * 8 + lane) as u8);
        bytemuck::must_cast::<[[u8; 8]; 8], _>(std::array::from_fn(eight))
    }

    #[inline(always)]
    fn add_dot_products(self, sums: Self::Sums, inputs: [u8; 4], weights: &QuadWeights) -> Self::Sums {
        let product = |lane: usize| i32::from(inputs[lane % 4]) * i32::from(weights.0[lane / 4][lane % 4]);
        std::array::from_fn(|pair| sums[pair].wrapping_add(product(2 * pair) + product(2 * pair + 1)))
    }
}
