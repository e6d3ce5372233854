//! Writes a review into a game's PGN, beside all that the user has put there.

use std::ops::RangeInclusive;

use super::{Review, ReviewedMove, movetext::split_at_moves, signature};
use crate::{
    chess::Color,
    notation::{Element, MovetextError, PgnGame},
};

/// How the closing words open.
pub const ACCURACY: &str = "Accuracy: ";
/// The glyphs from `!` to `?!`.
const MARKS: RangeInclusive<u8> = 1..=6;
/// A line of PGN, less a comment's braces.
const COMMENT_WIDTH: usize = 77;

/// Why a review cannot be written into a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnnotateError {
    /// The main line is not the one that was reviewed.
    #[error("the review is of another game")]
    OtherGame,
    /// The game's movetext refuses the annotations.
    #[error(transparent)]
    Movetext(#[from] MovetextError),
}

impl Review {
    /// Adds an evaluation to each move, a mark, a sentence and the better line to the bad ones, and the accuracies.
    /// They replace those of an earlier review, and all that the user wrote stays. On an error nothing changes.
    pub fn annotate(&self, pgn: &mut PgnGame) -> Result<(), AnnotateError> {
        if *pgn.game() != self.game {
            return Err(AnnotateError::OtherGame);
        }
        let (preface, moves) = split_at_moves(pgn.movetext());
        let mut movetext = preface.to_vec();
        for (index, (elements, reviewed)) in moves.zip(&self.moves).enumerate() {
            let closing_words = (index + 1 == self.moves.len()).then(|| accuracies(self)).flatten();
            movetext.extend(annotate_move(&signature::erase(elements), reviewed, closing_words));
        }
        pgn.set_movetext(movetext)?;
        if pgn.tag("Annotator").is_none_or(|name| is_ferz(&name.to_string())) {
            pgn.set_tag("Annotator", concat!("Ferz ", env!("CARGO_PKG_VERSION")).into());
        }
        pgn.standardize_tags();
        Ok(())
    }
}

fn is_ferz(annotator: &str) -> bool {
    let version = annotator.strip_prefix("Ferz ");
    version.is_some_and(|version| version.chars().all(|sign| sign.is_ascii_digit() || sign == '.'))
}

fn accuracies(review: &Review) -> Option<String> {
    let accuracies: Vec<_> = Color::ALL
        .iter()
        .filter_map(|&color| Some(format!("{color} {:.0}%", review.accuracy(color)?)))
        .collect();
    (!accuracies.is_empty()).then(|| format!("{ACCURACY}{}.", accuracies.join(", ")))
}

/// The move, its glyphs, one comment, the user's variations, and the better line.
fn annotate_move(
    elements: &[Element],
    reviewed: &ReviewedMove,
    closing_words: Option<String>,
) -> Vec<Element> {
    let (mut glyphs, mut words, mut rest) = (Vec::new(), Vec::new(), Vec::new());
    for element in &elements[1..] {
        match element {
            Element::Nag(nag) => glyphs.push(*nag),
            // Words with a brace may have to be written after a `;`, where other programs would miss the evaluation.
            Element::Comment(text) if !text.as_bytes().iter().any(|byte| b"{}".contains(byte)) => {
                words.push(text.as_bytes())
            }
            _ => rest.push(element.clone()),
        }
    }
    rest.sort_by_key(|element| matches!(element, Element::Variation(_)));

    let own_mark = reviewed.mark().filter(|_| !glyphs.iter().any(|nag| MARKS.contains(nag)));
    glyphs.splice(0..0, own_mark.map(|mark| mark.nag()));
    let criticism = reviewed.criticism.as_ref();
    let comment = join([
        (!reviewed.evaluation.is_checkmate()).then(|| format!("[%eval {}]", reviewed.evaluation).into()),
        (!words.is_empty()).then(|| words.join(&b' ')),
        criticism.map(|criticism| signature::note(own_mark, &criticism.sentence).into()),
        closing_words.map(|words| signature::note(None, &words).into()),
    ]);
    if let Some(line) = criticism.map(|criticism| &criticism.better_line) {
        let unsigned = Element::Variation(line.iter().copied().map(Element::Move).collect());
        rest.extend((!elements.contains(&unsigned)).then(|| signature::line(line)));
    }
    let glyphs = glyphs.into_iter().map(Element::Nag);
    [elements[0].clone()].into_iter().chain(glyphs).chain(comment).chain(rest).collect()
}

/// The parts go on lines of their own if one line cannot hold them. The user's words are never broken up.
fn join(parts: [Option<Vec<u8>>; 4]) -> Option<Element> {
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let line = parts.join(&b' ');
    let text = if line.len() <= COMMENT_WIDTH { line } else { parts.join(&b'\n') };
    (!text.is_empty()).then(|| Element::Comment(text.into()))
}
