use std::ops::{Add, AddAssign, Mul};

use bytemuck::{Pod, Zeroable};
use ferz::internals::{Block, LANES};

/// A float for each lane of a [`Block`]. The compiler vectorises these loops for the CPU level in use,
/// and never reorders their arithmetic, so every level gives the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn from_lanes<T: Copy + Into<f32>>(values: &[T; LANES]) -> Self {
        let mut row = Self::ZERO;
        for (lane, &value) in row.0.iter_mut().zip(values) {
            *lane = value.into();
        }
        row
    }

    #[inline(always)]
    pub fn map(self, function: impl Fn(f32) -> f32) -> Self {
        self.zip(self, |value, _| function(value))
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = function(self.0[lane], other.0[lane]);
        }
        self
    }

    /// Each comparison is one instruction, unlike `f32::max` with its care for NaN.
    #[inline(always)]
    pub fn clamp(self, low: f32, high: f32) -> Self {
        self.map(|value| if value > low { value } else { low })
            .map(|value| if value < high { value } else { high })
    }

    /// The nearest integers, which must fit 16 bits.
    #[inline(always)]
    pub fn to_block(self) -> Block {
        // Adding this leaves the integer in the low bits. A cast would saturate, which does not vectorise.
        const SHIFTER: f32 = (3 << 22) as f32;
        let mut block = Block::zeroed();
        for (integer, value) in block.0.iter_mut().zip(&self.0) {
            *integer = (value + SHIFTER).to_bits() as i16;
        }
        block
    }
}

impl Add for Row {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl AddAssign for Row {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, |a, b| a * b)
    }
}

impl Mul<f32> for Row {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self.map(|value| value * factor)
    }
}
