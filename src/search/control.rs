use std::sync::{
    Arc, Condvar, Mutex, OnceLock,
    atomic::{AtomicBool, Ordering},
};

use web_time::Instant;

/// Steers one search from another thread. Clones share their state, so make a new one for each search.
#[derive(Clone, Debug, Default)]
pub struct Control(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Control {
    /// Ends the search within milliseconds, even one that has yet to start.
    pub fn stop(&self) {
        self.0.stopped.store(true, Ordering::Relaxed);
        self.notify();
    }

    /// The opponent played the expected move: the pondering search's clock runs from now.
    pub fn ponder_hit(&self) {
        self.0.ponder_hit.get_or_init(Instant::now);
        self.notify();
    }

    /// Long work asks this every few milliseconds. Where there are no threads, input is read meanwhile.
    pub(crate) fn is_stopped(&self) -> bool {
        #[cfg(target_arch = "wasm32")]
        give_way(false);
        self.has_been_stopped()
    }

    /// For the side that reads input, which must not give way to itself.
    pub(crate) fn has_been_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::Relaxed)
    }

    pub(crate) fn ponder_hit_at(&self) -> Option<Instant> {
        self.0.ponder_hit.get().copied()
    }

    /// Sleeps until a stop or a ponder hit makes `is_released` true.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn wait_until(&self, is_released: impl Fn() -> bool) {
        let guard = self.0.lock.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        drop(self.0.changed.wait_while(guard, |()| !is_released()));
    }

    #[cfg(target_arch = "wasm32")]
    pub(crate) fn wait_until(&self, is_released: impl Fn() -> bool) {
        while !is_released() {
            give_way(true);
        }
    }

    /// Sets what all work calls to let input be read. It is told whether there is nothing to do until some comes.
    #[cfg(target_arch = "wasm32")]
    pub(crate) fn give_way_by(pause: fn(bool)) {
        PAUSE.set(pause);
    }

    fn notify(&self) {
        // Holding the lock keeps the change from slipping between a waiter's test and its sleep.
        let _guard = self.0.lock.lock();
        self.0.changed.notify_all();
    }
}

#[cfg(target_arch = "wasm32")]
thread_local! {
    static PAUSE: std::cell::Cell<fn(bool)> = const { std::cell::Cell::new(|_| {}) };
}

/// `web/build` names this function, as one whose indirect call may be suspended.
#[cfg(target_arch = "wasm32")]
#[inline(never)]
fn give_way(until_input: bool) {
    PAUSE.get()(until_input);
}
