//! Parsers for the values of flags.

use std::ops::RangeInclusive;

/// A number in the range, which also rules out NaN.
pub fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("it is not a number from {} to {}", range.start(), range.end()))
    }
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many cores to use [default: all]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> std::io::Result<usize> {
        self.threads
            .map_or_else(|| std::thread::available_parallelism().map(usize::from), |count| Ok(count.into()))
    }

    pub fn pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.count()?).build()?)
    }
}
