//! From what the user does to PGN.

use std::collections::BTreeMap;

use ferz::{
    chess::{Game, Move, Position, Variant},
    notation::{Element, PgnGame},
};
use serde::Deserialize;
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Result, pgn_text, play, read_pgn};

/// A line of moves, and the comments before it.
#[derive(Deserialize)]
struct Line {
    preface: Vec<String>,
    moves: Vec<Written>,
}

#[derive(Deserialize)]
struct Written {
    uci: String,
    glyphs: Vec<u8>,
    comments: Vec<String>,
    /// Indices into the list of all lines. Nested JSON would meet the parser's limit before PGN's.
    variations: Vec<usize>,
}

/// The FEN of a Chess960 array. Number 518 is the standard one.
#[wasm_bindgen(js_name = startingArray)]
pub fn starting_array(number: u32) -> String {
    Position::chess960(number, number).to_fen(Variant::Chess960)
}

/// The PGN of a game with no moves yet. `tags` is an object of names and values.
#[wasm_bindgen(js_name = newGame)]
pub fn new_game(fen: &str, is_chess960: bool, tags: &str) -> Result<String> {
    let variant = if is_chess960 { Variant::Chess960 } else { Variant::Standard };
    let mut pgn = PgnGame::new(Game::new(Position::from_fen(fen, Variant::Chess960)?), variant);
    set_tags(&mut pgn, tags)?;
    pgn.standardize_tags();
    Ok(pgn_text(&pgn))
}

/// `pgn` with other moves and some other tags. The first of `lines` is the main one.
/// A game without a result gets the arbiter's, if a rule has ended it.
#[wasm_bindgen]
pub fn rewrite(pgn: &str, lines: &str, tags: &str) -> Result<String> {
    let mut pgn = read_pgn(pgn)?;
    let mut lines: Vec<Option<Line>> = serde_json::from_str(lines)?;
    pgn.set_movetext(movetext(pgn.game().positions()[0], &mut lines, 0)?)?;
    let had_result = pgn.result().is_some();
    set_tags(&mut pgn, tags)?;
    match (pgn.result(), pgn.game().outcome()) {
        (None, Some(outcome)) => {
            pgn.set_tag("Result", outcome.to_string().as_str().into());
            correct_termination(&mut pgn, "normal");
        }
        (None, None) if had_result => correct_termination(&mut pgn, "unterminated"),
        _ => {}
    }
    Ok(pgn_text(&pgn))
}

/// The tag, if there is one, told of an end that the game no longer has.
fn correct_termination(pgn: &mut PgnGame, value: &str) {
    if pgn.tag("Termination").is_some() {
        pgn.set_tag("Termination", value.into());
    }
}

fn movetext(start: Position, lines: &mut [Option<Line>], index: usize) -> Result<Vec<Element>> {
    let Some(line) = lines.get_mut(index).and_then(Option::take) else { return Ok(Vec::new()) };
    let comment = |text: String| Element::Comment(text.into_bytes().into());
    let mut elements: Vec<_> = line.preface.into_iter().map(comment).collect();
    let mut game = Game::new(start);
    for written in line.moves {
        let before = *game.position();
        let mv = play(&mut game, &written.uci)?;
        elements.push(if mv == Move::PASS { Element::Pass } else { Element::Move(mv) });
        elements.extend(written.glyphs.into_iter().map(Element::Nag));
        elements.extend(written.comments.into_iter().map(comment));
        for variation in written.variations {
            elements.push(Element::Variation(movetext(before, lines, variation)?));
        }
    }
    Ok(elements)
}

fn set_tags(pgn: &mut PgnGame, tags: &str) -> Result<()> {
    for (name, value) in serde_json::from_str::<BTreeMap<String, String>>(tags)? {
        pgn.set_tag(&name, value.as_str().into());
    }
    Ok(())
}
