//! Time management: a soft limit tested between iterations, and a hard one that cuts an iteration short.

use std::{
    mem,
    sync::atomic::{AtomicI32, Ordering::Relaxed},
    time::Duration,
};

use web_time::Instant;

use super::{Clock, Control, Limits, params};

/// Plans never look further ahead than this many moves.
const MAX_MOVES_TO_PLAN: u32 = 50;
/// The overhead of this many later moves is kept in reserve, unless the increment pays it.
const MOVES_IN_RESERVE: u32 = 70;
/// A clock that is down to its reserve still gives each move one part in this many.
const RESERVE_PARTS: u32 = 400;
/// Longer times count as this, which keeps the arithmetic on them from overflowing.
const MAX_TIME: Duration = Duration::from_secs(1 << 32);
/// A forced move gets only the time for a sensible score.
const FORCED_MOVE_TIME: Duration = Duration::from_micros(500);

pub struct Timer {
    started: Instant,
    /// Pondering postpones the limits until the ponder hit.
    ponder: Option<Control>,
    soft: Option<Duration>,
    hard: Option<Duration>,
    move_time: Option<Duration>,
    /// The sum of the threads' wishes. Their mean scales the soft limit.
    wishes: AtomicI32,
    threads: i32,
    /// Time gone before this search began, as on one that was thrown away. It was no thought.
    delay: Duration,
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

/// How much more than the soft limit one thread would spend, in percent.
#[derive(Default)]
pub struct Wish(i32);

impl Timer {
    pub fn new(
        limits: &Limits,
        control: &Control,
        overhead: Duration,
        is_forced: bool,
        threads: usize,
    ) -> Self {
        let budget = limits.clock.map(|clock| budget(clock, overhead));
        let started = limits.started.unwrap_or_else(Instant::now);
        Self {
            started,
            ponder: limits.ponder.then(|| control.clone()),
            soft: budget.map(|(soft, _)| if is_forced { soft.min(FORCED_MOVE_TIME) } else { soft }),
            hard: budget.map(|(_, hard)| hard),
            move_time: limits.move_time.map(|time| time - overhead.min(time / 2)),
            wishes: AtomicI32::new(0),
            threads: threads as i32,
            delay: started.elapsed(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Replaces a thread's wish by what its latest iteration calls for. One thread's trend is partly chance.
    pub fn follow(&self, trend: &Trend, wish: &mut Wish) {
        let earlier = mem::replace(&mut wish.0, (100.0 * trend.time_scale()) as i32 - 100);
        self.wishes.fetch_add(wish.0 - earlier, Relaxed);
    }

    /// Whether to cut the iteration short, this long after the start.
    pub fn is_out_of_time(&self, elapsed: Duration) -> bool {
        self.pondered().is_some_and(|pondered| {
            self.move_time.is_some_and(|time| elapsed >= time)
                || self.hard.is_some_and(|hard| elapsed.saturating_sub(pondered) >= hard)
                // An iteration that began on the opponent's time may be far longer than the move's share.
                || self.fills_share(pondered)
        })
    }

    /// Whether to start no further iteration. Time spent pondering counts as thought, though it cost nothing.
    pub fn has_thought_enough(&self, elapsed: Duration) -> bool {
        self.pondered().is_some() && self.fills_share(elapsed)
    }

    fn fills_share(&self, elapsed: Duration) -> bool {
        let percent = (100 + self.wishes.load(Relaxed) / self.threads) as u32;
        self.soft.is_some_and(|soft| elapsed >= self.delay + soft * percent / 100)
    }

    /// How long the search ran before the mover's clock did. `None` while it is still pondering.
    fn pondered(&self) -> Option<Duration> {
        let clock_started = self.ponder.as_ref().map_or(Some(self.started), Control::ponder_hit_at)?;
        Some(clock_started.saturating_duration_since(self.started))
    }
}

impl Trend {
    /// Think longer when other moves take effort to refute, the best move has just changed
    /// or the score is falling.
    fn time_scale(&self) -> f64 {
        let share = |percent: i32| f64::from(percent) / 100.0;
        let effort =
            share(params::time_node_share_base()) - share(params::time_node_share_weight()) * self.node_share;
        let doubt = share(params::time_stability_base())
            + share(params::time_stability_weight()) / f64::from(1 + self.stability);
        let worry = (1.0 + f64::from(self.score_drop) / f64::from(params::time_score_drop_divisor())).clamp(
            share(params::time_score_drop_min_percent()),
            share(params::time_score_drop_max_percent()),
        );
        effort * doubt * worry
    }
}

/// The soft and the hard limit. The increment of this move is not yet earned, so both stay within the clock.
fn budget(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let (overhead, increment) = (overhead.min(MAX_TIME), clock.increment.min(MAX_TIME));
    let available = clock.remaining.min(MAX_TIME).saturating_sub(overhead);
    let (parts, later_moves) = match clock.moves_to_go {
        // Iterations overrun the soft limit, which a plan with a fixed end must allow for.
        Some(moves @ 1..) => (moves.min(MAX_MOVES_TO_PLAN) * 4 / 3 + 1, MOVES_IN_RESERVE.min(moves - 1)),
        _ => (params::time_moves_to_plan() as u32, MOVES_IN_RESERVE),
    };
    // The increment pays what it can of each move's overhead, and the reserve holds the rest.
    let paid = overhead.min(increment);
    let share = available.saturating_sub((overhead - paid) * later_moves) / parts;
    let income = increment * params::time_increment_percent() as u32 / 100;
    let planned = (share + income).saturating_sub(paid).max(available / RESERVE_PARTS);
    let most = available * params::time_hard_percent() as u32 / 100;
    let hard = most.min(planned * params::time_hard_overrun() as u32);
    (planned.min(hard), hard)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = ms(10);

    const fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    /// How many moves, up to 1000, a clock lasts if each takes half as much again as its soft limit, and a lag.
    fn moves_made(mut clock: Clock, lag: Duration) -> usize {
        let make_move = |_: &u32| {
            let (soft, hard) = budget(clock, OVERHEAD);
            let left = clock.remaining.checked_sub(hard.min(soft * 3 / 2) + lag);
            clock.remaining = left.unwrap_or_default() + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves.saturating_sub(1));
            left.is_some()
        };
        (0..1000).take_while(make_move).count()
    }

    fn sudden_death(remaining: u64) -> Clock {
        Clock { remaining: ms(remaining), ..Clock::default() }
    }

    /// A timer whose ponder hit came this long after its start.
    fn hit_after(pondered: Duration, limits: Limits) -> Timer {
        let control = Control::default();
        control.ponder_hit();
        let started = control.ponder_hit_at().map(|hit| hit - pondered);
        let limits = Limits { ponder: true, started, ..limits };
        Timer { delay: Duration::ZERO, ..Timer::new(&limits, &control, OVERHEAD, false, 1) }
    }

    fn on(clock: Clock) -> Limits {
        Limits { clock: Some(clock), ..Limits::default() }
    }

    #[test]
    fn no_budget_reaches_the_clock_less_the_overhead() {
        let times = [0, 1, 9, 11, 100, 5000, 3_600_000, u64::MAX].map(ms);
        for (remaining, increment) in times.iter().flat_map(|&time| times.map(|other| (time, other))) {
            for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                let (soft, hard) = budget(Clock { remaining, increment, moves_to_go }, OVERHEAD);
                assert!(soft <= hard && hard <= remaining.saturating_sub(OVERHEAD).mul_f64(0.8));
                assert_eq!(soft.is_zero(), remaining <= OVERHEAD);
            }
        }
    }

    #[test]
    fn a_lag_within_the_overhead_leaves_time_for_a_long_game() {
        assert!(moves_made(sudden_death(1000), ms(5)) >= 120);
        assert!(moves_made(sudden_death(2000), ms(5)) >= 140);
        assert!(moves_made(sudden_death(60_000), OVERHEAD) >= 150);
        assert!(moves_made(Clock { increment: ms(4), ..sudden_death(1000) }, OVERHEAD) >= 90);
        assert!(moves_made(Clock { moves_to_go: Some(40), ..sudden_death(500) }, OVERHEAD) >= 40);
        assert_eq!(moves_made(Clock { increment: OVERHEAD, ..sudden_death(1000) }, OVERHEAD), 1000);
    }

    #[test]
    fn pondering_postpones_every_limit() {
        let limits = Limits { ponder: true, move_time: Some(ms(50)), ..on(sudden_death(100)) };
        let timer = Timer::new(&limits, &Control::default(), OVERHEAD, false, 1);
        assert!(!timer.is_out_of_time(ms(9000)) && !timer.has_thought_enough(ms(9000)));
    }

    #[test]
    fn a_ponder_hit_is_answered_at_once_if_the_share_is_spent() {
        let clock = sudden_death(5000);
        let (soft, hard) = budget(clock, OVERHEAD);
        assert!(hit_after(soft, on(clock)).is_out_of_time(soft));
        let move_time = Limits { move_time: Some(ms(100)), ..Limits::default() };
        assert!(hit_after(ms(100), move_time).is_out_of_time(ms(100)));

        let early = hit_after(soft / 2, on(clock));
        assert!(!early.has_thought_enough(soft / 2) && early.has_thought_enough(soft));
        assert!(!early.is_out_of_time(hard) && early.is_out_of_time(soft / 2 + hard));

        let in_doubt = hit_after(soft, on(clock));
        in_doubt.follow(&Trend { node_share: 0.3, stability: 0, score_drop: 50 }, &mut Wish::default());
        assert!(!in_doubt.is_out_of_time(soft));
    }

    #[test]
    fn the_latest_wish_of_every_thread_counts() {
        let clock = sudden_death(5000);
        let (soft, _) = budget(clock, OVERHEAD);
        let timer = Timer::new(&on(clock), &Control::default(), OVERHEAD, false, 2);
        let timer = Timer { delay: Duration::ZERO, ..timer };
        let sure = Trend { node_share: 0.95, stability: 9, score_drop: 0 };
        let (mut main, mut helper) = <(Wish, Wish)>::default();
        timer.follow(&sure, &mut main);
        timer.follow(&Trend { node_share: 0.3, stability: 0, score_drop: 50 }, &mut helper);
        assert!(!timer.has_thought_enough(soft));
        timer.follow(&sure, &mut helper);
        assert!(timer.has_thought_enough(soft / 2));
    }
}
