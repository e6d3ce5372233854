//! What is wrong with a game, before its line and its number are known.

use std::fmt;

use crate::notation::Remedy;

pub(super) struct Fault {
    /// In the text.
    pub offset: usize,
    pub cause: String,
    pub remedy: Option<Remedy>,
}

impl Fault {
    pub fn new(offset: usize, cause: impl fmt::Display) -> Self {
        Self { offset, cause: cause.to_string(), remedy: None }
    }

    /// The fault lies in `text`, which may be in another encoding.
    pub fn in_text(offset: usize, text: &[u8], cause: impl fmt::Display) -> Self {
        let is_utf8 = str::from_utf8(text).is_ok() && !text.contains(&0);
        Self { remedy: (!is_utf8).then_some(Remedy::Encoding), ..Self::new(offset, cause) }
    }
}
