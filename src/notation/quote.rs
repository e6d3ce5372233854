use std::fmt;

/// Shows a user's word in a message: in quotes, on one line of ASCII, and cut short if it is huge.
/// With `{:#}`, the letters of other alphabets are shown as they are.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_SHOWN: usize = 260;
        f.write_str("'")?;
        let mut letters = self.0.chars();
        for letter in letters.by_ref().take(MAX_SHOWN) {
            match letter {
                ' '..='~' => write!(f, "{letter}")?,
                _ if f.alternate() && letter.is_alphanumeric() => write!(f, "{letter}")?,
                _ => write!(f, "{}", letter.escape_default())?,
            }
        }
        f.write_str(if letters.next().is_some() { "...'" } else { "'" })
    }
}
