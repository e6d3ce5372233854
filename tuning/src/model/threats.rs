//! A strip's rows for threats and pawn pairs, and a batch's index of those rows.
//!
//! They are several times the rows of the pieces, and many are rare or impossible. So a step moves only
//! those that its batch uses.

use bytemuck::Zeroable;
use ferz::internals::{Block, ByteBlock, Isa, THREAT_ROWS, prefetch};

use super::{
    optimiser::{Parameter, Step},
    row::Row,
    sparse::{self, BUNDLE, DELTAS_PER_SUM, Indexed, RowIndex},
};

/// In rows.
const PREFETCH_DISTANCE: usize = 8;

const _: () =
    assert!(THREAT_ROWS < ByteBlock::REACH - 1, "an index must reach every row, and the row of zeros");

/// The sides of a batch that have each threat.
pub struct ThreatIndex {
    /// Groups are filled up with the index that follows the last side's.
    sides_by_input: Vec<[u32; DELTAS_PER_SUM]>,
    side_ends: Vec<u32>,
}

impl ThreatIndex {
    /// A counting sort by input.
    pub fn new<'a>(sides: impl ExactSizeIterator<Item = &'a [u16]> + Clone) -> Self {
        let mut counts = vec![0usize; THREAT_ROWS];
        sides.clone().flatten().for_each(|&input| counts[usize::from(input)] += 1);
        let mut side_ends = vec![0];
        for (input, count) in counts.iter().enumerate() {
            side_ends.push(side_ends[input] + count.div_ceil(DELTAS_PER_SUM) as u32);
        }
        let mut sides_by_input = vec![[sides.len() as u32; DELTAS_PER_SUM]; side_ends[THREAT_ROWS] as usize];
        let mut next_free: Vec<_> = side_ends.iter().map(|end| end * DELTAS_PER_SUM as u32).collect();
        let slots = sides_by_input.as_flattened_mut();
        for (index, side) in (0..).zip(sides) {
            for &input in side {
                let slot = &mut next_free[usize::from(input)];
                slots[*slot as usize] = index;
                *slot += 1;
            }
        }
        Self { sides_by_input, side_ends }
    }

    /// The sum of the deltas of the sides that have an input, if any do. `deltas` has a zero after the last side's.
    #[inline(always)]
    pub fn sum_deltas(&self, isa: impl Isa, input: usize, deltas: &[Block]) -> Option<Row> {
        let groups = &self.sides_by_input[self.side_ends[input] as usize..self.side_ends[input + 1] as usize];
        let mut total = Row::ZERO;
        for group in groups {
            let mut sum = Block::zeroed();
            for &side in group {
                sum = isa.add(sum, deltas[side as usize]);
            }
            total += Row::from_lanes(&sum.0);
        }
        (!groups.is_empty()).then_some(total)
    }
}

pub struct ThreatWeights {
    parameters: Vec<Parameter>,
    rounded: Vec<ByteBlock>,
    /// The integer that stands for 1.0.
    one: f32,
}

impl ThreatWeights {
    pub fn new(parameters: Vec<Parameter>, one: f32) -> Self {
        let mut rounded = parameters.iter().map(|parameter| round(parameter, one)).collect();
        sparse::make_room(&mut rounded, THREAT_ROWS);
        Self { parameters, rounded, one }
    }

    pub fn zeroed(one: f32) -> Self {
        Self::new(vec![Parameter::zeroed(); THREAT_ROWS], one)
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn rounded(&self, input: usize) -> ByteBlock {
        self.rounded[input]
    }

    /// Adds the rows of a bundle's threats.
    #[inline(always)]
    pub fn add(
        &self,
        isa: impl Isa,
        sums: [Block; BUNDLE],
        threats: &[[RowIndex<ByteBlock>; BUNDLE]],
    ) -> [Block; BUNDLE] {
        sparse::sum_rows(isa, sums, &self.rounded, threats)
    }

    /// `delta_scale` is the gradient that a delta of 1 stands for.
    #[inline(always)]
    pub fn backward_and_update(
        &mut self,
        isa: impl Isa,
        index: &ThreatIndex,
        deltas: &[Block],
        delta_scale: Row,
        step: Step,
    ) {
        // The engine keeps these weights in eight bits.
        let limit = f32::from(i8::MAX) / self.one;
        for (input, (parameter, rounded)) in self.parameters.iter_mut().zip(&mut self.rounded).enumerate() {
            // The gaps between the rows in use hide from the CPU what comes next.
            let later = std::ptr::from_ref(parameter).wrapping_add(PREFETCH_DISTANCE).cast::<Block>();
            (0..size_of::<Parameter>() / size_of::<Block>())
                .for_each(|line| prefetch(later.wrapping_add(line)));
            if let Some(total) = index.sum_deltas(isa, input, deltas) {
                step.apply(parameter, total * delta_scale, limit);
                *rounded = round(parameter, self.one);
            }
        }
    }
}

#[inline(always)]
fn round(parameter: &Parameter, one: f32) -> ByteBlock {
    let (block, mut bytes) = ((parameter.weights * one).to_block(), ByteBlock::zeroed());
    for (byte, weight) in bytes.0.iter_mut().zip(block.0) {
        *byte = weight as i8;
    }
    bytes
}
