//! Kernels for WebAssembly's 128-bit SIMD. A module cannot ask what its host has, so the build chooses this level.

use std::arch::wasm32::*;

use bytemuck::must_cast as cast;

use super::isa::{Block, ByteBlock, Isa};

type Quarters = [v128; 4];

#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl Simd128 {
    pub(super) const NAME: &str = "WebAssembly SIMD";
}

impl Isa for Simd128 {
    type Sums = v128;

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
    fn clipped_squares(self, values: Block, ceiling: i16) -> Block {
        let square = |quarter| {
            let clipped = i16x8_min(i16x8_max(quarter, i16x8_splat(0)), i16x8_splat(ceiling));
            v128_xor(i16x8_mul(clipped, clipped), i16x8_splat(i16::MIN))
        };
        cast(cast::<_, Quarters>(values).map(square))
    }

    #[inline(always)]
    fn add_products(self, mut sums: v128, a: Block, b: Block) -> v128 {
        let (a, b): (Quarters, Quarters) = (cast(a), cast(b));
        for quarter in 0..4 {
            sums = i32x4_add(sums, i32x4_dot_i16x8(a[quarter], b[quarter]));
        }
        sums
    }
}
