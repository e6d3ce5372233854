//! How a review signs what it writes into PGN, so that the next one can replace that and nothing of the user's.
//!
//! Its words stand inside `[Ferz: ...]`, and open with the sign of the mark if the mark is Ferz's too. Its better
//! line ends with the comment `[Ferz]`.

use super::evaluation::Mark;
use crate::{
    chess::Move,
    notation::{Element, Text},
};

const NOTE: &str = "[Ferz:";
const LINE: &str = "[Ferz]";
const EVALUATION: &str = "[%eval";

pub fn note(own_mark: Option<Mark>, words: &str) -> String {
    match own_mark {
        Some(mark) => format!("{NOTE} {} {words}]", mark.sign()),
        None => format!("{NOTE} {words}]"),
    }
}

pub fn line(moves: &[Move]) -> Element {
    Element::Variation(
        moves.iter().copied().map(Element::Move).chain([Element::Comment(LINE.into())]).collect(),
    )
}

/// A comment, taken apart.
pub struct Parts {
    /// What each `[%eval]` holds.
    pub evaluations: Vec<String>,
    /// Ferz's words, each on one line and without the sign of a mark.
    pub notes: Vec<String>,
    /// The user's.
    pub words: String,
}

pub fn read(comment: &str) -> Parts {
    let (rest, notes) = cut_out(comment.as_bytes(), NOTE);
    let (words, evaluations) = cut_out(&rest, EVALUATION);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    let unsigned = |note: &[u8]| {
        let signs = usize::from(own_mark(note).is_some());
        text(note).split_whitespace().skip(signs).collect::<Vec<_>>().join(" ")
    };
    Parts {
        evaluations: evaluations.into_iter().map(text).collect(),
        notes: notes.into_iter().map(unsigned).collect(),
        words: text(&words).replace(LINE, ""),
    }
}

/// One move and all that belongs to it, without what an earlier review signed and without any evaluation.
pub fn erase(elements: &[Element]) -> Vec<Element> {
    let mut own_marks = Vec::new();
    let mut kept = Vec::new();
    for element in elements {
        match element {
            Element::Comment(text) => {
                let (text, notes) = cut_out(text.as_bytes(), NOTE);
                own_marks.extend(notes.into_iter().filter_map(own_mark).map(|mark| Element::Nag(mark.nag())));
                let (text, _) = cut_out(&text, EVALUATION);
                kept.extend((!text.is_empty()).then(|| Element::Comment(Text::from(text))));
            }
            Element::Variation(line) if is_own_line(line) => {}
            _ => kept.push(element.clone()),
        }
    }
    kept.retain(|element| !own_marks.contains(element));
    kept
}

/// A line that the user has added anything to is the user's.
fn is_own_line(line: &[Element]) -> bool {
    matches!(line, [moves @ .., Element::Comment(text)]
        if text.as_bytes() == LINE.as_bytes() && moves.iter().all(|element| matches!(element, Element::Move(_))))
}

fn own_mark(note: &[u8]) -> Option<Mark> {
    let sign = note.trim_ascii_start().split(u8::is_ascii_whitespace).next()?;
    Mark::ALL.into_iter().find(|mark| mark.sign().as_bytes() == sign)
}

/// The text without the parts that run from `opening` to `]`, and what those parts held.
fn cut_out<'a>(text: &'a [u8], opening: &str) -> (Vec<u8>, Vec<&'a [u8]>) {
    let (mut pieces, mut parts, mut start) = (Vec::new(), Vec::new(), 0);
    for at in 0..text.len() {
        // Another program may have broken the line after the opening.
        if let Some(rest @ [b' ' | b'\n', ..]) = text[at..].strip_prefix(opening.as_bytes())
            && let Some(length) = rest.iter().position(|byte| b"[]".contains(byte))
            && rest[length] == b']'
        {
            pieces.push(text[start..at].trim_ascii());
            parts.push(&rest[..length]);
            start = at + opening.len() + length + 1;
        }
    }
    pieces.push(text[start..].trim_ascii());
    pieces.retain(|piece| !piece.is_empty());
    (pieces.join(&b' '), parts)
}
