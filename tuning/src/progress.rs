use indicatif::{ProgressBar, ProgressStyle};

/// A bar with rate and time left. It shows only when stderr is a terminal.
pub fn bar(total: u64, unit: &str) -> ProgressBar {
    let template =
        format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{per_sec:0}}, {{eta}} left {{msg}}");
    ProgressBar::new(total)
        .with_style(ProgressStyle::with_template(&template).expect("the template is valid"))
}
