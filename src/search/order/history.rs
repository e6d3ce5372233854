//! Move histories: how often a move has caused a cutoff, seen in several contexts.

use bytemuck::Zeroable;

use crate::{
    chess::{Bitboard, Color, Move, Piece, PieceKind, Position, Square},
    search::params,
    simd,
};

const LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;
/// How many half-moves back each continuation history looks.
pub const CONTINUATION_PLIES: [usize; 4] = [1, 2, 4, 6];

/// The piece-to index: a move as its piece and target square, which mean much the same in other positions.
/// The default stands for a pass, or for no move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Arrival(u16);

impl Arrival {
    pub const COUNT: usize = 12 * 64;

    /// No real move is the default, which is a white pawn arriving on a1.
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.moved_piece(mv), mv.to())
    }

    #[inline(always)]
    fn new(piece: Piece, to: Square) -> Self {
        Self((piece.index() * 64 + to.index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// An earlier move of the line. A capture calls for other replies than a quiet move to the same square.
/// The default stands for a pass, or for no move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Continuation(u16);

impl Continuation {
    const COUNT: usize = 2 * Arrival::COUNT;

    #[inline(always)]
    pub fn new(arrival: Arrival, is_noisy: bool) -> Self {
        Self(arrival.0 * 2 + u16::from(is_noisy))
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0.into()
    }
}

/// A running average with gravity: the nearer it is to the limit, the less a push that way moves it.
#[derive(Clone, Copy, Zeroable)]
pub struct Counter(pub i16);

impl Counter {
    #[inline(always)]
    pub fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub fn add(&mut self, bonus: i32) {
        self.add_with_gravity(bonus, self.get());
    }

    /// The push is damped by how near `level` is to the limit.
    #[inline(always)]
    fn add_with_gravity(&mut self, bonus: i32, level: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 = (self.get() + bonus - level * bonus.abs() / LIMIT).clamp(-LIMIT, LIMIT) as i16;
    }
}

/// What the histories know of a position.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// The moves made [`CONTINUATION_PLIES`] ago.
    pub earlier: [Continuation; CONTINUATION_PLIES.len()],
}

type ByArrival<T> = [T; Arrival::COUNT];
/// By whether each of a move's two squares is attacked, and then by the squares.
type Butterfly = [[[Counter; Square::COUNT]; Square::COUNT]; 4];

#[derive(Zeroable)]
#[repr(align(64))]
pub struct History {
    /// Butterfly history: by side.
    main: [Butterfly; Color::COUNT],
    /// Continuation history: by an earlier move. Its colour tells a reply from a follow-up.
    continuation: [ByArrival<Counter>; Continuation::COUNT],
    /// Pawn history: by pawn structure.
    pawn: [ByArrival<Counter>; PAWN_STRUCTURES],
    /// Capture history: by victim, and whether it is defended.
    noisy: ByArrival<[[Counter; 2]; PieceKind::COUNT]>,
}

impl History {
    /// History ageing: the game has moved on since the last search, and bare squares mean less than they did.
    #[inline(always)]
    pub fn fade(&mut self) {
        // In 65,536ths, which vectors of 16 bits can multiply by.
        let lost = i32::from(((100 - params::history_kept_percent()) * 65_536 / 100) as i16);
        for counter in self.main.as_flattened_mut().as_flattened_mut().as_flattened_mut() {
            counter.0 -= ((counter.get() * lost) >> 16) as i16;
        }
    }

    #[inline(always)]
    pub fn of_quiets(&self, position: &Position, context: &Context) -> QuietHistory<'_> {
        QuietHistory {
            threats: context.threats,
            main: &self.main[position.side_to_move()],
            continuations: self.continuations(context),
            pawn: &self.pawn[pawn_index(position)],
        }
    }

    #[inline(always)]
    fn continuations(&self, context: &Context) -> Continuations<'_> {
        let after = |index: usize| &self.continuation[context.earlier[index].index()];
        Continuations([after(0), after(1), after(2), after(3)])
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, context: &Context, mv: Move) -> i32 {
        let is_defended = usize::from(context.threats.contains(mv.to()));
        self.noisy[Arrival::of(position, mv).index()][victim(position, mv)][is_defended].get()
    }

    /// Rewards a move, or with a negative bonus penalises it, in every table that covers it.
    #[inline(always)]
    pub fn update(&mut self, position: &Position, context: &Context, mv: Move, bonus: i32) {
        let arrival = Arrival::of(position, mv).index();
        if mv.is_noisy() {
            let is_defended = usize::from(context.threats.contains(mv.to()));
            return self.noisy[arrival][victim(position, mv)][is_defended].add(bonus);
        }
        self.update_main(position.side_to_move(), context, mv, bonus);
        self.pawn[pawn_index(position)][arrival].add(bonus);
        self.update_continuations(context, Arrival::of(position, mv), bonus);
    }

    /// The counters are read as a sum, so they share their gravity: each learns what the others have missed.
    #[inline(always)]
    pub fn update_continuations(&mut self, context: &Context, arrival: Arrival, bonus: i32) {
        let level = self.continuations(context).get(arrival) / 2;
        for (earlier, distance) in context.earlier.into_iter().zip(CONTINUATION_PLIES) {
            if earlier != Continuation::default() {
                // A move so far back has less to do with it.
                let bonus = if distance > 4 { bonus / 2 } else { bonus };
                self.continuation[earlier.index()][arrival.index()].add_with_gravity(bonus, level);
            }
        }
    }

    #[inline(always)]
    pub fn update_main(&mut self, mover: Color, context: &Context, mv: Move, bonus: i32) {
        let (from, to) = (mv.from(), mv.to());
        self.main[mover][threat_index(context.threats, from, to)][from][to].add(bonus);
    }
}

