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

const DEFAULT_DEPTH: i32 = 13;
/// From Ferz's own games: openings, middlegames and endings, some of Chess960.
const POSITIONS: &str = include_str!("bench.epd");

pub struct Bench {
    depth: u32,
    threads: usize,
    hash: usize,
}

impl Bench {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace();
        let mut next =
            |what, default, range| words.next().map_or(Ok(default), |word| number(what, word, range));
        Ok(Self {
            depth: next("the bench depth", DEFAULT_DEPTH, 1..=MAX_DEPTH)? as u32,
            threads: next("the number of threads", 1, THREADS_RANGE)? as usize,
            hash: next("the hash size", DEFAULT_HASH_MEBIBYTES as i32, HASH_RANGE)? as usize,
        })
    }

    /// It has an engine of its own, so that of all options only the network changes the count.
    pub fn run(&self, in_use: &Engine, control: &Control, output: &Output) -> Result<(), EngineError> {
        let mut engine = in_use.with_same_network()?;
        engine.set_threads(self.threads)?;
        engine.set_hash(self.hash)?;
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
