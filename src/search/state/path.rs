//! The line from the root to the node in hand: making and unmaking moves, and the draws that depend on history.

use std::hint::select_unpredictable;

use super::cuckoo::Cuckoo;
use crate::{
    chess::{Game, Move, PieceKind, Position, attacks, zobrist},
    search::{MAX_PLY, eval::fifty_moves},
};

/// A repetition further back than this would be behind a fifty-move draw.
const HISTORY: usize = 100;
/// With this many entries a `u8` indexes an array without a bounds check.
pub const PLIES: usize = 256;
const _: () = assert!(MAX_PLY + 8 < PLIES);

pub struct Path {
    ply: u8,
    positions: Box<[Position; PLIES]>,
    /// The keys of the game's last `HISTORY` positions before the root, then those of the path.
    keys: [u64; HISTORY + PLIES],
    /// Whether each position up to the root had already occurred before.
    was_repeated: [bool; HISTORY + 1],
    /// How far back a repetition could lie: to a capture, a pawn move, a pass or the start of the game.
    reversible_plies: [u8; PLIES],
    /// A Bloom filter of the keys that far back. Most nodes thus skip a loop whose length the CPU cannot guess.
    earlier_keys: [u64; PLIES],
    /// Part of the table key for as long as a position from before the root could be repeated.
    history_key: u64,
    cuckoo: &'static Cuckoo,
}

impl Path {
    /// For analysis, table entries that may rest on the game's repetitions are set apart, as the next search may be of
    /// another game. In play the history only grows, and the entries are worth more than that.
    pub fn new(game: &Game, is_analysis: bool) -> Self {
        let root = *game.position();
        let reach = game.reversible_plies(game.moves().len()).min(HISTORY);
        let mut path = Self {
            ply: 0,
            positions: Box::new([root; PLIES]),
            keys: [0; _],
            was_repeated: [false; _],
            reversible_plies: [reach as u8; PLIES],
            earlier_keys: [0; _],
            history_key: 0,
            cuckoo: Cuckoo::get(),
        };
        let recent = &game.positions()[game.moves().len() - reach..];
        for (index, position) in (HISTORY - reach..).zip(recent) {
            path.was_repeated[index] = path.keys[..index].contains(&position.key());
            path.keys[index] = position.key();
        }
        path.earlier_keys[0] =
            recent[..reach].iter().fold(0, |all, position| all | filter_bits(position.key()));
        path.history_key = if is_analysis { path.repeated_key() } else { 0 };
        path
    }

    #[inline(always)]
    pub fn ply(&self) -> usize {
        self.ply.into()
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.positions[self.ply()]
    }

    /// The position before the last move. Not for the root.
    #[inline(always)]
    pub fn parent(&self) -> &Position {
        &self.positions[usize::from(self.ply.wrapping_sub(1))]
    }

    #[inline(always)]
    pub fn make(&mut self, mv: Move) {
        let reach = usize::from(self.reversible_plies[self.ply()]) + 1;
        self.descend().make(mv);
        self.record(reach.min(self.position().halfmove_clock() as usize).min(HISTORY));
    }

    #[inline(always)]
    pub fn pass(&mut self) {
        self.descend().pass();
        self.record(0);
    }

    /// The earlier position was never touched, so there is nothing to restore.
    #[inline(always)]
    pub fn unmake(&mut self) {
        self.ply -= 1;
    }

    #[inline(always)]
    fn descend(&mut self) -> &mut Position {
        let parent = self.ply();
        self.ply += 1;
        self.positions[self.ply()] = self.positions[parent];
        &mut self.positions[self.ply()]
    }

    #[inline(always)]
    fn record(&mut self, reversible_plies: usize) {
        self.keys[HISTORY + self.ply()] = self.position().key();
        self.reversible_plies[self.ply()] = reversible_plies as u8;
        let earlier =
            self.earlier_keys[usize::from(self.ply.wrapping_sub(1))] | filter_bits(self.key_before(1));
        self.earlier_keys[self.ply()] = select_unpredictable(reversible_plies > 0, earlier, 0);
    }

    /// Whether the position is drawn by repetition, the fifty-move rule or material. Mate outranks the count.
    #[inline(always)]
    pub fn is_draw(&self) -> bool {
        let position = self.position();
        if position.halfmove_clock() >= 100 {
            return !position.is_checkmate();
        }
        let may_repeat = filter_bits(position.key()) & !self.earlier_keys[self.ply()] == 0;
        may_repeat && self.is_repetition() || position.has_insufficient_material()
    }

    #[inline(always)]
    fn is_repetition(&self) -> bool {
        let mut distance = 4;
        while distance <= self.reach() {
            if self.key_before(distance) == self.position().key() && self.is_drawn_by_repeating(distance) {
                return true;
            }
            distance += 2;
        }
        false
    }

