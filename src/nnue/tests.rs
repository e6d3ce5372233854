use std::{collections::HashSet, sync::Arc};

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Evaluator, Network,
    network::MAX_EVAL,
    shape::Architecture::{Pairwise, Squared},
    weights::Weights,
};
use crate::{
    chess::{Color, Game, MoveKind, Piece, PieceKind, Position, Square, Variant, attacks, random_games},
    simd::{CpuLevel, with_isa},
};

fn evaluator(weights: &Weights, max_moves: usize) -> Evaluator {
    Evaluator::new(Arc::new(Network::from_bytes(&weights.to_bytes()).unwrap()), max_moves)
}

fn counts(attacker: Piece, victim: Piece) -> bool {
    use PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
    let is_left_out = match (attacker.kind(), victim.kind()) {
        (_, King) | (Pawn | Queen, Pawn) => true,
        (Queen, _) | (_, Queen) | (Knight | Bishop | King, Rook) => attacker.color() == victim.color(),
        _ => false,
    };
    !is_left_out
}

/// The inputs for threats and pawn pairs in a mirrored network, as `tuning/FORMATS.md` defines them.
fn threat_rows(position: &Position, side: Color) -> HashSet<usize> {
    let mirror = if position.king(side).file() >= 4 { 7 } else { 0 };
    let seen = |square: Square| square.relative_to(side).index() ^ mirror;
    let code = |piece: Piece| 2 * piece.kind().index() + usize::from(piece.color() != side);
    let pawn = |square, piece| 12 * (seen(square) % 8) + 2 * (seen(square) / 8 - 1) + code(piece);
    let mut inputs = HashSet::new();
    for (from, first) in position.men() {
        for (to, second) in position.men() {
            if first.kind() == PieceKind::Pawn && second.kind() == PieceKind::Pawn {
                let (low, high) = (pawn(from, first), pawn(to, second));
                if low < high && from.file().abs_diff(to.file()) <= 1 {
                    inputs.insert(7680 + 24 * low + high - low);
                }
            } else if counts(first, second) && attacks::of(first, from, position.occupied()).contains(to) {
                inputs.insert(640 * code(first) + 64 * code(second) + seen(to));
            }
        }
    }
    inputs
}

/// The network's definition, with no increments and no kernels.
fn recompute(weights: &Weights, position: &Position) -> i32 {
    let (shape, us) = (&weights.shape, position.side_to_move());
    let bucket = shape.output_bucket(position.occupied().len());
    let indices = (0..shape.architecture.outputs()).map(|output| output * shape.output_buckets + bucket);
    let mut totals: Vec<_> = indices.clone().map(|index| i64::from(weights.output_biases[index])).collect();
    for (half, color) in [us, !us].into_iter().enumerate() {
        let (view, mut sums) = (shape.view(color, position.king(color)), weights.feature_biases.clone());
        for (square, piece) in position.men() {
            let row = &weights.feature_weights[view.feature(piece, square) * shape.width..];
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
        }
        for input in threat_rows(position, color) {
            let row = &weights.threat_weights[input * shape.threat_width..][..shape.threat_width];
            sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += i16::from(weight));
        }
        let clipped = |neuron: usize, one| i64::from(sums[neuron]).clamp(0, one);
        let activations: Vec<_> = match (shape.architecture, shape.width / 2) {
            (Squared, _) => (0..shape.width).map(|neuron| clipped(neuron, 255).pow(2)).collect(),
            (Pairwise, pairs) => {
                (0..pairs).map(|pair| (clipped(pair, 127) * clipped(pairs + pair, 127) + 64) / 128).collect()
            }
        };
        for (total, index) in totals.iter_mut().zip(indices.clone()) {
            let row = &weights.output_weights[(2 * index + half) * activations.len()..];
            *total += activations.iter().zip(row).map(|(one, &weight)| one * i64::from(weight)).sum::<i64>();
        }
    }
    let scale = i64::from(weights.output_scale);
    let score = match shape.architecture {
        Squared => (totals[0] * ((400 << 32) / (255 * 255 * scale)) / (1 << 32)) as i32,
        Pairwise => {
            let outputs = std::array::from_fn(|output| totals[output] as f32 / (128 * scale) as f32);
            (with_isa!(CpuLevel::best(), |isa| weights.heads[bucket].score(isa, &outputs)) * 400.0) as i32
        }
    };
    score.clamp(-MAX_EVAL, MAX_EVAL)
}

