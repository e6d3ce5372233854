//! Ranking the root moves, so that a won ending is won within the fifty-move rule.

use super::{Tablebases, Verdict};
use crate::chess::{Game, Move, Position};

/// While a result is settled by this fifty-move count there is no hurry, and the search may choose freely.
/// It plays more natural moves than the tables, which would give up a queen to reset the count.
const UNHURRIED: i32 = 80;
/// Above any distance in a table.
const SPAN: i32 = 1 << 14;

/// What the tables say of a root move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    /// Higher is better. The search chooses among equals.
    pub rank: i32,
    /// 1, 0 or -1 for the mover, with the fifty-move count as it stands. `None` if that is not known.
    pub result: Option<i32>,
}

/// One ranking for each move. With no distance table they are by verdict alone, which makes no progress by itself.
pub fn rank_moves(tables: &Tablebases, game: &Game, moves: &[Move]) -> Option<Vec<Ranking>> {
    let root = game.position();
    let plies = game.moves().len();
    let reversible = &game.positions()[plies - game.reversible_plies(plies).min(100)..];
    let count = |position: &Position| reversible.iter().filter(|earlier| earlier.repeats(position)).count();
    let has_repeated = reversible.iter().any(|position| count(position) > 1);
    let by_distance = moves.iter().map(|&mv| {
        let next = root.after(mv);
        let distance = if count(&next) >= 2 { 0 } else { distance_by(tables, &next)? };
        let clock = if next.halfmove_clock() == 0 { 0 } else { root.halfmove_clock() as i32 };
        Some(rank_by_distance(distance, clock, has_repeated))
    });
    let by_verdict = moves
        .iter()
        .map(|&mv| Some(Ranking { rank: -(tables.verdict(&root.after(mv))? as i32), result: None }));
    by_distance.collect::<Option<_>>().or_else(|| by_verdict.collect())
}

/// The root's distance to zeroing by way of `next`.
fn distance_by(tables: &Tablebases, next: &Position) -> Option<i32> {
    if next.is_checkmate() {
        return Some(1);
    }
    if next.halfmove_clock() > 0 {
        return tables.distance_to_zeroing(next).map(|distance| -distance - distance.signum());
    }
    Some(match tables.verdict(next)? {
        Verdict::Loss => 1,
        Verdict::SavedLoss => 101,
        Verdict::Draw => 0,
        Verdict::SpoiltWin => -101,
        Verdict::Win => -1,
    })
}

/// Quick wins first and quick losses last. One that the count spoils still ranks on its side of a plain draw.
fn rank_by_distance(distance: i32, clock: i32, has_repeated: bool) -> Ranking {
    let count_at_zeroing = clock.min(99) + distance.abs();
    let urgency = if count_at_zeroing <= UNHURRIED && !has_repeated { 0 } else { count_at_zeroing };
    let result = if count_at_zeroing <= 100 { distance.signum() } else { 0 };
    Ranking { rank: distance.signum() * (SPAN - urgency), result: Some(result) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wins_are_equal_until_the_count_or_a_repetition_presses() {
        assert_eq!(rank_by_distance(5, 10, false), rank_by_distance(31, 10, false));
        assert!(rank_by_distance(5, 10, true).rank > rank_by_distance(7, 10, true).rank);
        let late = [5, 9, 11, 0, -12, -10, -4].map(|distance| rank_by_distance(distance, 90, false));
        assert!(late.is_sorted_by(|a, b| a.rank > b.rank));
        assert_eq!(late.map(|ranking| ranking.result.unwrap()), [1, 1, 0, 0, 0, -1, -1]);
    }
}
