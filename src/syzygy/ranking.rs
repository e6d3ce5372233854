//! Ranking the root moves, so that a won ending is won within the fifty-move rule.

use super::{Dtz, Tablebases, Wdl};
use crate::chess::{Color, Game, Move, PieceKind, Position};

/// While a result is settled by this fifty-move count there is no hurry, and the search may choose freely.
/// It plays more natural moves than the tables, which would give up a queen to reset the count.
const UNHURRIED: i32 = 80;
/// Above any urgency.
const SPAN: i32 = 1 << 14;

/// What the tables say of a root move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    /// Higher is better, and the search chooses among equals. A move that ranks above zero does not lose,
    /// and one that ranks below does not win.
    pub rank: i32,
    /// 1, 0 or -1 for the mover, with the fifty-move count as it stands. `None` if that is not certain.
    pub result: Option<i32>,
    /// The root's distance to zeroing by way of this move, as in [`Dtz`]. Zero with no DTZ table.
    pub distance: i32,
}

/// One ranking for each move. With no DTZ table they are by WDL alone, which makes no progress by itself.
pub fn rank_moves(
    tables: &Tablebases,
    game: &Game,
    moves: &[Move],
    fifty_move_rule: bool,
) -> Option<Vec<Ranking>> {
    let root = game.position();
    let plies = game.moves().len();
    let reversible = &game.positions()[plies - game.reversible_plies(plies).min(100)..];
    let count = |position: &Position| reversible.iter().filter(|earlier| earlier.repeats(position)).count();
    let has_repeated = reversible.iter().any(|position| count(position) > 1);
    let by_dtz = moves.iter().map(|&mv| {
        let next = root.after(mv);
        let dtz = if count(&next) >= 2 { exactly(0) } else { dtz_by(tables, &next)? };
        let clock = if next.halfmove_clock() == 0 { 0 } else { root.halfmove_clock() as i32 };
        let ranking = rank_by_dtz(dtz, clock, has_repeated);
        Some(if fifty_move_rule { ranking } else { Ranking { result: Some(dtz.plies.signum()), ..ranking } })
    });
    let by_wdl = moves.iter().map(|&mv| {
        let rank = -(tables.wdl(&root.after(mv))?.under_rule(fifty_move_rule) as i32);
        // The count can spoil a win, but never a draw.
        Some(Ranking { rank, result: (rank.abs() < Wdl::Win as i32).then_some(0), distance: 0 })
    });
    by_dtz.collect::<Option<_>>().or_else(|| by_wdl.collect())
}

fn exactly(plies: i32) -> Dtz {
    Dtz { plies, is_rounded: false }
}

/// The root's distance to zeroing by way of `next`.
fn dtz_by(tables: &Tablebases, next: &Position) -> Option<Dtz> {
    if next.is_checkmate() {
        return Some(exactly(1));
    }
    if next.halfmove_clock() > 0 {
        let dtz = unround(tables.dtz(next)?, next);
        return Some(Dtz { plies: -dtz.plies - dtz.plies.signum(), ..dtz });
    }
    Some(exactly(match tables.wdl(next)? {
        Wdl::Loss => 1,
        Wdl::BlessedLoss => 101,
        Wdl::Draw => 0,
        Wdl::CursedWin => -101,
        Wdl::Win => -1,
    }))
}

/// If the zeroing move must be the winner's, the distance is odd on the winner's turn and even on the loser's.
fn unround(dtz: Dtz, position: &Position) -> Dtz {
    let is_winning = dtz.plies > 0;
    let winner = if is_winning { position.side_to_move() } else { !position.side_to_move() };
    if !dtz.is_rounded || loser_may_zero(position, winner) {
        return dtz;
    }
    let is_short = (dtz.plies % 2 != 0) != is_winning;
    exactly(dtz.plies + dtz.plies.signum() * i32::from(is_short))
}

/// Whether the loser has a pawn to move, or could capture and still lose.
fn loser_may_zero(position: &Position, winner: Color) -> bool {
    let pieces = |color| position.side(color) & !position.kind(PieceKind::King);
    let minors = position.kind(PieceKind::Knight) | position.kind(PieceKind::Bishop);
    let needs_every_piece = match pieces(winner).len() {
        1 => true,
        2 => (pieces(winner) & !minors | pieces(!winner)).is_empty(),
        _ => false,
    };
    position.pieces(!winner, PieceKind::Pawn).any() || !needs_every_piece
}

/// Quick wins first and quick losses last. One that the count spoils still ranks on its side of a plain draw.
fn rank_by_dtz(dtz: Dtz, clock: i32, has_repeated: bool) -> Ranking {
    let earliest_count = clock.min(99) + dtz.plies.abs();
    let latest_count = earliest_count + i32::from(dtz.is_rounded);
    let urgency = if latest_count <= UNHURRIED && !has_repeated { 0 } else { earliest_count + latest_count };
    let result = match (earliest_count, latest_count) {
        (_, ..=100) => Some(dtz.plies.signum()),
        (101.., _) => Some(0),
        _ => None,
    };
    Ranking { rank: dtz.plies.signum() * (SPAN - urgency), result, distance: dtz.plies }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wins_are_equal_until_the_count_or_a_repetition_presses() {
        let rank = |plies, has_repeated| rank_by_dtz(exactly(plies), 10, has_repeated).rank;
        assert_eq!(rank(5, false), rank(31, false));
        assert!(rank(5, true) > rank(7, true));
        let late = [5, 9, 11, 0, -12, -10, -4].map(|plies| rank_by_dtz(exactly(plies), 90, false));
        assert!(late.is_sorted_by(|a, b| a.rank > b.rank));
        assert_eq!(late.map(|ranking| ranking.result.unwrap()), [1, 1, 0, 0, 0, -1, -1]);
    }

    #[test]
    fn a_rounded_distance_that_ends_on_the_limit_is_no_certainty() {
        let rounded = |plies| rank_by_dtz(Dtz { plies, is_rounded: true }, 90, false);
        let results = [9, 10, 11, -10].map(|plies| rounded(plies).result);
        assert_eq!(results, [Some(1), None, Some(0), None]);
        assert!(rounded(10).rank < rank_by_dtz(exactly(10), 90, false).rank);
    }
}
