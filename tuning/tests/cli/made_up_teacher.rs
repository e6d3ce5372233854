//! A tiny file in the format of Stockfish 17's networks: material values, and noise in every layer.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const WIDTH: usize = 32;
/// For each of 32 king squares, the own and the other side's pawn to queen, then both kings.
const PLANES: [i32; 11] = [1, -1, 3, -3, 3, -3, 5, -5, 9, -9, 0];
const INPUTS: usize = 32 * PLANES.len() * 64;
/// The file's units are a sixteenth of the score's.
const PAWN: i32 = 16 * 200;

pub fn file(seed: u64) -> Vec<u8> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut noise = |count: usize, spread: i32| {
        (0..count).map(|_| rng.random_range(-spread..=spread)).collect::<Vec<_>>()
    };
    let material = (0..8 * INPUTS).map(|index| PAWN * PLANES[index / 8 / 64 % PLANES.len()]).collect();
    let mut bytes = [0x7AF3_2F20, 0, 0, 0x7F23_4CB8 ^ (2 * WIDTH as u32)].map(u32::to_le_bytes).concat();
    for values in [vec![60; WIDTH], noise(INPUTS * WIDTH, 8), material] {
        let coded: Vec<_> = values.into_iter().flat_map(leb128).collect();
        bytes.extend([b"COMPRESSED_LEB128", &(coded.len() as u32).to_le_bytes()[..], &coded].concat());
    }
    for _bucket in 0..8 {
        bytes.extend([0; 4]);
        for (outputs, inputs) in [(16, WIDTH), (32, 32), (1, 32)] {
            bytes.extend(vec![0; 4 * outputs]);
            bytes.extend(noise(outputs * inputs, 4).iter().map(|&weight| weight as u8));
        }
    }
    bytes
}

fn leb128(value: i32) -> Vec<u8> {
    match value {
        -64..64 => vec![value as u8 & 0x7F],
        _ => [vec![value as u8 | 0x80], leb128(value >> 7)].concat(),
    }
}
