//! `go perft`: the number of sequences of legal moves, for each first move and in all.

use super::{number::number, output::Output};
use crate::{
    chess::{Position, Variant},
    engine::Control,
};

/// A count at this depth would take longer than a lifetime in all but the barest positions.
const MAX_DEPTH: u8 = 32;

/// Reads the length of the sequences.
pub fn parse_depth(text: &str) -> Result<u8, String> {
    number("the perft depth", text, 0..=MAX_DEPTH)
}

pub fn run(position: &Position, depth: u8, variant: Variant, control: &Control, output: &Output) {
    let mut total = u64::from(depth == 0);
    for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
        let Some(count) = count_until_stopped(&position.after(mv), depth - 1, control, output) else {
            return output.say("info string perft stopped");
        };
        output.say(format_args!("{}: {count}", mv.to_uci(variant)));
        total += count;
    }
    output.say(format_args!("\nNodes searched: {total}"));
}

fn count_until_stopped(position: &Position, depth: u8, control: &Control, output: &Output) -> Option<u64> {
    // A count of this depth takes milliseconds.
    const UNBROKEN_DEPTH: u8 = 4;
    if control.is_stopped() || output.is_closed() {
        return None;
    }
    if depth <= UNBROKEN_DEPTH {
        return Some(position.perft(depth));
    }
    let count = |mv| count_until_stopped(&position.after(mv), depth - 1, control, output);
    position.legal_moves().into_iter().map(count).sum()
}
