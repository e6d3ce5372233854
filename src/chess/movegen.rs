//! Legal move generation. One generator serves the search, the legality test and perft.

use super::{Bitboard, Castling, Color, Move, MoveKind, PieceKind, Position, Square, attacks};

/// No side has more moves than fifteen queens and a king. The record for a real game's material is 218.
pub(crate) const MAX_MOVES: usize = 15 * 27 + 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Captures and promotions.
    Noisy,
    Quiet,
    All,
}

impl Stage {
    #[inline(always)]
    fn has_noisy(self) -> bool {
        self != Self::Quiet
    }

    #[inline(always)]
    fn has_quiet(self) -> bool {
        self != Self::Noisy
    }
}

/// Receives moves a set at a time, so that counting them needs no loop.
pub(crate) trait Sink {
    /// A move to each of `targets`, from the square that `origin` gives for it. Like pieces stand on all of those.
    fn add(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square);

    /// The moves of one piece to those of `targets` that are among `enemies` or `empty`.
    #[inline(always)]
    fn add_piece(&mut self, from: Square, targets: Bitboard, enemies: Bitboard, empty: Bitboard) {
        self.add(targets & enemies, MoveKind::CAPTURE, |_| from);
        self.add(targets & empty, MoveKind::QUIET, |_| from);
    }
}

/// Visits the moves one by one.
pub(crate) struct Each<F>(pub F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square) {
        for to in targets {
            self.0(Move::new(origin(to), to, kind));
        }
    }
}

struct Count(u32);

impl Sink for Count {
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, _: MoveKind, _: impl Fn(Square) -> Square) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn add_piece(&mut self, _: Square, targets: Bitboard, enemies: Bitboard, empty: Bitboard) {
        self.0 += (targets & (enemies | empty)).len();
    }
}

/// Looks for one move among those of the piece that would make it.
struct Find {
    wanted: Move,
    found: bool,
}

impl Sink for Find {
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, kind: MoveKind, _: impl Fn(Square) -> Square) {
        self.found |= (kind == self.wanted.kind()) & targets.contains(self.wanted.to());
    }
}

/// Picks a move by its number, and passes over whole sets on the way.
#[cfg(any(test, feature = "internals"))]
struct Nth {
    /// It wraps once the move is found.
    to_skip: u32,
    found: Option<Move>,
}

#[cfg(any(test, feature = "internals"))]
impl Sink for Nth {
    #[inline(always)]
    fn add(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square) {
        if self.to_skip < targets.len() {
            self.found =
                targets.into_iter().nth(self.to_skip as usize).map(|to| Move::new(origin(to), to, kind));
        }
        self.to_skip = self.to_skip.wrapping_sub(targets.len());
    }
}

/// For the training tools. Any release may change these.
#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
impl Position {
    /// The move at this index of [`Self::legal_moves`], without listing them.
    #[inline(always)]
    pub fn nth_move(&self, index: u32) -> Option<Move> {
        self.generate(self.side_to_move, Stage::All, Nth { to_skip: index, found: None }).found
    }

    /// Visits the legal captures and promotions.
    #[inline(always)]
    pub fn for_each_noisy_move(&self, visit: impl FnMut(Move)) {
        self.for_each_move(Stage::Noisy, visit);
    }
}

