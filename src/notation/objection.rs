//! Why a move is illegal, in a learner's words.

use super::written::{Step, Written};
use crate::chess::{Bitboard, Castling, Piece, PieceKind, Position, Square, attacks};

/// The first rule that forbids a move which is known to be illegal.
pub(super) fn to(written: Written, position: &Position) -> String {
    let board = Board(position);
    if !position.has_legal_move() {
        let fate = if position.in_check() { "checkmated" } else { "stalemated" };
        return format!("the game is over, as {} is {fate}", position.side_to_move());
    }
    match position.as_meant(written) {
        Written::Castling { is_kingside } => board.against_castling(is_kingside),
        Written::Step(step) => board.against_step(step),
    }
}

fn first(squares: Bitboard) -> Option<Square> {
    squares.into_iter().next()
}

struct Board<'a>(&'a Position);

impl Board<'_> {
    /// "the knight on c3"
    fn describe(&self, square: Square) -> String {
        format!("the {} on {square}", self.0.piece_on(square).map_or("piece", |piece| piece.kind().name()))
    }

    fn enemy_attacking(&self, square: Square, occupied: Bitboard) -> Option<Square> {
        first(self.0.attackers(square, occupied) & self.0.side(!self.0.side_to_move()) & occupied)
    }

    fn against_castling(&self, is_kingside: bool) -> String {
        let (position, us) = (self.0, self.0.side_to_move());
        let (king, occupied) = (position.king(us), position.occupied());
        let mut rooks = (position.castling_rooks() & position.side(us)).into_iter();
        let Some(rook) = rooks.find(|&rook| (rook > king) == is_kingside) else {
            let wing = if is_kingside { "kingside" } else { "queenside" };
            return format!(
                "{us} may not castle {wing}: the king or that rook has moved, or the rook is gone"
            );
        };
        let castling = Castling::new(king, rook);
        if let Some(blocker) = first(castling.must_be_empty() & occupied) {
            return format!("{} is in the way", self.describe(blocker));
        }
        if let Some(checker) = self.enemy_attacking(king, occupied) {
            return format!(
                "the king is in check from {}, and may not castle out of check",
                self.describe(checker)
            );
        }
        let attacked = |square| Some((square, self.enemy_attacking(square, occupied ^ Bitboard::of(rook))?));
        let crossed = attacks::between(king, castling.king_to).into_iter().find_map(attacked);
        match crossed.or_else(|| attacked(castling.king_to)) {
            Some((square, enemy)) => {
                let verb = if crossed.is_some() { "cross" } else { "land on" };
                format!("the king would {verb} {square}, which is attacked by {}", self.describe(enemy))
            }
            None => "the king would be left in check".into(),
        }
    }

    fn against_step(&self, step: Step) -> String {
        let (position, us, to) = (self.0, self.0.side_to_move(), step.to);
        let movers = step.kind.map_or(position.side(us), |kind| position.pieces(us, kind)) & step.origins;
        // Of several pieces, the one meant is the one that comes nearest to making the move.
        let nearness = |&from: &Square| {
            let is_in_line = self.could_reach(from, to);
            (
                is_in_line && self.obstacle(from, to).is_none(),
                is_in_line,
                u8::MAX - from.rank().abs_diff(to.rank()),
            )
        };
        let Some(from) = movers.into_iter().max_by_key(nearness) else { return self.absence(step) };
        if position.side(us).contains(to) {
            return format!("{to} is occupied by {us}'s own {}", self.piece(to).kind());
        }
        if !self.could_reach(from, to) {
            return match movers.has_several() {
                true => {
                    format!("no {} {} can reach {to}", us.to_string().to_lowercase(), self.piece(from).kind())
                }
                false => format!("{} cannot reach {to}", self.describe(from)),
            };
        }
        self.obstacle(from, to)
            .or_else(|| self.danger_to_king(from, to))
            .unwrap_or_else(|| self.against_promotion(from, step))
    }

    fn piece(&self, square: Square) -> Piece {
        self.0.piece_on(square).unwrap_or(Piece::WhitePawn)
    }

    fn absence(&self, step: Step) -> String {
        let us = self.0.side_to_move();
        let (piece, corner) = (step.kind.map_or("piece", PieceKind::name), step.origins.lowest());
        match step.origins {
            square if !square.has_several() && self.0.side(!us).contains(corner) => {
                format!("{} is {}'s, and it is {us}'s move", self.describe(corner), !us)
            }
            square if !square.has_several() => format!("{us} has no {piece} on {corner}"),
            file if file == Bitboard::file(corner.file()) => {
                format!("{us} has no {piece} on the {}-file", corner.file_letter())
            }
            rank if rank == Bitboard::rank(corner.rank()) => {
                format!("{us} has no {piece} on rank {}", corner.rank() + 1)
            }
            _ => format!("{us} has no {piece} to go to {}", step.to),
        }
    }

    /// Whether the move has the right shape, whatever stands in its way.
    fn could_reach(&self, from: Square, to: Square) -> bool {
        let piece = self.piece(from);
        let [from_rank, to_rank] = [from, to].map(|square| square.relative_to(piece.color()).rank());
        let is_push = from.file() == to.file() && (to_rank == from_rank + 1 || to_rank == from_rank + 2);
        attacks::of(piece, from, Bitboard::EMPTY).contains(to) || piece.kind() == PieceKind::Pawn && is_push
    }

    fn obstacle(&self, from: Square, to: Square) -> Option<String> {
        let (position, us) = (self.0, self.0.side_to_move());
        let is_pawn = self.piece(from).kind() == PieceKind::Pawn;
        let is_push = is_pawn && from.file() == to.file();
        let path = attacks::between(from, to) | if is_push { Bitboard::of(to) } else { Bitboard::EMPTY };
        let blockers = (path & position.occupied()).into_iter();
        if let Some(blocker) = blockers.min_by_key(|&square| attacks::between(from, square).len()) {
            return Some(format!("{} is blocked by {}", self.describe(from), self.describe(blocker)));
        }
        if is_push && path.has_several() && from.relative_to(us).rank() != 1 {
            return Some(format!("{} has moved before, so it may go only one square", self.describe(from)));
        }
        if !is_pawn || is_push || position.piece_on(to).is_some() || position.en_passant() == Some(to) {
            return None;
        }
        let passed = Square::new(to.file(), from.rank());
        if from.relative_to(us).rank() != 4 || !position.pieces(!us, PieceKind::Pawn).contains(passed) {
            return Some(format!("a pawn moves diagonally only to capture, and {to} is empty"));
        }
        // A position forgets a double step that cannot be taken, so the king's safety is asked first.
        self.danger_to_king(from, to).or_else(|| {
            Some(format!(
                "{} can be taken en passant only straight after a double step",
                self.describe(passed)
            ))
        })
    }

    fn danger_to_king(&self, from: Square, to: Square) -> Option<String> {
        let position = self.0;
        let king = position.king(position.side_to_move());
        let is_en_passant = self.piece(from).kind() == PieceKind::Pawn
            && from.file() != to.file()
            && position.piece_on(to).is_none();
        let victim = Bitboard::of(if is_en_passant { Square::new(to.file(), from.rank()) } else { to });
        let others = position.occupied() & !Bitboard::of(from) & !victim;
        if from == king {
            let enemy = self.enemy_attacking(to, others)?;
            return Some(format!("the king would be in check on {to} from {}", self.describe(enemy)));
        }
        let enemies = position.side(!position.side_to_move()) & others;
        let enemy = first(position.attackers(king, others | Bitboard::of(to)) & enemies)?;
        Some(match (attacks::between(king, enemy) & position.occupied()).len() {
            0 => format!("the king would still be in check from {}", self.describe(enemy)),
            1 if attacks::between(king, enemy).contains(from) => {
                format!("{} is pinned to the king by {}", self.describe(from), self.describe(enemy))
            }
            _ => format!("taking en passant would expose the king to {}", self.describe(enemy)),
        })
    }

    fn against_promotion(&self, from: Square, step: Step) -> String {
        match self.piece(from).kind() == PieceKind::Pawn && Bitboard::END_RANKS.contains(step.to) {
            true => format!("a pawn that reaches {} must become a queen, rook, bishop or knight", step.to),
            false => "only a pawn that reaches the last rank is promoted".into(),
        }
    }
}
