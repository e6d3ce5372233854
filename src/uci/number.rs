use crate::notation::Quoted;

/// Reads a number, or says what was wanted.
pub fn number<T>(what: &str, text: &str, range: std::ops::RangeInclusive<T>) -> Result<T, String>
where
    T: std::str::FromStr + PartialOrd + std::fmt::Display,
{
    let fault = || {
        format!(
            "{what} must be a whole number from {} to {}, not {}",
            range.start(),
            range.end(),
            Quoted(text)
        )
    };
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(fault)
}
