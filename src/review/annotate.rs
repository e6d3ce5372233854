//! Writes a review into a game's PGN, beside all that it already holds.

use ferz::{
    chess::Color,
    notation::{Element, MovetextError, PgnGame},
};

use super::{Review, ReviewedMove};

/// Adds an evaluation to each move, a glyph, a sentence and the better line to the bad ones, and the accuracies.
pub fn annotate(pgn: &mut PgnGame, review: &Review) -> Result<(), MovetextError> {
    let mut reviewed = review.moves.iter();
    let mut movetext = Vec::new();
    for group in pgn.movetext().chunk_by(|_, next| !matches!(next, Element::Move(_))) {
        match group {
            [mv @ Element::Move(_), notes @ ..] => {
                movetext.push(mv.clone());
                movetext.extend(reviewed.next().into_iter().flat_map(|reviewed| merge(notes, reviewed)));
            }
            preface => movetext.extend_from_slice(preface),
        }
    }
    let accuracies: Vec<_> = Color::ALL
        .iter()
        .filter_map(|&color| Some(format!("{color} {:.0}%", review.accuracy(color)?)))
        .collect();
    let summary = comment(format!("Accuracy: {}.", accuracies.join(", ")));
    if !accuracies.is_empty() && !movetext.contains(&summary) {
        movetext.push(summary);
    }
    if pgn.tag("Annotator").is_none() {
        pgn.set_tag("Annotator", concat!("Ferz ", env!("CARGO_PKG_VERSION")).into());
    }
    pgn.set_movetext(movetext)
}

/// The new evaluation goes before any old one, as programs read the first. The better line goes after the
/// old variations, which keep their order. What is there already is not said twice.
fn merge(notes: &[Element], reviewed: &ReviewedMove) -> Vec<Element> {
    let (glyphs, rest) =
        notes.split_at(notes.iter().take_while(|note| matches!(note, Element::Nag(_))).count());
    let criticism = reviewed.criticism.as_ref();
    let sentence = criticism.map_or(String::new(), |criticism| format!(" {}", criticism.sentence));
    let glyph = reviewed.mark().map(|mark| Element::Nag(mark.nag()));
    let opinion = Some(comment(format!("[%eval {}]{sentence}", reviewed.evaluation)));
    let line = criticism.map(|criticism| criticism.better_line.iter().copied().map(Element::Move).collect());
    let new = |element: Option<Element>| Vec::from_iter(element.filter(|element| !notes.contains(element)));
    [glyphs, &new(glyph), &new(opinion), rest, &new(line.map(Element::Variation))].concat()
}

fn comment(text: String) -> Element {
    Element::Comment(text.as_str().into())
}
