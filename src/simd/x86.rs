//! Kernels for AVX2 and for AVX-512 with VNNI. Both levels bring the BMI bit instructions with them.

use std::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::isa::{Block, ByteBlock, Floats, Isa, PAIR_CEILING, QuadWeights, Quads};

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
    type Sums = [__m256i; 2];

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
    fn clipped_products(self, firsts: [Block; 2], seconds: [Block; 2]) -> Quads {
        let (mut products, seconds): ([__m256i; 4], [__m256i; 4]) = (cast(firsts), cast(seconds));
        // SAFETY: the token proves AVX2.
        unsafe {
            let ceiling = _mm256_set1_epi16(PAIR_CEILING);
            for (a, b) in products.iter_mut().zip(seconds) {
                let clipped = _mm256_min_epi16(_mm256_max_epi16(*a, _mm256_setzero_si256()), ceiling);
                *a = _mm256_mulhrs_epi16(_mm256_slli_epi16::<8>(clipped), _mm256_min_epi16(b, ceiling));
            }
            // Packing clips the products below zero.
            cast([
                _mm256_packus_epi16(products[0], products[2]),
                _mm256_packus_epi16(products[1], products[3]),
            ])
        }
    }

    #[inline(always)]
    fn nonzero_quads(self, quads: Quads) -> u16 {
        let ([low, high], zero) = (cast(quads), cast([0; 8]));
        // SAFETY: the token proves AVX2.
        unsafe {
            let low = _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(low, zero)));
            (low | _mm256_movemask_ps(cast(_mm256_cmpgt_epi32(high, zero))) << 8) as u16
        }
    }

    #[inline(always)]
    fn add_dot_products(self, mut sums: Self::Sums, inputs: [u8; 4], weights: &QuadWeights) -> Self::Sums {
        for (sums, weights) in sums.iter_mut().zip(cast::<_, [__m256i; 2]>(*weights)) {
            // SAFETY: the token proves AVX2.
            *sums = unsafe {
                // With inputs below 128, these do not saturate.
                let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(cast(inputs)), weights);
                _mm256_add_epi32(*sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
            };
        }
        sums
    }

    #[inline(always)]
    fn totals(self, totals: [i32; 16], sums: Self::Sums) -> [i32; 16] {
        let [low, high] = cast(totals);
        // SAFETY: the token proves AVX2.
        cast(unsafe { [_mm256_add_epi32(low, sums[0]), _mm256_add_epi32(high, sums[1])] })
    }

    #[inline(always)]
    fn add_multiple(self, sums: Floats, factor: f32, values: &Floats) -> Floats {
        let (mut sums, values): ([__m256; 4], [__m256; 4]) = (cast(sums), cast(*values));
        for quarter in 0..4 {
            // SAFETY: the token proves AVX2.
            sums[quarter] = unsafe {
                _mm256_add_ps(sums[quarter], _mm256_mul_ps(_mm256_set1_ps(factor), values[quarter]))
            };
        }
        cast(sums)
    }

    #[inline(always)]
    fn total(self, values: Floats) -> f32 {
        let [a, b, c, d] = cast(values);
        // SAFETY: the token proves AVX2.
        unsafe {
            let [low, high] = cast(_mm256_add_ps(_mm256_add_ps(a, c), _mm256_add_ps(b, d)));
            let four = _mm_add_ps(low, high);
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        }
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

    const CHAINS: usize = 4;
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
    fn clipped_products(self, firsts: [Block; 2], seconds: [Block; 2]) -> Quads {
        let (mut products, seconds): ([__m512i; 2], [__m512i; 2]) = (cast(firsts), cast(seconds));
        // SAFETY: the token proves AVX-512 BW.
        unsafe {
            let ceiling = _mm512_set1_epi16(PAIR_CEILING);
            for (a, b) in products.iter_mut().zip(seconds) {
                let clipped = _mm512_min_epi16(_mm512_max_epi16(*a, _mm512_setzero_si512()), ceiling);
                *a = _mm512_mulhrs_epi16(_mm512_slli_epi16::<8>(clipped), _mm512_min_epi16(b, ceiling));
            }
            cast(_mm512_packus_epi16(products[0], products[1]))
        }
    }

    #[inline(always)]
    fn nonzero_quads(self, quads: Quads) -> u16 {
        // SAFETY: the token proves AVX-512 F.
        unsafe { _mm512_test_epi32_mask(cast(quads), cast(quads)) }
    }

    #[inline(always)]
    fn list_set_bits(self, mask: u16, first: u32, list: &mut [u32; 16]) {
        // SAFETY: the token proves AVX-512 F.
        *list = cast(unsafe {
            let places = cast([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
            let numbers = _mm512_add_epi32(places, _mm512_set1_epi32(first as i32));
            _mm512_mask_compress_epi32(numbers, mask, numbers)
        });
    }

    #[inline(always)]
    fn add_dot_products(self, sums: __m512i, inputs: [u8; 4], weights: &QuadWeights) -> __m512i {
        // SAFETY: the token proves AVX-512 VNNI.
        unsafe { _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(cast(inputs)), cast(*weights)) }
    }

    #[inline(always)]
    fn totals(self, totals: [i32; 16], sums: __m512i) -> [i32; 16] {
        // SAFETY: the token proves AVX-512 F.
        cast(unsafe { _mm512_add_epi32(cast(totals), sums) })
    }

    #[inline(always)]
    fn add_multiple(self, sums: Floats, factor: f32, values: &Floats) -> Floats {
        let (mut sums, values): ([__m512; 2], [__m512; 2]) = (cast(sums), cast(*values));
        for half in 0..2 {
            // SAFETY: the token proves AVX-512 F.
            sums[half] =
                unsafe { _mm512_add_ps(sums[half], _mm512_mul_ps(_mm512_set1_ps(factor), values[half])) };
        }
        cast(sums)
    }

    #[inline(always)]
    fn total(self, values: Floats) -> f32 {
        Avx2(()).total(values)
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
