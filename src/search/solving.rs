//! A search for a mate takes turns with the solver, which finds odd mates sooner and alone can rule one out.
//! The search is better at long mates with plain moves, and has a move to give in any case.

use super::{Bound, Event, Line, MAX_DEPTH, root::Root, score, tree::searcher::Searcher};
use crate::{
    mate::{LONGEST_MATE, Solver, Verdict},
    simd::Isa,
};

/// The solver's nodes before the search goes on from depth 1, and then for each node of the search.
const HEAD_START: u64 = 20_000;
const SHARE: u64 = 3;

impl<I: Isa> Searcher<'_, I> {
    /// Only the main thread has one.
    pub fn solver(&self) -> Option<Solver> {
        let request = &self.shared.request;
        let moves = request.limits.mate.filter(|&moves| moves > 0 && self.sink.is_some())?;
        let root_moves = self.shared.root_moves.iter().map(|root_move| root_move.mv).collect();
        Some(Solver::new(&request.game, moves, root_moves, self.shared.table.mebibytes() << 20))
    }

    /// Gives the solver its turn after an iteration. Returns whether that has settled the question.
    pub fn solves(&mut self, solver: &mut Option<Solver>, root: &mut Root) -> bool {
        let (Some(working), Some(moves)) = (solver.as_mut(), self.shared.request.limits.mate) else {
            return false;
        };
        let earned = HEAD_START + SHARE * self.nodes.saturating_sub(working.nodes());
        let turn =
            if self.root_depth == MAX_DEPTH { u64::MAX } else { earned.saturating_sub(working.nodes()) };
        match working.solve(turn, &mut || self.count_node().is_ok()) {
            None => return false,
            Some(Verdict::NoMate) if moves > LONGEST_MATE => {
                *solver = None;
                return false;
            }
            Some(Verdict::NoMate) => self.report(|_| Event::NoMate(moves)),
            Some(Verdict::Mate(line)) => {
                // A proof holds at any depth.
                let depth = line.len().max(self.root_depth as usize) as u32;
                let proof = Line { depth, ..self.line(score::mate_in(line.len()), Bound::Exact, line) };
                root.kept = self.fill(vec![proof], &root.kept);
            }
        }
        true
    }
}
