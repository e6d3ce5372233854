//! The Universal Chess Interface, the text protocol by which a GUI or a tournament manager drives the engine.
//!
//! One thread reads commands and answers what needs no engine, so that input is never left waiting.
//! It queues the rest for the calling thread, which owns the engine and does them in order.

mod about;
mod bench;
mod command;
mod genfens;
mod go;
mod log;
mod moves;
mod number;
mod options;
mod output;
mod perft;
mod prompt;
mod session;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod shell;
#[cfg(target_arch = "wasm32")]
mod threadless;

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    sync::mpsc,
    thread,
};

pub use self::about::about;
#[cfg(feature = "internals")]
pub use self::command::parse_line;
#[cfg(target_arch = "wasm32")]
pub use self::threadless::Threadless;
use self::{
    output::Output,
    session::{Job, Session},
};
use crate::{engine::Engine, memory};

/// Speaks UCI until `quit`, the end of `input`, or a failure to write to `output`, which is no error.
///
/// Returns the number of commands that were refused, each with an `info string ERROR` line.
/// After a failure to write, a thread may stay behind until `input` yields or ends.
pub fn run(input: impl Read + Send + 'static, output: impl Write + Send + 'static) -> io::Result<usize> {
    memory::share_one_heap();
    let mut engine = Engine::new().map_err(io::Error::other)?;
    let output = Output::new(output);
    let (jobs, queue) = mpsc::channel::<Job>();
    let mut session = Session::new(jobs, output.clone());
    thread::Builder::new().spawn(move || {
        for line in BufReader::new(input).split(b'\n').map_while(Result::ok) {
            if session.handle(&String::from_utf8_lossy(&line)).is_break() {
                break;
            }
        }
        session.stop();
    })?;
    for job in queue {
        job(&mut engine, &output);
        if output.is_closed() {
            break;
        }
    }
    Ok(output.error_count())
}
