//! Kernels for WebAssembly's 128-bit SIMD. A module cannot ask what its host has, so the build chooses this level.

use std::arch::wasm32::*;

use bytemuck::must_cast as cast;

use super::isa::{Block, ByteBlock, Isa, PAIR_CEILING, QuadWeights, Quads};

type Quarters = [v128; 4];

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl Simd128 {
    pub(super) const NAME: &str = "WebAssembly SIMD";
}

impl Isa for Simd128 {
    type Sums = [v128; 8];

    /// V8 loads a whole row before it adds any, which takes as many registers again.
    const TILE: usize = 1;

    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn apart<R>(self, body: impl FnOnce() -> R) -> R {
        self.enter(body)
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        let (a, b): (Quarters, Quarters) = (cast(a), cast(b));
        cast::<Quarters, _>(std::array::from_fn(|quarter| i16x8_add(a[quarter], b[quarter])))
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        let (a, b): (Quarters, Quarters) = (cast(a), cast(b));
        cast::<Quarters, _>(std::array::from_fn(|quarter| i16x8_sub(a[quarter], b[quarter])))
    }

    #[inline(always)]
    fn widen(self, bytes: &ByteBlock) -> Block {
        let bytes: &[[i8; 8]; 4] = bytemuck::must_cast_ref(bytes);
        // SAFETY: it reads the eight bytes of one quarter.
        let widened = |quarter: usize| unsafe { i16x8_load_extend_i8x8(bytes[quarter].as_ptr()) };
        cast::<Quarters, _>(std::array::from_fn(widened))
    }

    #[inline(always)]
    fn clipped_products(self, firsts: [Block; 2], seconds: [Block; 2]) -> Quads {
        let (a, b): ([Quarters; 2], [Quarters; 2]) = (cast(firsts), cast(seconds));
        let ceiling = i16x8_splat(PAIR_CEILING);
        // A product below zero is clipped as it is narrowed.
        let product = |block: usize, quarter: usize| {
            let first = i16x8_shl(i16x8_min(i16x8_max(a[block][quarter], i16x8_splat(0)), ceiling), 8);
            i16x8_q15mulr_sat(first, i16x8_min(b[block][quarter], ceiling))
        };
        cast::<Quarters, _>(std::array::from_fn(|quarter| {
            u8x16_narrow_i16x8(product(0, quarter), product(1, quarter))
        }))
    }

    #[inline(always)]
    fn nonzero_quads(self, quads: Quads) -> u16 {
        // Narrowing saturates, so nothing becomes zero.
        let [a, b, c, d]: Quarters = cast(quads);
        let bytes = i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
        i8x16_bitmask(i8x16_gt(bytes, i8x16_splat(0)))
    }

    #[inline(always)]
    fn add_dot_products(self, mut sums: Self::Sums, inputs: [u8; 4], weights: &QuadWeights) -> Self::Sums {
        let inputs = u16x8_extend_low_u8x16(u32x4_splat(cast(inputs)));
        for (sums, weights) in sums.iter_mut().zip(bytemuck::must_cast_ref::<_, [[i8; 8]; 8]>(weights)) {
            // SAFETY: it reads the eight bytes of two outputs.
            let weights = unsafe { i16x8_load_extend_i8x8(weights.as_ptr()) };
            *sums = i32x4_add(*sums, i32x4_dot_i16x8(inputs, weights));
        }
        sums
    }
}