impl Position {
    /// Every legal move, whether or not a draw has ended the game. The order is not specified.
    /// [`Self::move_list`] gives them without allocating.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.for_each_move(Stage::All, |mv| moves.push(mv));
        moves
    }

    /// Whether a move, which may come from another position, is legal here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        self.generate_from(mv.from(), Find { wanted: mv, found: false }).found
    }

    pub(crate) fn has_legal_move(&self) -> bool {
        self.count_moves() > 0
    }

    #[inline(always)]
    pub(crate) fn count_moves(&self) -> u32 {
        // With the colour a constant, the pawns' shifts and ranks are too.
        match self.side_to_move {
            Color::White => self.generate(Color::White, Stage::All, Count(0)).0,
            Color::Black => self.generate(Color::Black, Stage::All, Count(0)).0,
        }
    }

    #[inline(always)]
    pub(crate) fn for_each_move(&self, stage: Stage, visit: impl FnMut(Move)) {
        self.generate(self.side_to_move, stage, Each(visit));
    }

    /// For a caller who has the [`threats`](Self::threats) already.
    #[inline(always)]
    pub(crate) fn generate_under(&self, threats: Bitboard, stage: Stage, sink: impl Sink) {
        Generator { threats: Some(threats), ..Generator::new(self, self.side_to_move, stage, sink) }.all();
    }

    /// The legal moves of the piece on `from`.
    pub(crate) fn for_each_move_from(&self, from: Square, visit: impl FnMut(Move)) {
        self.generate_from(from, Each(visit));
    }

    /// `us` is the side to move.
    #[inline(always)]
    fn generate<S: Sink>(&self, us: Color, stage: Stage, sink: S) -> S {
        Generator::new(self, us, stage, sink).all()
    }

    #[inline(always)]
    fn generate_from<S: Sink>(&self, from: Square, sink: S) -> S {
        let mut generator = Generator::new(self, self.side_to_move, Stage::All, sink);
        match self.piece_on(from).filter(|piece| piece.color() == self.side_to_move).map(|piece| piece.kind())
        {
            Some(PieceKind::Pawn) => generator.pawns(Bitboard::of(from)),
            Some(PieceKind::King) => generator.king(),
            Some(_) => generator.pieces(Bitboard::of(from)),
            None => {}
        }
        generator.sink
    }

    /// The mover's pawns that may take en passant on `target`. Two pieces leave one rank, so pins do not tell.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let us = self.side_to_move;
        let victim = Bitboard::of(target.offset(-us.forward()));
        let mut capturers = Bitboard::EMPTY;
        for from in attacks::pawn(!us, target) & self.pieces(us, PieceKind::Pawn) {
            let occupied = self.occupied() ^ Bitboard::of(from) ^ victim | Bitboard::of(target);
            if (self.attackers(self.king(us), occupied) & self.side(!us) & !victim).is_empty() {
                capturers |= Bitboard::of(from);
            }
        }
        capturers
    }
}

struct Generator<'a, S> {
    position: &'a Position,
    sink: S,
    us: Color,
    stage: Stage,
    king: Square,
    enemies: Bitboard,
    empty: Bitboard,
    /// Where a piece other than the king must land to leave no check standing.
    evasions: Bitboard,
    /// The enemy's attacks, if they are known.
    threats: Option<Bitboard>,
}

impl<'a, S: Sink> Generator<'a, S> {
    #[inline(always)]
    fn new(position: &'a Position, us: Color, stage: Stage, sink: S) -> Self {
        let (king, checkers) = (position.king(us), position.checkers);
        let evasions = if checkers.is_empty() {
            Bitboard::ALL
        } else if checkers.has_several() {
            Bitboard::EMPTY
        } else {
            checkers | attacks::between(king, checkers.lowest())
        };
        Self {
            position,
            sink,
            us,
            stage,
            king,
            enemies: position.side(!us),
            empty: !position.occupied(),
            evasions,
            threats: None,
        }
    }

    #[inline(always)]
    fn all(mut self) -> S {
        let ours = self.position.side(self.us);
        self.pawns(ours & self.position.kind(PieceKind::Pawn));
        self.pieces(ours);
        self.king();
        self.sink
    }

    #[inline(always)]
    fn pawns(&mut self, pawns: Bitboard) {
        let pinned = self.position.pinned;
        self.pawns_within(pawns & !pinned, self.evasions);
        for pawn in pawns & pinned {
            self.pawns_within(Bitboard::of(pawn), self.evasions & attacks::ray(self.king, pawn));
        }
        if self.stage.has_noisy()
            && let Some(target) = self.position.en_passant
        {
            for from in self.position.en_passant_capturers(target) & pawns {
                self.sink.add(Bitboard::of(target), MoveKind::EN_PASSANT, |_| from);
            }
        }
    }

    #[inline(always)]
    fn pawns_within(&mut self, pawns: Bitboard, allowed: Bitboard) {
        let us = self.us;
        let forward = us.forward();
        let advanced = pawns.shift(forward) & self.empty;
        if self.stage.has_noisy() {
            for (edge, step) in [(0, forward - 1), (7, forward + 1)] {
                let captures = (pawns & !Bitboard::file(edge)).shift(step) & self.enemies & allowed;
                self.sink.add(captures & !Bitboard::END_RANKS, MoveKind::CAPTURE, |to| to.offset(-step));
                self.promotions(captures, MoveKind::CAPTURE, step);
            }
            self.promotions(advanced & allowed, MoveKind::QUIET, forward);
        }
        if self.stage.has_quiet() {
            let third_rank = Bitboard::rank(Square::A3.relative_to(us).rank());
            let doubled = (advanced & third_rank).shift(forward) & self.empty;
            self.sink
                .add(advanced & allowed & !Bitboard::END_RANKS, MoveKind::QUIET, |to| to.offset(-forward));
            self.sink.add(doubled & allowed, MoveKind::DOUBLE_STEP, |to| to.offset(-2 * forward));
        }
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, kind: MoveKind, step: i8) {
        let targets = targets & Bitboard::END_RANKS;
        if targets.any() {
            for piece in [PieceKind::Queen, PieceKind::Knight, PieceKind::Rook, PieceKind::Bishop] {
                self.sink.add(targets, kind.promoting_to(piece), |to| to.offset(-step));
            }
        }
    }

