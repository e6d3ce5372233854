//! Kernels for AVX2 and for AVX-512 with VNNI. Both levels bring the BMI bit instructions with them.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::isa::{Block, ByteBlock, Isa};

/// Declares a level from one list of features, so that what is detected is what is enabled.
macro_rules! level {
    ($token:ident: $($feature:tt),+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct $token(());

        impl $token {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }

            $(#[target_feature(enable = $feature)])+
            #[inline(never)]
            fn call<R>(body: impl FnOnce() -> R) -> R {
                body()
            }
        }
    };
}

level!(Avx2: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt");
level!(Avx512: "avx2", "fma", "bmi1", "bmi2", "lzcnt", "popcnt", "avx512f", "avx512bw", "avx512vl", "avx512dq", "avx512vnni");

impl Isa for Avx2 {
    type Sums = __m256i;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: the token proves that the features were detected.
        unsafe { Self::call(body) }
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        let (a, b): ([__m256i; 2], [__m256i; 2]) = (cast(a), cast(b));
        // SAFETY: the token proves AVX2.
        cast(unsafe { [_mm256_add_epi16(a[0], b[0]), _mm256_add_epi16(a[1], b[1])] })
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        let (a, b): ([__m256i; 2], [__m256i; 2]) = (cast(a), cast(b));
        // SAFETY: the token proves AVX2.
        cast(unsafe { [_mm256_sub_epi16(a[0], b[0]), _mm256_sub_epi16(a[1], b[1])] })
    }

    #[inline(always)]
    fn widen(self, bytes: &ByteBlock) -> Block {
        let halves: [__m128i; 2] = cast(*bytes);
        // SAFETY: the token proves AVX2.
        cast(unsafe { [_mm256_cvtepi8_epi16(halves[0]), _mm256_cvtepi8_epi16(halves[1])] })
    }

    #[inline(always)]
    fn clipped_squares(self, values: Block, ceiling: i16) -> Block {
        let mut halves: [__m256i; 2] = cast(values);
        for half in &mut halves {
            // SAFETY: the token proves AVX2.
            *half = unsafe {
                let positive = _mm256_max_epi16(*half, _mm256_setzero_si256());
                let clipped = _mm256_min_epi16(positive, _mm256_set1_epi16(ceiling));
                _mm256_xor_si256(_mm256_mullo_epi16(clipped, clipped), _mm256_set1_epi16(i16::MIN))
            };
        }
        cast(halves)
    }

    #[inline(always)]
    fn add_products(self, sums: __m256i, a: Block, b: Block) -> __m256i {
        let (a, b): ([__m256i; 2], [__m256i; 2]) = (cast(a), cast(b));
        // SAFETY: the token proves AVX2.
        unsafe {
            let products = _mm256_add_epi32(_mm256_madd_epi16(a[0], b[0]), _mm256_madd_epi16(a[1], b[1]));
            _mm256_add_epi32(sums, products)
        }
    }

    #[inline(always)]
    fn totals(self, [a, b, c, d]: [__m256i; 4]) -> [i32; 4] {
        // SAFETY: the token proves AVX2.
        unsafe {
            let [low, high] = cast(_mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d)));
            cast(_mm_add_epi32(low, high))
        }
    }

    #[cfg(any(test, feature = "internals"))]
    #[inline(always)]
    fn add_dot_products(self, sums: [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) -> [i32; 16] {
        let (mut sums, weights): ([__m256i; 2], [__m256i; 2]) = (cast(sums), cast(*weights));
        for half in 0..2 {
            // SAFETY: the token proves AVX2.
            sums[half] = unsafe {
                // With inputs below 128, these do not saturate.
                let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(cast(inputs)), weights[half]);
                _mm256_add_epi32(sums[half], _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
            };
        }
        cast(sums)
    }

    #[inline(always)]
    fn nonzero_lanes(self, values: [u64; 4]) -> u32 {
        // SAFETY: the token proves AVX2.
        0b1111
            ^ unsafe { _mm256_movemask_pd(cast(_mm256_cmpeq_epi64(cast(values), _mm256_setzero_si256()))) }
                as u32
    }

    #[inline(always)]
    fn max_difference(self, groups: &[[u32; 16]], base: u32) -> u32 {
        let (mut largest, base): (__m256i, _) = (cast([0; 8]), cast([base; 8]));
        for &group in groups {
            for half in cast::<_, [__m256i; 2]>(group) {
                // SAFETY: the token proves AVX2.
                largest = unsafe { _mm256_max_epu32(largest, _mm256_sub_epi32(half, base)) };
            }
        }
        cast::<_, [u32; 8]>(largest).into_iter().fold(0, u32::max)
    }
}