/// The parts of the histories that speak of one node's quiet moves, looked up once for all of them.
#[derive(Clone, Copy)]
pub struct QuietHistory<'a> {
    threats: Bitboard,
    main: &'a Butterfly,
    continuations: Continuations<'a>,
    pawn: &'a ByArrival<Counter>,
}

impl QuietHistory<'_> {
    #[inline(always)]
    pub fn get(&self, piece: Piece, from: Square, to: Square) -> i32 {
        let arrival = Arrival::new(piece, to);
        self.main[threat_index(self.threats, from, to)][from][to].get()
            + self.continuations.get(arrival)
            + (self.pawn[arrival.index()].get() >> 1)
    }

    /// Fetches what [`Self::get`] is likely to read: the mover's half of the board for every kind of piece.
    #[inline(always)]
    pub fn prefetch(&self, mover: Color) {
        // The rows of the older moves were read higher up the line.
        let [last, second_last, ..] = self.continuations.0;
        for row in [last, second_last, self.pawn] {
            for kind in PieceKind::ALL {
                simd::prefetch(&row[Piece::new(mover, kind).index() * 64 + mover.index() * 32]);
            }
        }
    }
}

/// The continuation history after each of a context's earlier moves.
#[derive(Clone, Copy)]
struct Continuations<'a>([&'a ByArrival<Counter>; CONTINUATION_PLIES.len()]);

impl Continuations<'_> {
    #[inline(always)]
    fn get(&self, arrival: Arrival) -> i32 {
        let [last, second_last, fourth_last, sixth_last] = self.0;
        let after = |earlier: &ByArrival<Counter>| earlier[arrival.index()].get();
        after(last) + after(second_last) + ((3 * after(fourth_last) + 2 * after(sixth_last)) >> 3)
    }
}

/// For the move that caused a cutoff at this depth.
#[inline(always)]
pub fn bonus(depth: i32) -> i32 {
    (params::history_bonus_per_ply() * (2 * depth - 1) / 2).min(params::history_bonus_cap())
}

/// For each move that was tried before it. Negative.
#[inline(always)]
pub fn penalty(depth: i32) -> i32 {
    -(params::history_penalty_per_ply() * (2 * depth - 1) / 2).min(params::history_penalty_cap())
}

#[inline(always)]
fn threat_index(threats: Bitboard, from: Square, to: Square) -> usize {
    usize::from(threats.contains(from)) * 2 + usize::from(threats.contains(to))
}

#[inline(always)]
fn pawn_index(position: &Position) -> usize {
    position.pawn_key() as usize % PAWN_STRUCTURES
}

/// No king is ever taken, so its slot serves promotions that capture nothing.
#[inline(always)]
fn victim(position: &Position, mv: Move) -> PieceKind {
    position.captured_piece(mv).map_or(PieceKind::King, |victim| victim.kind())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_nears_its_limit_and_never_passes_it() {
        let mut counter = Counter(0);
        for bonus in [1_000_000, -3000] {
            for _ in 0..200 {
                counter.add(bonus);
                assert!(counter.get().abs() <= LIMIT);
            }
            assert!(counter.get() * bonus.signum() > LIMIT - 10);
        }
    }

    #[test]
    fn a_reply_to_a_capture_is_learned_apart_from_a_reply_to_a_quiet_move() {
        let position = Position::default();
        let arrival = Arrival::of(&position, position.legal_moves()[0]);
        let after = |is_noisy| {
            let mut context = Context::default();
            context.earlier[0] = Continuation::new(arrival, is_noisy);
            context
        };
        let mut history = bytemuck::zeroed_box::<History>();
        for _ in 0..200 {
            history.update_continuations(&after(true), arrival, 3000);
        }
        assert_eq!(history.continuations(&after(true)).get(arrival), LIMIT);
        assert_eq!(history.continuations(&after(false)).get(arrival), 0);
    }

    #[test]
    fn bonuses_grow_with_depth_up_to_their_caps() {
        assert!(0 < bonus(1) && bonus(1) < bonus(2) && bonus(200) == params::history_bonus_cap());
        assert!(0 > penalty(1) && penalty(1) > penalty(2) && penalty(200) == -params::history_penalty_cap());
    }
}
