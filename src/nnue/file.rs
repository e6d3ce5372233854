//! The network file: a header that gives the shape, then the weights. `tuning/FORMATS.md` has the layout.

use bytemuck::{Pod, Zeroable};

use super::{
    head::Head,
    header::{Buckets, Preamble},
    inputs::THREAT_ROWS,
    shape::{Architecture, FEATURES_PER_BUCKET},
    table::Table,
    weights::Weights,
};
use crate::memory::OutOfMemory;

const _: () =
    assert!(cfg!(target_endian = "little"), "network files are read by casting little-endian bytes");

const MAGIC: [u8; 8] = *b"FERZNNUE";
const VERSION: u32 = Preamble::LATEST_VERSION;

/// Why a network cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    /// The system's reason why the file cannot be read.
    #[error("{0}")]
    Unreadable(String),
    /// The magic number is missing.
    #[error("it is not a Ferz network")]
    NotANetwork,
    /// The file's format version.
    #[error("it has format version {0}, and this build reads up to {VERSION}")]
    Version(u32),
    /// The file has fewer bytes than its header needs.
    #[error("it is cut short")]
    CutShort,
    /// What is wrong with the contents.
    #[error("it is corrupt: {0}")]
    Corrupt(String),
    /// There is no room for the weights.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    preamble: Preamble,
    width: u32,
    output_scale: u16,
    buckets: Buckets,
}

impl<'a> Weights<Table<'a>, Table<'a>> {
    /// The rows of the inputs are nearly all of a file, so the caller decides where they are copied.
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(&MAGIC) {
            return Err(NetworkError::NotANetwork);
        }
        let mut rest = bytes;
        let header: Header = take(&mut rest, 1)?[0];
        let version = header.preamble.version;
        if !(1..=VERSION).contains(&version) {
            return Err(NetworkError::Version(version));
        }
        let threat_width = if version == 1 { 0 } else { take(&mut rest, 1)?[0] };
        let architecture = header.preamble.architecture();
        let shape =
            header.buckets.shape(architecture, header.width, threat_width).map_err(NetworkError::Corrupt)?;
        let table = |file: &mut &'a [u8], rows: [usize; 2], width, plain_size| match architecture {
            Architecture::Squared => take_bytes(file, rows[1] * width * plain_size).map(Table::Plain),
            Architecture::Pairwise => Table::read_packed(file, rows, width),
        };
        let (features, outputs) =
            ([FEATURES_PER_BUCKET, shape.features()], architecture.outputs() * shape.output_buckets);
        let weights = Self {
            shape,
            output_scale: header.output_scale,
            feature_weights: table(&mut rest, features, shape.width, size_of::<i16>())?,
            feature_biases: take(&mut rest, shape.width)?,
            output_weights: take(&mut rest, outputs * 2 * shape.activations())?,
            output_biases: take(&mut rest, outputs)?,
            threat_weights: table(&mut rest, [0, THREAT_ROWS], shape.threat_width, size_of::<i8>())?,
            heads: take(&mut rest, shape.heads())?,
        };
        let largest =
            weights.output_weights.iter().fold(0, |largest, weight| weight.unsigned_abs().max(largest));
        let fault = if !rest.is_empty() {
            "bytes follow the weights"
        } else if !header.preamble.vouches_for(bytes) {
            "its checksum does not match"
        } else if weights.output_scale == 0 || largest > architecture.max_output_weight() as u16 {
            "its output weights are out of range"
        } else if !weights.heads.iter().all(Head::is_in_range) {
            "the weights of its head are out of range"
        } else {
            return Ok(weights);
        };
        Err(NetworkError::Corrupt(fault.into()))
    }
}

