//! What a job tells its user.

use std::time::Instant;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

/// As `println!`, except that a closed output is no reason to panic and lose a job.
macro_rules! say {
    ($($arguments:tt)*) => {{
        use std::io::Write;
        let _ = writeln!(std::io::stdout(), $($arguments)*);
    }};
}
pub(crate) use say;

/// A bar with rate and time left. It shows only when stderr is a terminal, and goes when dropped.
pub fn bar(total: u64, unit: &str) -> ProgressBar {
    resumed_bar(0, total, unit)
}

/// A bar for a job of which an earlier run did a part.
pub fn resumed_bar(done: u64, total: u64, unit: &str) -> ProgressBar {
    let template =
        format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{rate}}/s, {{eta}} left {{msg}}");
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = match state.per_sec() {
            slow @ ..10.0 => write!(out, "{slow:.2}"),
            fast => write!(out, "{}", HumanCount(fast as u64)),
        };
    };
    let style =
        ProgressStyle::with_template(&template).expect("the template is valid").with_key("rate", rate);
    let bar =
        ProgressBar::new(total).with_style(style).with_position(done).with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar
}

/// Such as `3000 positions in 1.5 s, 2000 a second`.
pub fn rate(count: u64, unit: &str, started: Instant) -> String {
    let seconds = started.elapsed().as_secs_f64();
    format!("{count} {unit} in {seconds:.1} s, {:.0} a second", count as f64 / seconds)
}
