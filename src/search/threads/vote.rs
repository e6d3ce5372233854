//! Thread voting: which thread's line is played.

use std::collections::HashMap;

use crate::search::{Bound, Line, batch, params, score};

/// Each thread backs its move by its depth and score. A proven result overrides the vote: the quickest win, and of
/// losses the quickest too, as only that thread has seen the best attack.
pub fn elect(lines: &[Line]) -> usize {
    let worst = lines.iter().map(|line| line.value).min().unwrap_or(0);
    let weight = |line: &Line| i64::from(line.depth) * i64::from(line.value - worst + params::vote_base());
    let mut votes = HashMap::<_, i64>::new();
    lines.iter().for_each(|line| *votes.entry(line.moves[0]).or_default() += weight(line));
    let standing = |line: &Line| {
        let (proof, _) = batch::rank(line);
        (score::is_win(line.value), proof, votes[&line.moves[0]], line.bound == Bound::Exact, weight(line))
    };
    // Of equals, the last in this order is the main thread's.
    (0..lines.len()).rev().max_by_key(|&thread| standing(&lines[thread])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{chess::Position, search::WdlModel};

    fn elected(votes: &[(usize, i32, i32)]) -> usize {
        let moves = Position::default().legal_moves();
        let line = |&(mv, depth, value): &(usize, i32, i32)| {
            Line::new(WdlModel::of(&Position::default()), depth, value, Bound::Exact, vec![moves[mv]])
        };
        elect(&votes.iter().map(line).collect::<Vec<_>>())
    }

    #[test]
    fn threads_vote_unless_one_has_a_proof() {
        assert_eq!(elected(&[(0, 10, 30), (1, 10, 30)]), 0);
        assert_eq!(elected(&[(0, 12, 32), (1, 11, 30), (1, 12, 30)]), 2);
        assert_eq!(
            elected(&[(0, 20, 900), (0, 20, 900), (1, 9, score::mate_in(9)), (2, 9, score::mate_in(7))]),
            3
        );
    }
}
