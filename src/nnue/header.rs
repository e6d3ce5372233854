//! The parts that the header of a network file shares with that of a training checkpoint.

use bytemuck::{Pod, Zeroable};

use super::shape::{Architecture, Shape};

/// The start of a file: what it is, and a checksum of all that follows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Preamble {
    magic: [u8; 8],
    /// Of the file's format.
    pub version: u32,
    pub(super) crc32: u32,
}

impl Preamble {
    /// Version 3 is for pairwise networks, and 2 for squared ones. Version 1 is as 2, without threats.
    pub const LATEST_VERSION: u32 = 3;

    /// With no checksum until [`Self::seal`].
    #[cfg(any(test, feature = "internals"))]
    pub fn new(magic: [u8; 8], architecture: Architecture) -> Self {
        Self { magic, version: if architecture == Architecture::Pairwise { 3 } else { 2 }, crc32: 0 }
    }

    /// Of the network in the file.
    pub fn architecture(self) -> Architecture {
        if self.version == 3 { Architecture::Pairwise } else { Architecture::Squared }
    }

    /// Writes the checksum into a whole file that starts with this preamble.
    #[cfg(any(test, feature = "internals"))]
    pub fn seal(self, file: &mut [u8]) {
        let sealed = Self { crc32: Self::checksum(file), ..self };
        file[..size_of::<Self>()].copy_from_slice(bytemuck::bytes_of(&sealed));
    }

    /// Whether a whole file that starts with this preamble is as it was written.
    pub fn vouches_for(self, file: &[u8]) -> bool {
        self.crc32 == Self::checksum(file)
    }

    fn checksum(file: &[u8]) -> u32 {
        crc32fast::hash(&file[size_of::<Self>()..])
    }
}

/// All of a [`Shape`] but its architecture and its widths.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Buckets {
    output: u8,
    mirrored: u8,
    king: [u8; 64],
}

impl Buckets {
    /// Those of a shape that has passed [`Shape::check`].
    #[cfg(any(test, feature = "internals"))]
    pub fn of(shape: &Shape) -> Self {
        Self { output: shape.output_buckets as u8, mirrored: shape.mirrored.into(), king: shape.king_buckets }
    }

    /// The whole shape, or what is wrong with it.
    pub fn shape(self, architecture: Architecture, width: u32, threat_width: u32) -> Result<Shape, String> {
        let shape = Shape {
            architecture,
            width: width as usize,
            threat_width: threat_width as usize,
            mirrored: self.mirrored != 0,
            king_buckets: self.king,
            output_buckets: self.output.into(),
        };
        shape.check().map(|()| shape)
    }
}