    /// The moves of the knights, bishops, rooks and queens among `pieces`.
    #[inline(always)]
    fn pieces(&mut self, pieces: Bitboard) {
        let position = self.position;
        let (free, occupied) = (pieces & !position.pinned, !self.empty);
        for from in free & position.kind(PieceKind::Knight) {
            self.add(from, attacks::knight(from) & self.evasions);
        }
        for from in free & position.diagonal_sliders() {
            self.add(from, attacks::bishop(from, occupied) & self.evasions);
        }
        for from in free & position.straight_sliders() {
            self.add(from, attacks::rook(from, occupied) & self.evasions);
        }
        let sliding_along_pin = attacks::diagonals(self.king) & position.diagonal_sliders()
            | attacks::straights(self.king) & position.straight_sliders();
        for from in pieces & position.pinned & sliding_along_pin {
            let reach = attacks::queen(from, occupied);
            self.add(from, reach & attacks::ray(self.king, from) & self.evasions);
        }
    }

    #[inline(always)]
    fn king(&mut self) {
        let position = self.position;
        let mut rooks = Bitboard::EMPTY;
        let mut steps = Bitboard::EMPTY;
        if self.stage.has_noisy() {
            steps |= attacks::king(self.king) & self.enemies;
        }
        if self.stage.has_quiet() {
            steps |= attacks::king(self.king) & self.empty;
            rooks = self.unobstructed_castling_rooks();
        }
        // The enemy's attacks cost more than all the rest, and a hemmed-in king does not need them.
        if self.threats.is_none() && (steps | rooks).is_empty() {
            return;
        }
        let threats = match self.threats {
            Some(threats) => threats,
            None => position.attacked_by(!self.us),
        };
        self.add(self.king, steps & !threats);
        for rook in rooks {
            // In Chess960 the rook may be what shields the king from a slider on the back rank.
            let is_shield = position.pinned.contains(rook);
            if !is_shield && (Castling::new(self.king, rook).king_path() & threats).is_empty() {
                let king = self.king;
                self.sink.add(Bitboard::of(rook), MoveKind::CASTLE, |_| king);
            }
        }
    }

    #[inline(always)]
    fn unobstructed_castling_rooks(&self) -> Bitboard {
        let mut rooks = Bitboard::EMPTY;
        if !self.position.in_check() {
            for rook in self.position.castling_rooks & !self.enemies {
                // The first test is the cheaper, and nearly always decides.
                let is_free = |squares: Bitboard| (squares & !self.empty).is_empty();
                if is_free(attacks::between(self.king, rook))
                    && is_free(Castling::new(self.king, rook).must_be_empty())
                {
                    rooks |= Bitboard::of(rook);
                }
            }
        }
        rooks
    }

    #[inline(always)]
    fn add(&mut self, from: Square, targets: Bitboard) {
        let enemies = if self.stage.has_noisy() { self.enemies } else { Bitboard::EMPTY };
        let empty = if self.stage.has_quiet() { self.empty } else { Bitboard::EMPTY };
        self.sink.add_piece(from, targets, enemies, empty);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random_games;

    #[test]
    fn the_stages_split_the_legal_moves() {
        for position in random_games::positions(60) {
            let (noisy, quiet): (Vec<_>, Vec<_>) =
                position.legal_moves().iter().partition(|mv| mv.is_noisy());
            for (stage, expected) in [(Stage::Noisy, noisy), (Stage::Quiet, quiet)] {
                let mut moves = Vec::new();
                position.for_each_move(stage, |mv| moves.push(mv));
                assert_eq!(moves, expected, "{position:?}");
            }
        }
    }

    #[test]
    fn moves_by_number_are_those_of_the_list() {
        for position in random_games::positions(12) {
            let numbered: Vec<_> = (0..).map_while(|index| position.nth_move(index)).collect();
            assert_eq!(numbered, position.legal_moves(), "{position:?}");
        }
    }

    #[test]
    fn of_all_bit_patterns_only_the_generated_moves_are_legal() {
        for position in random_games::positions(12).step_by(17) {
            let accepted: Vec<_> =
                (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv)).collect();
            let mut generated = position.legal_moves();
            generated.sort_by_key(|mv| mv.bits());
            assert_eq!(accepted, generated, "{position:?}");
        }
    }
}
