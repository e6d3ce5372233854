//! CPU levels and their kernels, chosen at run time.
//!
//! Each level is a zero-sized token that only detection makes, so holding one proves that its
//! instructions exist. Hot code is generic over the token and runs inside [`Isa::enter`].
//! Whatever is not inlined into that call is compiled for the baseline CPU, without warning:
//! this is why hot functions across the engine are `#[inline(always)]`.
#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

/// The number of values in a [`Block`].
pub const LANES: usize = 32;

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
    /// Partial sums of [`Isa::add_squared_products`].
    type Sums: Pod;

    /// Runs `body`, which must be `#[inline(always)]`, compiled for this level.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    fn add(self, a: Block, b: Block) -> Block;

    fn sub(self, a: Block, b: Block) -> Block;

    fn widen(self, bytes: &ByteBlock) -> Block;

    /// Adds `clamp(value, 0, ceiling)² × weight` for each lane. `ceiling × weight` must fit 16 bits.
    fn add_squared_products(
        self,
        sums: Self::Sums,
        values: Block,
        weights: Block,
        ceiling: i16,
    ) -> Self::Sums;

    #[inline(always)]
    fn total(self, sums: [Self::Sums; 2]) -> i32 {
        bytemuck::cast_slice::<_, i32>(&sums).iter().fold(0, |total, &sum| total.wrapping_add(sum))
    }
}

/// A level that this CPU has.
#[derive(Clone, Copy, Debug)]
pub enum CpuLevel {
    Portable(portable::Portable),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(wasm::Simd128),
}

impl CpuLevel {
    /// Every level that this CPU has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Self::Portable(portable::Portable)),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Self::Simd128(wasm::Simd128)),
        ]
        .into_iter()
        .flatten()
    }

    pub fn best() -> Self {
        static BEST: Lazy<CpuLevel> =
            Lazy::new(|| CpuLevel::available().last().unwrap_or(CpuLevel::Portable(portable::Portable)));
        *BEST
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "AVX-512 VNNI",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "NEON",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(_) => "WebAssembly SIMD",
        }
    }
}

/// Evaluates an expression that is generic over [`Isa`] with the token of a [`CpuLevel`], which must be in scope.
#[cfg_attr(feature = "internals", macro_export)]
macro_rules! with_isa {
    ($level:expr, |$isa:ident| $body:expr) => {
        match $level {
            CpuLevel::Portable($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            CpuLevel::Avx2($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            CpuLevel::Avx512($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            CpuLevel::Neon($isa) => $body,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            CpuLevel::Simd128($isa) => $body,
        }
    };
}
pub(crate) use with_isa;

/// Asks the CPU to bring what is at an address into its cache. No address is wrong.
#[inline(always)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither reads nor writes.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: `prfm` is part of AArch64, and a prefetch neither reads nor writes.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn every_level_matches_plain_arithmetic() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for spread in [300, i16::MAX].repeat(100) {
            let values = Block(std::array::from_fn(|_| rng.random_range(-spread..=spread)));
            let other = Block(std::array::from_fn(|_| rng.random()));
            let weights = Block(std::array::from_fn(|_| rng.random_range(-128..=128)));
            let bytes = ByteBlock(std::array::from_fn(|_| rng.random()));
            let product =
                |lane: usize| i32::from(values.0[lane].clamp(0, 255)).pow(2) * i32::from(weights.0[lane]);
            let expected = (
                Block(std::array::from_fn(|lane| values.0[lane].wrapping_add(other.0[lane]))),
                Block(std::array::from_fn(|lane| values.0[lane].wrapping_sub(other.0[lane]))),
                Block(bytes.0.map(i16::from)),
                (0..LANES).map(product).sum::<i32>(),
            );
            for level in CpuLevel::available() {
                let found = with_isa!(level, |isa| (
                    isa.add(values, other),
                    isa.sub(values, other),
                    isa.widen(&bytes),
                    isa.total([
                        isa.add_squared_products(Zeroable::zeroed(), values, weights, 255),
                        Zeroable::zeroed()
                    ]),
                ));
                assert_eq!(found, expected, "{}", level.name());
            }
        }
    }
}