impl Isa for Avx512 {
    type Sums = __m512i;

    const TILE: usize = 24;

    #[inline(always)]
    fn enter<R>(self, body: impl FnOnce() -> R) -> R {
        // SAFETY: the token proves that the features were detected.
        unsafe { Self::call(body) }
    }

    #[inline(always)]
    fn add(self, a: Block, b: Block) -> Block {
        // SAFETY: the token proves AVX-512 BW.
        cast(unsafe { _mm512_add_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn sub(self, a: Block, b: Block) -> Block {
        // SAFETY: the token proves AVX-512 BW.
        cast(unsafe { _mm512_sub_epi16(cast(a), cast(b)) })
    }

    #[inline(always)]
    fn widen(self, bytes: &ByteBlock) -> Block {
        // SAFETY: the token proves AVX-512 BW.
        cast(unsafe { _mm512_cvtepi8_epi16(cast(*bytes)) })
    }

    #[inline(always)]
    fn clipped_squares(self, values: Block, ceiling: i16) -> Block {
        // SAFETY: the token proves AVX-512 BW.
        cast(unsafe {
            let positive = _mm512_max_epi16(cast(values), _mm512_setzero_si512());
            let clipped = _mm512_min_epi16(positive, _mm512_set1_epi16(ceiling));
            _mm512_xor_si512(_mm512_mullo_epi16(clipped, clipped), _mm512_set1_epi16(i16::MIN))
        })
    }

    #[inline(always)]
    fn add_products(self, sums: __m512i, a: Block, b: Block) -> __m512i {
        // SAFETY: the token proves AVX-512 VNNI.
        unsafe { _mm512_dpwssd_epi32(sums, cast(a), cast(b)) }
    }

    /// Each round of interleaving halves the sets, and the lanes that each has.
    #[inline(always)]
    fn totals(self, [a, b, c, d]: [__m512i; 4]) -> [i32; 4] {
        // SAFETY: the token proves AVX-512 F.
        unsafe {
            let ab = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let cd = _mm512_add_epi32(_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let [low, high] =
                cast(_mm512_add_epi32(_mm512_unpacklo_epi64(ab, cd), _mm512_unpackhi_epi64(ab, cd)));
            let [low, high] = cast(_mm256_add_epi32(low, high));
            cast(_mm_add_epi32(low, high))
        }
    }

    #[cfg(any(test, feature = "internals"))]
    #[inline(always)]
    fn add_dot_products(self, sums: [i32; 16], inputs: [u8; 4], weights: &[[i8; 4]; 16]) -> [i32; 16] {
        // SAFETY: the token proves AVX-512 VNNI.
        cast(unsafe { _mm512_dpbusd_epi32(cast(sums), _mm512_set1_epi32(cast(inputs)), cast(*weights)) })
    }

    #[inline(always)]
    fn nonzero_lanes(self, values: [u64; 4]) -> u32 {
        // SAFETY: the token proves AVX-512 VL.
        unsafe { _mm256_test_epi64_mask(cast(values), cast(values)) }.into()
    }

    #[inline(always)]
    fn max_difference(self, groups: &[[u32; 16]], base: u32) -> u32 {
        Avx2(()).max_difference(groups, base)
    }
}
