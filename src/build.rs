//! The build script: finds a magic factor for each slider square and fills the attack table.
//! It also names the network to embed, and the commit.
//!
//! The finder is seeded, so every build gets the same tables, and the engine does no work at start-up.

use std::{env, fs, io, path::Path, process::Command};

type Directions = [(i32, i32); 4];
const BISHOP: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const ROOK: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// The 107,648 entries are padded to a power of two, so that a mask replaces the bounds check.
const TABLE_LEN: usize = 1 << 17;

fn main() -> io::Result<()> {
    let mut finder = Finder { state: 0xF3_52, table: Vec::new() };
    let mut source = String::new();
    for (name, directions) in [("BISHOP_MAGICS", BISHOP), ("ROOK_MAGICS", ROOK)] {
        let magics: String = (0..64).map(|square| finder.add_square(square, directions)).collect();
        source += &format!("static {name}: [Magic; 64] = [{magics}];\n");
    }
    assert!(finder.table.len() <= TABLE_LEN);
    finder.table.resize(TABLE_LEN, 0);
    source += &format!("static SLIDER_ATTACKS: [u64; {TABLE_LEN}] = {:?};\n", finder.table);

    // OpenBench tests a network by building with it.
    let network = env::var("FERZ_EVALFILE").ok().filter(|path| !path.is_empty());
    let network = std::path::absolute(network.unwrap_or("src/nnue/ferz.nnue".into()))?;
    println!("cargo::rustc-env=FERZ_NETWORK={}", network.display());
    println!("cargo::rerun-if-env-changed=FERZ_EVALFILE");
    println!("cargo::rerun-if-changed=src/build.rs");
    // A new commit means a rebuild, which debug builds are spared.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        name_commit();
    }
    let out_dir = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out_dir).join("sliders.rs"), source)
}

/// Source from an archive has no commit, even if it is unpacked inside some other repository.
fn name_commit() -> Option<()> {
    let git = |arguments: &[&str]| {
        let output =
            Command::new("git").args(["--git-dir=.git", "rev-parse"]).args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    println!("cargo::rustc-env=FERZ_COMMIT={}", git(&["--short", "HEAD"])?);
    println!("cargo::rerun-if-changed={}", git(&["--git-path", "logs/HEAD"])?);
    Some(())
}

struct Finder {
    state: u64,
    table: Vec<u64>,
}

impl Finder {
    /// Appends the square's attacks to the table and returns its `Magic` as source text.
    fn add_square(&mut self, square: i32, directions: Directions) -> String {
        // A piece on the last square of a ray hides nothing.
        let mask = directions
            .iter()
            .flat_map(|&step| ray(square, step).zip(ray(square, step).skip(1)))
            .fold(0u64, |mask, (inner, _)| mask | inner);
        let cases: Vec<_> =
            subsets(mask).map(|blockers| (blockers, attacks(square, directions, blockers))).collect();
        let shift = 64 - mask.count_ones();
        let offset = self.table.len();
        loop {
            // Sparse factors that move many mask bits to the top succeed far more often.
            let factor = self.random() & self.random() & self.random();
            if (mask.wrapping_mul(factor) >> 56).count_ones() >= 6
                && let Some(slots) = fill_without_collision(&cases, factor, shift)
            {
                self.table.extend(slots);
                return format!(
                    "Magic {{ mask: {mask}, factor: {factor}, shift: {shift}, offset: {offset} }},"
                );
            }
        }
    }

    fn random(&mut self) -> u64 {
        self.state ^= self.state << 13;
        self.state ^= self.state >> 7;
        self.state ^= self.state << 17;
        self.state.wrapping_mul(0x2545_F491_4F6C_DD1D)
    }
}

fn fill_without_collision(cases: &[(u64, u64)], factor: u64, shift: u32) -> Option<Vec<u64>> {
    // A slider always attacks something, so zero marks a free slot.
    let mut slots = vec![0; cases.len()];
    for &(blockers, attacks) in cases {
        let slot = &mut slots[(blockers.wrapping_mul(factor) >> shift) as usize];
        if *slot != 0 && *slot != attacks {
            return None;
        }
        *slot = attacks;
    }
    Some(slots)
}

fn subsets(mask: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(mask), move |&subset| subset.checked_sub(1).map(|below| below & mask))
}

fn ray(square: i32, (file_step, rank_step): (i32, i32)) -> impl Iterator<Item = u64> {
    (1..8)
        .map(move |distance| (square % 8 + file_step * distance, square / 8 + rank_step * distance))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (rank * 8 + file))
}

fn attacks(square: i32, directions: Directions, blockers: u64) -> u64 {
    let mut attacked = 0;
    for step in directions {
        for bit in ray(square, step) {
            attacked |= bit;
            if blockers & bit != 0 {
                break;
            }
        }
    }
    attacked
}
