//! How weights and gradients become the integers that the passes work on.

use ferz::internals::ACTIVATION_SCALE;

/// The integer that stands for 1.0 in the accumulator.
pub const ONE: f32 = ACTIVATION_SCALE as f32;
/// Deltas, the gradients of an accumulator, are rounded to integers so small that this many add up within 16 bits.
pub const DELTAS_PER_SUM: usize = 16;

/// How the output weights are rounded, which is coarse: they have eight bits.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    /// Up for some positions and down for others, so that they are right on average. If they learnt while
    /// rounded to the nearest, they would gather at the halves and flip all together, and the loss would leap.
    Stochastic,
    /// To the nearest, as in the network file. They no longer learn, and the first layer adapts to them.
    Nearest,
}

/// Spreads any run of indices evenly over 16 bits.
#[inline(always)]
pub fn spread(index: i16) -> i16 {
    const GOLDEN_RATIO: i16 = 25_033;
    index.wrapping_mul(GOLDEN_RATIO)
}

/// Offsets spread evenly within a half of zero. Added before rounding, they make it right on average.
#[inline(always)]
pub fn dither(index: usize) -> f32 {
    f32::from(spread(index as i16)) * (0.99 / 65_536.0)
}
