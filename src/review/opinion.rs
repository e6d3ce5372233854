//! What the search makes of one position, and what a position learns from its neighbours in the game.

use super::Evaluation;
use crate::{
    chess::{Color, Game, Move, Position},
    engine::{Engine, Limits},
};

/// A move that gains this much on the best one found is no accident of the search. In percent of chances.
const CLEAR_GAIN: f64 = 4.0;
/// What the hunt for a mate gets in place of a depth, which could be too little for it.
const HUNT_NODES: u64 = 100_000;

#[derive(Clone)]
pub struct Opinion {
    pub evaluation: Evaluation,
    /// The best play. It is empty if the game is over.
    pub line: Vec<Move>,
}

impl Opinion {
    pub const DRAWN: Self = Self { evaluation: Evaluation::LEVEL, line: Vec::new() };

    pub fn of(game: &Game, engine: &mut Engine, limits: &Limits) -> Self {
        if game.status().is_over() {
            return Self::of_end(game.position());
        }
        let Some(line) = engine.search(game, limits).lines.into_iter().next() else { return Self::DRAWN };
        Self { evaluation: Evaluation::new(line.score, game.position().side_to_move()), line: line.moves }
    }

    /// Of a position in which the game ends, by mate or else in a draw.
    pub fn of_end(position: &Position) -> Self {
        Self { evaluation: Evaluation::of_checkmate(position).unwrap_or(Evaluation::LEVEL), line: Vec::new() }
    }

    /// The best that the mover has besides the `excluded` moves, if there are others.
    pub fn without(excluded: &[Move], game: &Game, engine: &mut Engine, limits: &Limits) -> Option<Self> {
        let mut others = game.position().legal_moves();
        others.retain(|mv| !excluded.contains(mv));
        (!others.is_empty()).then(|| Self::of(game, engine, &limits.clone().with_moves(others)))
    }

    pub fn best(&self) -> Option<Move> {
        self.line.first().copied()
    }

    /// The line's first half-moves, or the whole of a mate.
    pub fn shown(&self, plies: usize) -> &[Move] {
        if self.evaluation.is_mate() { &self.line } else { &self.line[..plies.min(self.line.len())] }
    }

    /// The opinion of the position before `mover` played `mv`, if that is best.
    pub fn before(&self, mv: Move, mover: Color) -> Self {
        Self { evaluation: self.evaluation.before_move_by(mover), line: [&[mv], &self.line[..]].concat() }
    }

    /// The rest of a mating line, after its first move.
    pub fn rest_of_mate(&self, mover: Color) -> Option<Self> {
        let (Evaluation::Mate { winner, moves }, [_, line @ ..]) = (self.evaluation, &self.line[..]) else {
            return None;
        };
        let evaluation = Evaluation::Mate { winner, moves: moves.saturating_sub(u32::from(winner == mover)) };
        (!line.is_empty()).then(|| Self { evaluation, line: line.to_vec() })
    }

    /// Whether the move that was played proves the position better for `mover` than its own search found.
    pub fn is_outdone_by(&self, played: &Self, mover: Color) -> bool {
        let (found, played) = (self.evaluation, played.evaluation);
        if played.mate_by(mover).is_some() {
            return played.lead(mover) > found.lead(mover);
        }
        found.mate_by(!mover).is_none() && played.chances(mover) - found.chances(mover) >= CLEAR_GAIN
    }

    /// The move `played` is known to be mated, but this search of its position saw no mate. It may simply not have
    /// looked as far. So the other moves, best first, are searched for as quick a mate, until one holds out longer.
    pub fn check_defences(&mut self, played: Self, game: &mut Game, engine: &mut Engine, limits: &Limits) {
        let mover = game.position().side_to_move();
        let mut hunt = limits.clone();
        hunt.mate = played.evaluation.mate_by(!mover);
        if hunt.depth.take().is_some() {
            hunt.nodes.get_or_insert(HUNT_NODES);
        }
        let (mut mated, mut longest) = (Vec::from_iter(played.best()), played);
        let mut next = Some(self.clone()).filter(|opinion| opinion.best() != longest.best());
        while let Some(mut other) = next.take().or_else(|| Self::without(&mated, game, engine, limits)) {
            let Some(mv) = other.best() else { break };
            // The best of the rest is mated, so they all are.
            let is_last = other.evaluation.mate_by(!mover).is_some();
            if !is_last && game.play(mv).is_ok() {
                let after = Self::of(game, engine, &hunt);
                game.undo();
                if after.evaluation.mate_by(!mover).is_none() {
                    *self = other;
                    return;
                }
                other = after.before(mv, mover);
            }
            if other.evaluation.lead(mover) > longest.evaluation.lead(mover) {
                longest = other;
            }
            if is_last {
                break;
            }
            mated.push(mv);
        }
        *self = longest;
    }
}
