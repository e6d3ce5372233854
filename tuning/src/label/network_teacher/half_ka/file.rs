//! Reads such a network's file, and lays its weights out in strips.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable, cast_slice_mut, pod_read_unaligned, zeroed_vec};
use ferz::internals::{Architecture, FEATURES_PER_BUCKET, QuadWeights, Shape};

use super::{
    HalfKa, KING_BUCKETS, OUTPUT_BUCKETS, STRIP_PAIRS, Strip, StripRow,
    layers::{LayerStack, OUTPUTS},
};

const VERSION: u32 = 0x7AF3_2F20;
/// The file has this XOR twice the width.
const INPUTS_HASH: u32 = 0x7F23_4CB8;
const COMPRESSED: [u8; 17] = *b"COMPRESSED_LEB128";
/// For each king bucket, the file has 64 rows for each piece, but the two kings share theirs.
const ROWS_PER_BUCKET: usize = 11 * 64;
const ROWS: usize = KING_BUCKETS * ROWS_PER_BUCKET;
const CUT_SHORT: &str = "it is cut short";

impl HalfKa {
    /// `None` if the header is not that of such a network.
    pub fn read(file: &[u8]) -> Option<Result<Self>> {
        let mut reader = Reader(file);
        let [version, _, description_bytes]: [u32; 3] = reader.value().ok()?;
        reader.bytes(description_bytes as usize).ok()?;
        let width = (reader.value::<u32>().ok()? ^ INPUTS_HASH) as usize / 2;
        let shape = Shape {
            // Only the shape's views and buckets are used, and this allows every width that such a file can have.
            architecture: Architecture::Squared,
            width,
            threat_width: 0,
            mirrored: true,
            king_buckets: std::array::from_fn(|square| (4 * (7 - square / 8) + square % 4) as u8),
            output_buckets: OUTPUT_BUCKETS,
        };
        (version == VERSION && shape.check().is_ok()).then(|| Self::read_weights(shape, reader))
    }

    fn read_weights(shape: Shape, mut reader: Reader) -> Result<Self> {
        let (mut biases, mut weights, mut scores) =
            (reader.compressed()?, reader.compressed()?, reader.compressed()?);
        // Each number takes a byte or more, so a short file cannot ask for much memory.
        ensure!(weights.0.len() >= ROWS * shape.width, CUT_SHORT);
        let mut network = Self {
            shape,
            strips: (0..shape.width.div_ceil(2 * STRIP_PAIRS)).map(|_| Strip::zeroed()).collect(),
            piece_square_scores: zeroed_vec(shape.features()),
            stacks: Vec::new(),
        };

        let mut row = vec![0; shape.width];
        biases.fill(&mut row, |bias| bias as i16)?;
        network.deal(&row, |strip| &mut strip.biases);
        for file_row in 0..ROWS {
            let mut row_scores = [0; OUTPUT_BUCKETS];
            weights.fill(&mut row, |weight| weight as i16)?;
            scores.fill(&mut row_scores, |score| score)?;
            let bucket = file_row / ROWS_PER_BUCKET;
            for input in inputs(file_row % ROWS_PER_BUCKET) {
                network.deal(&row, |strip| &mut strip.rows[bucket][input]);
                network.piece_square_scores[bucket * FEATURES_PER_BUCKET + input] = row_scores;
            }
        }
        for bucket in 0..OUTPUT_BUCKETS {
            network.read_stack(bucket, &mut reader)?;
        }
        ensure!(
            [reader, biases, weights, scores].iter().all(|rest| rest.0.is_empty()),
            "bytes follow the weights"
        );
        Ok(network)
    }

    /// Gives each strip its part of a row.
    fn deal(&mut self, row: &[i16], place: impl Fn(&mut Strip) -> &mut StripRow) {
        for (half, neurons) in row.chunks(row.len() / 2).enumerate() {
            for (strip, part) in self.strips.iter_mut().zip(neurons.chunks(STRIP_PAIRS)) {
                cast_slice_mut(place(strip))[half * STRIP_PAIRS..][..part.len()].copy_from_slice(part);
            }
        }
    }

    fn read_stack(&mut self, bucket: usize, reader: &mut Reader) -> Result<()> {
        let (_hash, first_biases): (u32, _) = (reader.value()?, reader.value()?);
        let first_weights = reader.dense_weights(self.shape.width)?;
        for (side, quads) in first_weights.chunks(first_weights.len() / 2).enumerate() {
            for (strip, part) in self.strips.iter_mut().zip(quads.chunks(STRIP_PAIRS / 4)) {
                strip.outgoing[2 * bucket + side][..part.len()].copy_from_slice(part);
            }
        }
        let mut stack = LayerStack { first_biases, second_biases: reader.value()?, ..Zeroable::zeroed() };
        for group in &mut stack.second_weights {
            group.copy_from_slice(&reader.dense_weights(2 * OUTPUTS)?);
        }
        (stack.last_bias, stack.last_weights) = (reader.value()?, reader.value()?);
        self.stacks.push(stack);
        Ok(())
    }
}

impl Strip {
    fn zeroed() -> Self {
        Self {
            biases: Zeroable::zeroed(),
            rows: zeroed_vec(KING_BUCKETS),
            outgoing: zeroed_vec(2 * OUTPUT_BUCKETS),
        }
    }
}

/// The inputs of a king bucket that take a row of the file. The file mirrors the king onto the other wing than Ferz does.
fn inputs(file_row: usize) -> impl Iterator<Item = usize> {
    let input = file_row ^ 7;
    (input..FEATURES_PER_BUCKET)
        .step_by(64)
        .take(if input < 10 * 64 { 1 } else { 2 })
        .filter(|&input| input > 0)
}

/// What is left of a file, or of a section.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).context(CUT_SHORT)
    }

    fn value<T: Pod>(&mut self) -> Result<T> {
        self.bytes(size_of::<T>()).map(pod_read_unaligned)
    }

    /// A section of numbers in LEB128.
    fn compressed(&mut self) -> Result<Self> {
        ensure!(
            self.value::<[u8; 17]>()? == COMPRESSED,
            "its weights are not compressed, which is the format of Stockfish 14.1 to 15.1"
        );
        let length: u32 = self.value()?;
        self.bytes(length as usize).map(Self)
    }

    /// Decodes signed LEB128: seven bits in each byte, lowest first, and a top bit that says that more follow.
    fn fill<T>(&mut self, numbers: &mut [T], convert: impl Fn(i32) -> T) -> Result<()> {
        let mut bytes = self.0.iter();
        for number in numbers {
            let (mut value, mut bits) = (0u64, 0);
            loop {
                let Some(&byte) = bytes.next().filter(|_| bits < i32::BITS) else {
                    bail!("its weights are corrupt")
                };
                value |= u64::from(byte & 0x7F) << bits;
                bits += 7;
                if byte < 0x80 {
                    break;
                }
            }
            *number = convert(((value << (64 - bits)) as i64 >> (64 - bits)) as i32);
        }
        self.0 = bytes.as_slice();
        Ok(())
    }

    /// The weights of 16 outputs, which the file has output by output.
    fn dense_weights(&mut self, inputs: usize) -> Result<Vec<QuadWeights>> {
        let weights: &[[i8; 4]] = bytemuck::cast_slice(self.bytes(OUTPUTS * inputs)?);
        let quad = |index| QuadWeights(std::array::from_fn(|output| weights[output * inputs / 4 + index]));
        Ok((0..inputs / 4).map(quad).collect())
    }
}
