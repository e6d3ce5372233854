//! Lazy SMP: every thread runs the same search. They help each other through the transposition table and the
//! correction histories.

mod pool;
mod vote;
pub mod worker;

use std::sync::{Arc, mpsc};

pub use self::pool::Pool;
use self::{
    pool::{Helpers, Running},
    worker::Worker,
};
use super::{
    Analysis, Bound, Chances, Event, Line, Stats, WdlModel, batch, request::Request, score, shared::Shared,
    state::table::Table, tree::searcher::Searcher,
};
use crate::{
    chess::Position,
    simd::{CpuLevel, with_isa},
};

/// Searches on the calling thread with `main`, and on each of `helpers`.
pub fn search(
    request: Request,
    table: &mut Table,
    main: &mut Worker,
    helpers: Option<&Helpers>,
    sink: &mut dyn FnMut(Event),
) -> Analysis {
    let position = request.game.position();
    let mut moves = position.legal_moves();
    if moves.is_empty() {
        return Analysis { lines: vec![final_line(position)], stats: Stats::default() };
    }
    moves.retain(|mv| request.limits.moves.as_ref().is_none_or(|wanted| wanted.contains(mv)));
    if moves.is_empty() {
        return Analysis { lines: Vec::new(), stats: Stats::default() };
    }

    let _visit = main.team.node.visit();
    table.begin_search();
    let shared = &Arc::new(Shared::new(request, table, &moves, 1 + helpers.map_or(0, Helpers::len)));
    let mut help = None;
    let mut wake_helpers = || help = helpers.and_then(|helpers| Help::start(helpers, shared));
    let mut lines = deepen(shared, main, Some(&mut |event| sink(event)), &mut wake_helpers);
    let helper_lines = help.map(Help::finish);
    if let Some(others) =
        helper_lines.filter(|_| shared.line_count() == 1 && shared.request.limits.depth.is_none())
    {
        lines.extend(others);
        let winner = vote::elect(&lines);
        let (own, elected) = (&lines[0], &lines[winner..=winner]);
        // The main thread has kept its own line, and has shown its depth.
        if winner > 0 && batch::rank(&elected[0]) >= batch::rank(own) {
            shared.kept.iter().for_each(|kept| kept.keep(elected));
        }
        lines = vec![Line { depth: own.depth.max(elected[0].depth), ..elected[0].clone() }];
    }
    Analysis { lines, stats: shared.stats() }
}

/// The helpers' part in a search. Dropping it stops them, as when a caller's sink panics.
struct Help<'a> {
    shared: &'a Shared,
    best_lines: mpsc::Receiver<Line>,
    running: Option<Running>,
}

impl<'a> Help<'a> {
    fn start(helpers: &Helpers, shared: &'a Arc<Shared>) -> Option<Self> {
        let (theirs, (report, best_lines)) = (shared.clone(), mpsc::channel());
        let running = helpers.start(move |worker| {
            // With more threads than cores, one may wake only when all is done.
            if !theirs.is_over() {
                let _ = report.send(deepen(&theirs, worker, None, &mut || {}).swap_remove(0));
            }
        })?;
        Some(Self { shared, best_lines, running: Some(running) })
    }

    fn finish(mut self) -> Vec<Line> {
        self.shared.end();
        self.running = None;
        self.best_lines.try_iter().collect()
    }
}

impl Drop for Help<'_> {
    fn drop(&mut self) {
        self.shared.end();
    }
}

fn deepen<'a>(
    shared: &'a Shared,
    worker: &'a mut Worker,
    sink: Option<&'a mut dyn FnMut(Event)>,
    after_first_iteration: &mut dyn FnMut(),
) -> Vec<Line> {
    with_isa!(shared.request.level, |isa| Searcher::new(isa, shared, worker, sink)
        .deepen(after_first_iteration))
}

/// The result of a position with no legal move.
fn final_line(position: &Position) -> Line {
    let wdl_model = WdlModel::of(position);
    if position.in_check() {
        return Line::new(wdl_model, 0, score::mated_in(0), Bound::Exact, Vec::new());
    }
    Line { chances: Chances::CERTAIN_DRAW, ..Line::new(wdl_model, 0, score::DRAW, Bound::Exact, Vec::new()) }
}
