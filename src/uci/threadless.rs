//! The protocol on a single thread, where reading commands and doing their work take turns.

use std::{
    cell::RefCell,
    io::Write,
    ops::ControlFlow,
    sync::mpsc::{self, Receiver},
};

use super::{
    output::Output,
    session::{Job, Session},
};
use crate::engine::{Control, Engine};

/// A UCI dialogue for WebAssembly. The host passes each line to [`read`](Self::read), and then calls
/// [`work`](Self::work) unless that is already under way.
pub struct Threadless {
    session: RefCell<Session>,
    engine: RefCell<Engine>,
    queue: Receiver<Job>,
    output: Output,
}

impl Threadless {
    /// Each write to `output` is of whole lines.
    ///
    /// Work calls `pause` every few milliseconds, so that the host may read more lines. Given `true`,
    /// there is nothing to do until it has read one.
    pub fn new(engine: Engine, output: impl Write + Send + 'static, pause: fn(bool)) -> Self {
        Control::give_way_by(pause);
        let (output, (jobs, queue)) = (Output::new(output), mpsc::channel());
        Self { session: Session::new(jobs, output.clone()).into(), engine: engine.into(), queue, output }
    }

    /// Answers or queues a command. It breaks at `quit`, which leaves only the queued work to finish.
    pub fn read(&self, line: &str) -> ControlFlow<()> {
        self.session.borrow_mut().handle(line)
    }

    /// Does all that is queued.
    // `web/build` names this function, as one whose indirect call may be suspended.
    #[inline(never)]
    pub fn work(&self) {
        while let Ok(job) = self.queue.try_recv() {
            job(&mut self.engine.borrow_mut(), &self.output);
        }
    }
}
