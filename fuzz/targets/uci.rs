//! Any line of the protocol is a command, or draws an error that fits on one line.
#![no_main]

use ferz::chess::Variant;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for line in text.lines() {
        for variant in [Variant::Standard, Variant::Chess960] {
            assert!(!ferz::uci::parse_line(line, variant).is_some_and(|error| error.contains(['\r', '\n'])));
        }
    }
});
