//! A strip's rows for threats and pawn pairs, and the lists of a batch that pick them.
//!
//! They are several times the rows of the pieces, and many are rare or impossible. So a step moves only
//! those that its batch uses.

use bytemuck::Zeroable;
use ferz::internals::{Block, ByteBlock, Isa, RELATIONS};

use super::{
    optimiser::{Parameter, Step},
    picks::{self, Lanes, Pick},
    rounding::{ONE, TERMS},
    row::Row,
};

/// The engine keeps these weights in eight bits.
const MAX_WEIGHT: f32 = i8::MAX as f32 / ONE;
/// A side's inputs come in groups of this many, which makes for fewer turns of the loop.
const GROUP: usize = 4;

const _: () = assert!(RELATIONS < ByteBlock::REACH - 1, "a pick must reach every row, and the row of zeros");

/// The relations of each side of a batch, and the other way round.
#[derive(Default)]
pub struct Lists {
    /// Groups are filled up with the row of zeros.
    inputs: Vec<[Pick<ByteBlock>; GROUP]>,
    input_ends: Vec<u32>,
    /// Groups are filled up with the index that follows the last side's.
    users: Vec<[u32; TERMS]>,
    user_ends: Vec<u32>,
}

impl Lists {
    /// The length of the loop over a side with this many relations.
    pub fn groups(relations: usize) -> usize {
        relations.div_ceil(GROUP)
    }

    pub fn new<'a>(sides: impl Iterator<Item = &'a [u16]> + Clone) -> Self {
        let (mut inputs, mut input_ends, mut counts) = (Vec::new(), vec![0], vec![0usize; RELATIONS]);
        inputs.reserve(sides.clone().map(|side| Self::groups(side.len())).sum());
        for side in sides.clone() {
            let first = inputs.len();
            inputs.resize(first + Self::groups(side.len()), [Pick::new(RELATIONS); GROUP]);
            for (pick, &input) in inputs[first..].as_flattened_mut().iter_mut().zip(side) {
                *pick = Pick::new(input.into());
                counts[usize::from(input)] += 1;
            }
            input_ends.push(inputs.len() as u32);
        }

        // A counting sort by input.
        let mut user_ends = vec![0];
        for (input, count) in counts.iter().enumerate() {
            user_ends.push(user_ends[input] + count.div_ceil(TERMS) as u32);
        }
        let mut users = vec![[input_ends.len() as u32 - 1; TERMS]; user_ends[RELATIONS] as usize];
        let mut next_free: Vec<_> = user_ends.iter().map(|end| end * TERMS as u32).collect();
        let slots = users.as_flattened_mut();
        for (index, side) in (0..).zip(sides) {
            for &input in side {
                let slot = &mut next_free[usize::from(input)];
                slots[*slot as usize] = index;
                *slot += 1;
            }
        }
        Self { inputs, input_ends, users, user_ends }
    }

    /// The sum of the terms of the sides that have an input, if any do. `terms` has a zero after the last side's.
    #[inline(always)]
    pub fn gather(&self, isa: impl Isa, input: usize, terms: &[Block]) -> Option<Row> {
        let groups = &self.users[self.user_ends[input] as usize..self.user_ends[input + 1] as usize];
        let mut total = Row::ZERO;
        for group in groups {
            let mut sum = Block::zeroed();
            for &side in group {
                sum = isa.add(sum, terms[side as usize]);
            }
            total += Row::from_lanes(&sum.0);
        }
        (!groups.is_empty()).then_some(total)
    }
}

pub struct Relations {
    parameters: Vec<Parameter>,
    rounded: Vec<ByteBlock>,
}

impl Relations {
    pub fn new(parameters: Vec<Parameter>) -> Self {
        let mut rounded = parameters.iter().map(round).collect();
        picks::make_room(&mut rounded, RELATIONS);
        Self { parameters, rounded }
    }

    pub fn zeroed() -> Self {
        Self::new(vec![Parameter::zeroed(); RELATIONS])
    }

    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    pub fn rounded(&self, input: usize) -> ByteBlock {
        self.rounded[input]
    }

    /// Adds the rows of a side's relations.
    #[inline(always)]
    pub fn add(&self, isa: impl Isa, sum: Block, lists: &Lists, side: usize) -> Block {
        let groups = &lists.inputs[lists.input_ends[side] as usize..lists.input_ends[side + 1] as usize];
        picks::add(isa, sum, &self.rounded, groups.as_flattened())
    }

    /// `term_value` is the slope that a term of 1 stands for.
    #[inline(always)]
    pub fn learn(&mut self, isa: impl Isa, lists: &Lists, terms: &[Block], term_value: Row, step: Step) {
        for (input, (parameter, rounded)) in self.parameters.iter_mut().zip(&mut self.rounded).enumerate() {
            if let Some(total) = lists.gather(isa, input, terms) {
                step.apply(parameter, total * term_value, MAX_WEIGHT);
                *rounded = round(parameter);
            }
        }
    }
}

#[inline(always)]
fn round(parameter: &Parameter) -> ByteBlock {
    let (block, mut bytes) = ((parameter.weights * ONE).to_block(), ByteBlock::zeroed());
    for (byte, weight) in bytes.0.iter_mut().zip(block.0) {
        *byte = weight as i8;
    }
    bytes
}
