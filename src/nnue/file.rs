//! The network file: a header that gives the shape, then the weights. `tuning/FORMATS.md` has the layout.

use bytemuck::{Pod, Zeroable};

use super::{
    head::{Head, OUTPUTS},
    header::{Buckets, Preamble},
    inputs::THREAT_ROWS,
    weights::{MAX_OUTPUT_WEIGHT, Weights},
};
use crate::memory::OutOfMemory;

const _: () =
    assert!(cfg!(target_endian = "little"), "network files are read by casting little-endian bytes");

const MAGIC: [u8; 8] = *b"FERZNNUE";
/// Version 2 has one output and no heads. Version 1 lacks the threat width and its rows as well.
const VERSION: u32 = 3;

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

impl<'a> Weights<&'a [u8], &'a [u8]> {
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
        let shape = header.buckets.shape(header.width, threat_width).map_err(NetworkError::Corrupt)?;
        let buckets = shape.output_buckets;
        let (outputs, heads) = if version < 3 { (1, 0) } else { (OUTPUTS, buckets) };
        let mut weights = Self {
            shape,
            output_scale: header.output_scale,
            feature_weights: take_bytes(&mut rest, shape.features() * shape.width * size_of::<i16>())?,
            feature_biases: take(&mut rest, shape.width)?,
            output_weights: take(&mut rest, outputs * buckets * 2 * shape.width)?,
            output_biases: take(&mut rest, outputs * buckets)?,
            threat_weights: take_bytes(&mut rest, THREAT_ROWS * shape.threat_width)?,
            heads: take(&mut rest, heads)?,
        };
        // A head of zeros corrects nothing.
        weights.output_weights.resize(OUTPUTS * buckets * 2 * shape.width, 0);
        weights.output_biases.resize(OUTPUTS * buckets, 0);
        weights.heads.resize(buckets, Head::zeroed());
        let in_range = |weight| (-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight);
        let fault = if !rest.is_empty() {
            "bytes follow the weights"
        } else if !header.preamble.vouches_for(bytes) {
            "its checksum does not match"
        } else if weights.output_scale == 0 || !weights.output_weights.iter().all(in_range) {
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
            feature_weights: bytemuck::pod_collect_to_vec(weights.feature_weights),
            feature_biases: weights.feature_biases,
            output_weights: weights.output_weights,
            output_biases: weights.output_biases,
            threat_weights: bytemuck::pod_collect_to_vec(weights.threat_weights),
            heads: weights.heads,
        })
    }

    /// The bytes of a network file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = Header {
            preamble: Preamble::new(MAGIC, VERSION),
            width: self.shape.width as u32,
            output_scale: self.output_scale,
            buckets: Buckets::of(&self.shape),
        };
        let mut bytes = [
            bytemuck::bytes_of(&header),
            &(self.shape.threat_width as u32).to_le_bytes(),
            bytemuck::cast_slice(&self.feature_weights),
            bytemuck::cast_slice(&self.feature_biases),
            bytemuck::cast_slice(&self.output_weights),
            bytemuck::cast_slice(&self.output_biases),
            bytemuck::cast_slice(&self.threat_weights),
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

fn take_bytes<'a>(bytes: &mut &'a [u8], count: usize) -> Result<&'a [u8], NetworkError> {
    bytes.split_off(..count).ok_or(NetworkError::CutShort)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_back_whole() {
        for threat_width in [0, 32] {
            let weights = Weights::random(64, threat_width, 100);
            let bytes = weights.to_bytes();
            assert_eq!((bytes[8], Weights::from_bytes(&bytes)), (3, Ok(weights)));
        }
    }

    #[test]
    fn each_fault_is_named() {
        let good = Weights::random(32, 32, 100).to_bytes();
        let cause = |bytes: &[u8]| Weights::from_bytes(bytes).unwrap_err().to_string();
        let with_byte = |offset: usize, value| [&good[..offset], &[value], &good[offset + 1..]].concat();
        assert_eq!(cause(b"[Event"), "it is not a Ferz network");
        assert_eq!(cause(&good[..20]), "it is cut short");
        assert_eq!(cause(&good[..good.len() - 1]), "it is cut short");
        assert_eq!(cause(&[&good[..], &[0]].concat()), "it is corrupt: bytes follow the weights");
        assert_eq!(cause(&with_byte(8, 4)), "it has format version 4, and this build reads up to 3");
        assert_eq!(
            cause(&with_byte(88, 64)),
            "it is corrupt: threat width 64 is not a multiple of 32 up to 32"
        );
        assert_eq!(cause(&with_byte(16, 33)), "it is corrupt: width 33 is not a multiple of 32 up to 4096");
        assert_eq!(cause(&with_byte(500, !good[500])), "it is corrupt: its checksum does not match");

        let mut weights = Weights::random(32, 32, 100);
        weights.output_weights[5] = MAX_OUTPUT_WEIGHT + 1;
        assert_eq!(cause(&weights.to_bytes()), "it is corrupt: its output weights are out of range");
        for weight in [-17.0, f32::INFINITY, f32::NAN] {
            let mut weights = Weights::random(32, 32, 100);
            weights.heads[3].correction_weights[31] = weight;
            assert_eq!(cause(&weights.to_bytes()), "it is corrupt: the weights of its head are out of range");
        }
    }
}