#[cfg(any(test, feature = "internals"))]
impl Weights {
    /// Reads and checks the bytes of a network file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let weights = Weights::read(bytes)?;
        Ok(Self {
            shape: weights.shape,
            output_scale: weights.output_scale,
            feature_weights: match weights.shape.architecture {
                Architecture::Squared => weights.feature_weights.to_vec(),
                Architecture::Pairwise => {
                    weights.feature_weights.to_vec::<i8>().into_iter().map(i16::from).collect()
                }
            },
            feature_biases: weights.feature_biases,
            output_weights: weights.output_weights,
            output_biases: weights.output_biases,
            threat_weights: weights.threat_weights.to_vec(),
            heads: weights.heads,
        })
    }

    /// The bytes of a network file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (features, threats) = match self.shape.architecture {
            Architecture::Squared => (
                bytemuck::cast_slice(&self.feature_weights).to_vec(),
                bytemuck::cast_slice(&self.threat_weights).to_vec(),
            ),
            Architecture::Pairwise => {
                let features: Vec<_> = self.feature_weights.iter().map(|&weight| weight as i8).collect();
                (
                    Table::pack(&features, FEATURES_PER_BUCKET, self.shape.width),
                    Table::pack(&self.threat_weights, 0, self.shape.threat_width),
                )
            }
        };
        let header = Header {
            preamble: Preamble::new(MAGIC, self.shape.architecture),
            width: self.shape.width as u32,
            output_scale: self.output_scale,
            buckets: Buckets::of(&self.shape),
        };
        let mut bytes = [
            bytemuck::bytes_of(&header),
            &(self.shape.threat_width as u32).to_le_bytes(),
            &features,
            bytemuck::cast_slice(&self.feature_biases),
            bytemuck::cast_slice(&self.output_weights),
            bytemuck::cast_slice(&self.output_biases),
            &threats,
            bytemuck::cast_slice(&self.heads),
        ]
        .concat();
        header.preamble.seal(&mut bytes);
        bytes
    }
}

fn take<T: Pod>(bytes: &mut &[u8], count: usize) -> Result<Vec<T>, NetworkError> {
    take_bytes(bytes, count * size_of::<T>()).map(bytemuck::pod_collect_to_vec)
}

pub(super) fn take_bytes<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8], NetworkError> {
    bytes.split_off(..count).ok_or(NetworkError::CutShort)
}

#[cfg(test)]
mod tests {
    use super::{
        Architecture::{Pairwise, Squared},
        *,
    };

    #[test]
    fn a_file_reads_back_whole() {
        for (architecture, version) in [(Squared, 2), (Pairwise, 3)] {
            for threat_width in [0, 32] {
                let mut weights = Weights::random(architecture, [64, threat_width], 100);
                // A packed table leaves such rows out.
                weights.feature_weights[640..6400].fill(0);
                let bytes = weights.to_bytes();
                assert_eq!((bytes[8], Weights::from_bytes(&bytes)), (version, Ok(weights)));
            }
        }
    }

    #[test]
    fn each_fault_is_named() {
        let good = Weights::random(Pairwise, [64, 32], 100).to_bytes();
        let cause = |bytes: &[u8]| Weights::from_bytes(bytes).unwrap_err().to_string();
        let with_byte = |offset: usize, value| [&good[..offset], &[value], &good[offset + 1..]].concat();
        assert_eq!(cause(b"[Event"), "it is not a Ferz network");
        assert_eq!(cause(&good[..20]), "it is cut short");
        assert_eq!(cause(&good[..good.len() - 1]), "it is cut short");
        assert_eq!(cause(&[&good[..], &[0]].concat()), "it is corrupt: bytes follow the weights");
        assert_eq!(cause(&with_byte(8, 4)), "it has format version 4, and this build reads up to 3");
        assert_eq!(
            cause(&with_byte(88, 96)),
            "it is corrupt: threat width 96 is not a multiple of 32 up to 64"
        );
        assert_eq!(cause(&with_byte(16, 96)), "it is corrupt: width 96 is not a multiple of 64 up to 4096");
        assert_eq!(cause(&with_byte(500, !good[500])), "it is corrupt: its checksum does not match");

        for (architecture, weight) in [(Squared, 129), (Pairwise, 128), (Pairwise, i16::MIN)] {
            let mut weights = Weights::random(architecture, [64, 32], 100);
            weights.output_weights[5] = weight;
            assert_eq!(cause(&weights.to_bytes()), "it is corrupt: its output weights are out of range");
        }
        for weight in [-17.0, f32::INFINITY, f32::NAN] {
            let mut weights = Weights::random(Pairwise, [64, 32], 100);
            weights.heads[3].correction_weights[31] = weight;
            assert_eq!(cause(&weights.to_bytes()), "it is corrupt: the weights of its head are out of range");
        }
    }
}
