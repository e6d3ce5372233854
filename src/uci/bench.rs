//! `bench`: a fixed search whose node count is a signature of how the engine plays, and a measure of its speed.

use super::{
    number::number,
    options::{HASH_RANGE, THREADS_RANGE},
    output::Output,
};
use crate::{
    chess::{Game, Position, Variant},
    engine::{Control, DEFAULT_HASH_MEBIBYTES, Engine, EngineError, Limits, Stats},
    search::MAX_DEPTH,
};

/// From Ferz's own games: openings, middlegames and endings, some of Chess960.
const POSITIONS: &str = include_str!("bench.epd");

/// How deep a bench searches, and with what.
pub struct Bench {
    /// The depth of each search.
    pub depth: u32,
    /// With more than one, the count varies from run to run.
    pub threads: u32,
    /// The size of the transposition table in MiB.
    pub hash: u32,
}

impl Bench {
    /// The bench whose count a commit gives.
    pub const DEFAULT: Self = Self { depth: 13, threads: 1, hash: DEFAULT_HASH_MEBIBYTES as u32 };

    /// Reads the depth.
    pub fn parse_depth(text: &str) -> Result<u32, String> {
        number("the bench depth", text, 1..=MAX_DEPTH).map(i32::unsigned_abs)
    }

    /// Reads the number of threads.
    pub fn parse_threads(text: &str) -> Result<u32, String> {
        number("the number of threads", text, THREADS_RANGE).map(i32::unsigned_abs)
    }

    /// Reads the size of the table.
    pub fn parse_hash(text: &str) -> Result<u32, String> {
        number("the hash size", text, HASH_RANGE).map(i32::unsigned_abs)
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        Ok(Self {
            depth: words.next().map_or(Ok(Self::DEFAULT.depth), Self::parse_depth)?,
            threads: words.next().map_or(Ok(Self::DEFAULT.threads), Self::parse_threads)?,
            hash: words.next().map_or(Ok(Self::DEFAULT.hash), Self::parse_hash)?,
        })
    }

    /// It has an engine of its own, so that of all options only the network changes the count.
    pub(super) fn run(&self, in_use: &Engine, control: &Control, output: &Output) -> Result<(), EngineError> {
        let mut engine = in_use.with_same_network()?;
        engine.set_threads(self.threads as usize)?;
        engine.set_hash(self.hash as usize)?;
        let Self { depth, threads, hash } = self;
        output.say(format_args!(
            "CPU level {}, depth {depth}, threads {threads}, hash {hash} MiB",
            engine.level.name()
        ));
        let mut total = Stats::default();
        for (fen, stats) in self.search(&mut engine, control) {
            // A part of the count must not pass for the whole.
            if control.is_stopped() || output.is_closed() {
                output.say("info string bench stopped");
                return Ok(());
            }
            output.say(format_args!("{:>10}  {fen}", stats.nodes));
            total.nodes += stats.nodes;
            total.elapsed += stats.elapsed;
        }
        output.say(format_args!("{} nodes {} nps", total.nodes, total.nodes_per_second()));
        Ok(())
    }

    fn search(&self, engine: &mut Engine, control: &Control) -> impl Iterator<Item = (&'static str, Stats)> {
        let limits = Limits { depth: Some(self.depth), ..Limits::default() };
        POSITIONS.lines().map(move |fen| {
            let position = Position::from_fen(fen, Variant::Chess960).expect("the bench positions are valid");
            engine.new_game();
            (fen, engine.search_with(&Game::new(position), &limits, control, |_| {}).stats)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::CpuLevel;

    #[test]
    fn every_cpu_level_searches_the_same_nodes_every_time() {
        let bench = Bench::parse("7").unwrap();
        let mut engine = Engine::new().unwrap();
        let mut count = |level| {
            engine.level = level;
            bench.search(&mut engine, &Control::default()).map(|(_, stats)| stats.nodes).collect::<Vec<_>>()
        };
        let expected = count(CpuLevel::best());
        for level in CpuLevel::available() {
            assert_eq!(count(level), expected, "{}", level.name());
        }
    }
}