    /// Upcoming repetition: whether the mover has a move back into a position whose repetition draws.
    #[inline(always)]
    pub fn can_force_repetition(&self) -> bool {
        let position = self.position();
        // What the opponent's moves have changed: it must cancel out.
        let mut their_changes = position.key() ^ self.key_before(1) ^ zobrist::BLACK_TO_MOVE;
        let mut distance = 3;
        while distance <= self.reach() {
            their_changes ^=
                self.key_before(distance - 1) ^ self.key_before(distance) ^ zobrist::BLACK_TO_MOVE;
            if their_changes == 0
                && let Some((a, b)) = self.cuckoo.find(position.key() ^ self.key_before(distance))
                && (attacks::between(a, b) & position.occupied()).is_empty()
                && self.is_drawn_by_repeating(distance)
            {
                return true;
            }
            distance += 2;
        }
        false
    }

    /// A key of the positions that have occurred twice and could again: all of the history that a search heeds.
    pub fn repeated_key(&self) -> u64 {
        let keys = &self.keys[HISTORY + self.ply() - self.reach()..=HISTORY + self.ply()];
        let is_second = |&index: &usize| keys[..index].iter().filter(|&&key| key == keys[index]).count() == 1;
        // Under XOR the keys of a there-and-back shuffle would cancel out.
        (0..keys.len()).filter(is_second).fold(0, |all, index| all.wrapping_add(keys[index]))
    }

    pub fn is_back_at_root(&self) -> bool {
        self.position().key() == self.keys[HISTORY]
    }

    /// What can be repeated once inside the tree can be repeated twice. Up to the root it must have been.
    #[inline(always)]
    fn is_drawn_by_repeating(&self, distance: usize) -> bool {
        distance < self.ply() || self.was_repeated[HISTORY + self.ply() - distance]
    }

    #[inline(always)]
    fn reach(&self) -> usize {
        self.reversible_plies[self.ply()].into()
    }

    #[inline(always)]
    fn key_before(&self, distance: usize) -> u64 {
        self.keys[HISTORY + self.ply() - distance]
    }

    #[inline(always)]
    pub fn table_key(&self) -> u64 {
        table_key(self.position()) ^ if self.reach() >= self.ply() { self.history_key } else { 0 }
    }

    /// The table key after a move, right for all but the rare kinds, and known early enough to prefetch.
    #[inline(always)]
    pub fn likely_table_key_after(&self, mv: Move) -> u64 {
        let position = self.position();
        let piece = position.moved_piece(mv);
        let key = position.key()
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::piece(piece, mv.from())
            ^ zobrist::piece(piece, mv.to());
        // Both outcomes are worked out, as the CPU cannot guess which move comes next.
        let victim = position.piece_on(mv.to());
        let capture = zobrist::piece(victim.unwrap_or(piece), mv.to());
        let count = select_unpredictable(piece.kind() == PieceKind::Pawn, 0, position.halfmove_clock() + 1);
        key ^ select_unpredictable(victim.is_some(), capture, fifty_moves::key(count))
    }
}

#[inline(always)]
fn filter_bits(key: u64) -> u64 {
    1 << (key % 64) | 1 << (key >> 58)
}

/// A position's key in the transposition table.
#[inline(always)]
pub fn table_key(position: &Position) -> u64 {
    position.key() ^ fifty_moves::key(position.halfmove_clock())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Variant;

    const SHUFFLE: &str = "g1f3 g8f6 f3g1 f6g8";

    fn path(played: &str, searched: &str) -> Path {
        let mut game = Game::default();
        for text in played.split_whitespace() {
            game.play(game.position().parse_uci(text, Variant::Standard).unwrap()).unwrap();
        }
        let mut path = Path::new(&game, true);
        for text in searched.split_whitespace() {
            match path.position().parse_uci(text, Variant::Standard) {
                Ok(mv) => path.make(mv),
                Err(_) => path.pass(),
            }
        }
        path
    }

    #[test]
    fn one_repetition_draws_only_inside_the_tree() {
        assert!(!path("", SHUFFLE).is_draw());
        assert!(!path(SHUFFLE, "g1f3").is_draw());
        assert!(path(SHUFFLE, SHUFFLE).is_draw());
        assert!(path("", "g1f3 g8f6 f3g1 f6g8 g1f3").is_draw());
    }

    #[test]
    fn only_a_position_that_could_come_a_third_time_is_in_the_key_of_repetitions() {
        assert_eq!(path("g1f3 g8f6 f3g1", "").repeated_key(), 0);
        assert_eq!(path(SHUFFLE, "b1c3").repeated_key(), Position::default().key());
        assert_eq!(path("", SHUFFLE).repeated_key(), Position::default().key());
        assert_ne!(path(SHUFFLE, "g1f3 g8f6 f3g1").repeated_key(), 0);
        assert_eq!(path(SHUFFLE, "e2e4").repeated_key(), 0);
    }

    #[test]
    fn a_pass_hides_earlier_positions() {
        assert!(!path("", "e2e4 pass g1f3 pass f3g1").is_draw());
    }

    #[test]
    fn an_upcoming_repetition_is_seen_exactly_when_it_would_draw() {
        assert!(!path("", "g1f3 g8f6 f3g1").can_force_repetition());
        assert!(path(SHUFFLE, "g1f3 g8f6 f3g1").can_force_repetition());
        assert!(path("", "e2e4 g8f6 g1f3 f6g8").can_force_repetition());
        assert!(!path("", "e2e4 g8f6 g1f3 f6g4").can_force_repetition());
    }
}
