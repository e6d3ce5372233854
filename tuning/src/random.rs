//! Seeded generators, whose streams are the same on every machine.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

pub type Generator = Xoshiro256PlusPlus;

/// One of a seed's independent streams. A job that gives each of its parts a stream can resume at any part.
pub fn stream(seed: u64, number: u64) -> Generator {
    Generator::seed_from_u64(Generator::seed_from_u64(seed).next_u64() ^ number)
}
