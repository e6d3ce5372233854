//! Criterion benchmarks of the engine's parts: `cargo bench --features internals --bench parts`.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use ferz::{
    chess::{Game, Move, Position, Variant},
    engine::{Engine, Limits},
    internals::{Evaluator, Network},
};

/// The positions of `ferz bench`, each with its legal moves.
fn positions() -> Vec<(Position, Vec<Move>)> {
    let fens = include_str!("../src/uci/bench.epd").lines();
    let positions = fens.map(|fen| Position::from_fen(fen, Variant::Chess960).unwrap());
    positions.map(|position| (position, position.legal_moves())).collect()
}

fn per_move(criterion: &mut Criterion) {
    let positions = positions();
    let mut group = criterion.benchmark_group("per move");
    group.throughput(Throughput::Elements(positions.iter().map(|(_, moves)| moves.len() as u64).sum()));

    group.bench_function("generation", |bencher| {
        bencher.iter(|| {
            positions.iter().map(|(position, _)| black_box(&*position.move_list()).len()).sum::<usize>()
        });
    });

    let mut games: Vec<_> = positions.iter().map(|(position, moves)| (Game::new(*position), moves)).collect();
    group.bench_function("make and unmake", |bencher| {
        bencher.iter(|| {
            for (game, moves) in &mut games {
                for &mv in *moves {
                    game.play(mv).unwrap();
                    black_box(game.undo());
                }
            }
        });
    });

    let mut evaluator = Evaluator::new(Network::embedded().unwrap(), 1);
    let children: Vec<Vec<_>> = positions
        .iter()
        .map(|(position, moves)| moves.iter().map(|&mv| position.play(mv).unwrap()).collect())
        .collect();
    group.bench_function("evaluation", |bencher| {
        bencher.iter(|| {
            for ((position, _), children) in positions.iter().zip(&children) {
                evaluator.reset();
                black_box(evaluator.evaluate(position));
                for child in children {
                    evaluator.push(position);
                    black_box(evaluator.evaluate(child));
                    evaluator.pop();
                }
            }
        });
    });
}

fn per_node(criterion: &mut Criterion) {
    const NODES: u64 = 10_000;
    let games: Vec<_> = positions().into_iter().map(|(position, _)| Game::new(position)).collect();
    let mut engine = Engine::new().unwrap();
    let limits = Limits::default().with_nodes(NODES);
    let mut search_all = || {
        engine.new_game();
        games.iter().map(|game| engine.search(game, &limits).stats.nodes).sum::<u64>()
    };
    let mut group = criterion.benchmark_group("per node");
    group.sample_size(20).throughput(Throughput::Elements(search_all()));
    group.bench_function("search", |bencher| bencher.iter(&mut search_all));
}

criterion_group!(benches, per_move, per_node);
criterion_main!(benches);
