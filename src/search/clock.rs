//! Time management: a soft limit tested between iterations, and a hard one that cuts an iteration short.

use std::time::{Duration, Instant};

use super::{Clock, Control, Limits, params};

/// Plans never look further ahead than this many moves.
const MAX_MOVES_TO_PLAN: u32 = 50;
/// Longer times count as this, which keeps the arithmetic on them from overflowing.
const MAX_TIME: Duration = Duration::from_secs(1 << 32);
/// The hard limit is at most this many soft ones.
const MAX_OVERRUN: u32 = 6;
/// A forced move gets only the time for a sensible score.
const FORCED_MOVE_TIME: Duration = Duration::from_micros(500);

pub struct Timer {
    started: Instant,
    /// Pondering postpones the limits until the ponder hit.
    ponder: Option<Control>,
    soft: Option<Duration>,
    hard: Option<Duration>,
}

/// How settled the search is after an iteration.
pub struct Trend {
    /// The best move's share of all nodes.
    pub node_share: f64,
    /// Iterations since the best move changed.
    pub stability: u32,
    /// How far the score is below its recent average.
    pub score_drop: i32,
}

impl Timer {
    pub fn new(limits: &Limits, control: &Control, overhead: Duration, is_forced: bool) -> Self {
        let budget = limits.clock.map(|clock| budget(clock, overhead));
        let move_time = limits.move_time.map(|time| time - overhead.min(time / 2));
        Self {
            started: limits.started.unwrap_or_else(Instant::now),
            ponder: limits.ponder.then(|| control.clone()),
            soft: budget.map(|(soft, _)| if is_forced { soft.min(FORCED_MOVE_TIME) } else { soft }),
            hard: budget.map(|(_, hard)| hard).into_iter().chain(move_time).min(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.hard.is_some_and(|hard| self.clock_started().is_some_and(|started| started.elapsed() >= hard))
    }

    /// Whether to start no further iteration. Time spent pondering counts as thought, though it cost nothing.
    pub fn has_thought_enough(&self, trend: Option<&Trend>) -> bool {
        let scale = trend.map_or(1.0, Trend::time_scale);
        self.clock_started().is_some() && self.soft.is_some_and(|soft| self.elapsed() >= soft.mul_f64(scale))
    }

    fn clock_started(&self) -> Option<Instant> {
        self.ponder.as_ref().map_or(Some(self.started), Control::ponder_hit_at)
    }
}

impl Trend {
    /// Think longer when other moves take effort to refute (+18), the best move has just changed (+4)
    /// or the score is falling (+4).
    fn time_scale(&self) -> f64 {
        let (base, weight) = (params::time_node_share_base(), params::time_node_share_weight());
        let effort = (f64::from(base) - f64::from(weight) * self.node_share) / 100.0;
        let doubt = 0.8 + 0.7 / f64::from(1 + self.stability);
        let worry = (1.0 + f64::from(self.score_drop) / 120.0).clamp(0.8, 1.5);
        effort * doubt * worry
    }
}

/// The soft and the hard limit. The increment of this move is not yet earned, so both stay within the clock.
fn budget(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let (overhead, increment) = (overhead.min(MAX_TIME), clock.increment.min(MAX_TIME));
    let available = clock.remaining.min(MAX_TIME).saturating_sub(overhead);
    let moves = match clock.moves_to_go {
        // Iterations overrun the soft limit, which a plan with a fixed end must allow for.
        Some(moves @ 1..) => moves.min(MAX_MOVES_TO_PLAN) * 4 / 3 + 1,
        _ => params::time_moves_to_plan() as u32,
    };
    let share = available / moves;
    let income = increment * params::time_increment_percent() as u32 / 100;
    let planned = (share + income).saturating_sub(overhead).max(share / 4);
    let hard = (available * params::time_hard_percent() as u32 / 100).min(planned * MAX_OVERRUN);
    (planned.min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_budget_reaches_the_clock_less_the_overhead() {
        let times = [0, 1, 9, 11, 100, 5000, 3_600_000, u64::MAX].map(Duration::from_millis);
        for (remaining, increment) in times.iter().flat_map(|&time| times.map(|other| (time, other))) {
            for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                let overhead = Duration::from_millis(10);
                let (soft, hard) = budget(Clock { remaining, increment, moves_to_go }, overhead);
                assert!(soft <= hard && hard <= remaining.saturating_sub(overhead).mul_f64(0.8));
                assert_eq!(soft.is_zero(), remaining <= overhead);
            }
        }
    }

    #[test]
    fn pondering_postpones_both_limits() {
        let control = Control::default();
        let limits = Limits { clock: Some(Clock::default()), ponder: true, ..Limits::default() };
        let timer = Timer::new(&limits, &control, Duration::ZERO, false);
        assert!(!timer.is_out_of_time() && !timer.has_thought_enough(None));
        control.ponder_hit();
        assert!(timer.is_out_of_time() && timer.has_thought_enough(None));
    }
}