/// Random games, and three that are sure to hold the rare moves.
fn games() -> Vec<Game> {
    let rare = [
        ("r3k2r/1P4p1/8/5P2/2p5/8/1P4p1/R3K2R w KQkq -", "b2b4 c4b3 e1a1 g7g5 f5g6 e8h8 b7a8n g2g1q"),
        ("rk5r/pppppppp/8/8/8/8/PPPPPPPP/R4KR1 w GAha -", "f1g1 b8a8"),
        ("1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1RK4R w HBhb -", "c1b1 g8h8"),
    ];
    let play = |(fen, moves): (_, &str)| {
        let mut game = Game::new(Position::from_fen(fen, Variant::Chess960).unwrap());
        for text in moves.split(' ') {
            game.play(game.position().parse_uci(text, Variant::Chess960).unwrap()).unwrap();
        }
        game
    };
    rare.repeat(10).into_iter().map(play).chain(random_games::games(12)).collect()
}

#[test]
fn lazy_updates_equal_a_recompute_at_every_level() {
    let (games, mut rng) = (games(), Xoshiro256PlusPlus::seed_from_u64(1));
    let moves = || games.iter().flat_map(Game::moves);
    assert!(moves().any(|mv| mv.is_castling()) && moves().any(|mv| mv.kind() == MoveKind::EN_PASSANT));
    // Whole tiles and single blocks, with threats and without.
    for (architecture, widths, spread) in [
        (Squared, [96, 0], 60),
        (Squared, [256, 128], 40),
        (Pairwise, [64, 0], 30),
        (Pairwise, [448, 288], 20),
        (Pairwise, [768, 384], 15),
    ] {
        let weights = Weights::random(architecture, widths, spread);
        for level in CpuLevel::available() {
            let mut evaluator = evaluator(&weights, 200);
            for game in &games {
                evaluator.reset();
                let mut ply = 0;
                while ply < game.moves().len() {
                    if ply > 0 && rng.random_ratio(1, 4) {
                        evaluator.pop();
                        ply -= 1;
                    } else {
                        evaluator.push(&game.positions()[ply]);
                        ply += 1;
                    }
                    let mut position = game.positions()[ply];
                    while rng.random_ratio(1, 3) {
                        if !position.in_check() && rng.random_ratio(1, 3) {
                            position.pass();
                        }
                        let found = with_isa!(level, |isa| evaluator.evaluate_with(isa, &position));
                        assert_eq!(found, recompute(&weights, &position), "{} in {position:?}", level.name());
                    }
                }
            }
        }
    }
}

#[test]
fn swapping_colours_or_wings_keeps_the_score() {
    let mut evaluator = evaluator(&Weights::random(Pairwise, [64, 32], 30), 0);
    let mut seen = HashSet::new();
    for position in random_games::positions(10) {
        let fen = position.to_fen(Variant::Standard);
        let (ranks, mover) = (fen.split(' ').next().unwrap(), position.side_to_move());
        let other_wing: Vec<String> = ranks.split('/').map(|rank| rank.chars().rev().collect()).collect();
        let swap = |c: char| if c.is_lowercase() { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
        let other_color: Vec<String> =
            ranks.rsplit('/').map(|rank| rank.chars().map(swap).collect()).collect();
        let scores = [(ranks.into(), mover), (other_wing.join("/"), mover), (other_color.join("/"), !mover)]
            .map(|(ranks, mover): (String, _)| {
                let fen = format!("{ranks} {} - -", ["w", "b"][mover]);
                evaluator.reset();
                evaluator.evaluate(&Position::from_fen(&fen, Variant::Standard).unwrap())
            });
        assert_eq!(scores, [scores[0]; 3], "{fen}");
        seen.insert(scores[0]);
    }
    assert!(seen.len() > 100);
}

#[test]
fn extreme_weights_stay_within_the_score_range() {
    for architecture in [Squared, Pairwise] {
        let mut weights = Weights { output_scale: 1, ..Weights::random(architecture, [512, 64], i16::MAX) };
        weights.output_biases.fill(i32::MAX);
        let mut evaluator = evaluator(&weights, 0);
        for position in random_games::positions(3) {
            evaluator.reset();
            assert!(evaluator.evaluate(&position).abs() <= MAX_EVAL);
        }
    }
}
