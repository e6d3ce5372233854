//! Kernels for ARM's NEON.

use std::arch::aarch64::*;

use bytemuck::must_cast as cast;

use super::isa::{Block, ByteBlock, Isa};

type Quarters = [int16x8_t; 4];

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Isa for Neon {
    type Sums = [int32x4_t; 4];

    /// The AArch64 targets of desktop systems already enable NEON.
    #[inline(never)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        let (a, b): (Quarters, Quarters) = (cast(a), cast(b));
        // SAFETY: the token proves NEON.
        cast::<Quarters, _>(std::array::from_fn(|quarter| unsafe { vaddq_s16(a[quarter], b[quarter]) }))
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        let (a, b): (Quarters, Quarters) = (cast(a), cast(b));
        // SAFETY: the token proves NEON.
        cast::<Quarters, _>(std::array::from_fn(|quarter| unsafe { vsubq_s16(a[quarter], b[quarter]) }))
    }

    #[inline(always)]
    fn widen(self, bytes: &ByteBlock) -> Block {
        let bytes: [int8x8_t; 4] = cast(*bytes);
        // SAFETY: the token proves NEON.
        cast::<Quarters, _>(std::array::from_fn(|quarter| unsafe { vmovl_s8(bytes[quarter]) }))
    }

    #[inline(always)]
    fn add_squared_products(
        self,
        sums: Self::Sums,
        values: Block,
        weights: Block,
        ceiling: i16,
    ) -> Self::Sums {
        let (values, weights): (Quarters, Quarters) = (cast(values), cast(weights));
        std::array::from_fn(|quarter| {
            // SAFETY: the token proves NEON.
            unsafe {
                let clipped = vminq_s16(vmaxq_s16(values[quarter], vdupq_n_s16(0)), vdupq_n_s16(ceiling));
                let weighted = vmulq_s16(clipped, weights[quarter]);
                let low = vmlal_s16(sums[quarter], vget_low_s16(weighted), vget_low_s16(clipped));
                vmlal_high_s16(low, weighted, clipped)
            }
        })
    }
}
