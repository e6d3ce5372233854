//! A table of the first layer, as a file holds it.

use bytemuck::Pod;

use super::file::{NetworkError, take_bytes};
use crate::memory::{HugeSlice, OutOfMemory};

/// A row of weights for each input.
#[derive(Clone, Copy)]
pub enum Table<'a> {
    /// As in memory.
    Plain(&'a [u8]),
    /// Each row is a shared one, taken in turn, plus its step times a row of its own. A rare input can have a large
    /// step and so small numbers, which deflate well. With a step of 0 it has no row of its own.
    Packed { width: usize, shared: &'a [u8], steps: &'a [u8], own: &'a [u8] },
}

impl<'a> Table<'a> {
    pub fn read_packed(
        file: &mut &'a [u8],
        [shared_rows, rows]: [usize; 2],
        width: usize,
    ) -> Result<Self, NetworkError> {
        if width == 0 {
            return Ok(Self::Plain(&[]));
        }
        let (shared, steps) = (take_bytes(file, shared_rows * width)?, take_bytes(file, rows)?);
        let own = take_bytes(file, steps.iter().filter(|&&step| step > 0).count() * width)?;
        Ok(Self::Packed { width, shared, steps, own })
    }

    /// With shared rows of zeros, and every weight in full.
    #[cfg(any(test, feature = "internals"))]
    pub fn pack(weights: &[i8], shared_rows: usize, width: usize) -> Vec<u8> {
        let rows = || weights.chunks(width.max(1));
        let is_used = |row: &[i8]| row.iter().any(|&weight| weight != 0);
        let mut bytes = vec![0; shared_rows * width];
        bytes.extend(rows().map(|row| u8::from(is_used(row))));
        bytes.extend(rows().filter(|row| is_used(row)).flatten().map(|&weight| weight as u8));
        bytes
    }

    pub fn to_huge_pages<T: Pod>(self) -> Result<HugeSlice<T>, OutOfMemory> {
        let mut blocks = HugeSlice::zeroed(self.bytes() / size_of::<T>())?;
        self.unpack(bytemuck::cast_slice_mut(&mut blocks));
        Ok(blocks)
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn to_vec<T: Pod>(self) -> Vec<T> {
        let mut weights = bytemuck::zeroed_vec(self.bytes() / size_of::<T>());
        self.unpack(bytemuck::cast_slice_mut(&mut weights));
        weights
    }

    fn bytes(self) -> usize {
        match self {
            Self::Plain(bytes) => bytes.len(),
            Self::Packed { width, steps, .. } => steps.len() * width,
        }
    }

    fn unpack(self, zeros: &mut [u8]) {
        match self {
            Self::Plain(bytes) => zeros.copy_from_slice(bytes),
            Self::Packed { width, shared, steps, own } => {
                let (mut shared, mut own) = (shared.chunks(width).cycle(), own.chunks(width));
                for (row, &step) in zeros.chunks_mut(width).zip(steps) {
                    if let Some(shared) = shared.next() {
                        row.copy_from_slice(shared);
                    }
                    let own = if step > 0 { own.next().unwrap_or_default() } else { &[] };
                    for (weight, &multiple) in row.iter_mut().zip(own) {
                        *weight = weight.wrapping_add(multiple.wrapping_mul(step));
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_row_is_a_shared_one_plus_a_multiple_of_its_own() {
        let (shared, steps, own) = ([10, -100, 20, 30], [1, 0, 3, 50], [5, -5, -1, 2, -2, 1]);
        let file: Vec<i8> = [&shared[..], &steps, &own, &[99]].concat();
        let mut rest = bytemuck::cast_slice(&file);
        let table = Table::read_packed(&mut rest, [2, 4], 2).unwrap();
        assert_eq!((table.to_vec::<i8>(), rest), (vec![15, -105, 20, 30, 7, -94, -80, 80], &[99][..]));
    }
}
