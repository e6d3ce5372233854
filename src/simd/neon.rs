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
    type Sums = int32x4_t;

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
    fn clipped_squares(self, values: Block, ceiling: i16) -> Block {
        // SAFETY: the token proves NEON.
        let square = |quarter| unsafe {
            let clipped = vminq_s16(vmaxq_s16(quarter, vdupq_n_s16(0)), vdupq_n_s16(ceiling));
            vmlaq_s16(vdupq_n_s16(i16::MIN), clipped, clipped)
        };
        cast(cast::<_, Quarters>(values).map(square))
    }

    #[inline(always)]
    fn add_products(self, mut sums: int32x4_t, a: Block, b: Block) -> int32x4_t {
        for (a, b) in cast::<_, Quarters>(a).into_iter().zip(cast::<_, Quarters>(b)) {
            // SAFETY: the token proves NEON.
            sums = unsafe { vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b) };
        }
        sums
    }
}
