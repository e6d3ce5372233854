//! One game of Ferz against itself, with a score and the result for each quiet position.

use anyhow::Result;
use ferz::chess::{Color, Game, Position, Status};

use super::searcher::Searcher;
use crate::record::Record;

/// In the network's units, as are the next. A game that starts beyond this teaches little, and is dropped.
const MAX_START_VALUE: i32 = 1200;
/// A game is won after `WON_PLIES` in a row beyond this.
const WON_VALUE: i32 = 3000;
const WON_PLIES: usize = 4;
/// Later, the score owes more to the fifty-move count, which a record does not hold.
const MAX_HALFMOVE_CLOCK: u32 = 40;

pub fn play(searcher: &mut Searcher, start: Position, number: u32) -> Result<Vec<Record>> {
    searcher.forget();
    let mut game = Game::new(start);
    let (mut quiet, mut white_values) = (Vec::new(), Vec::new());
    let white_result = loop {
        let position = *game.position();
        let sign = if position.side_to_move() == Color::White { 1 } else { -1 };
        match game.status() {
            Status::Ongoing => {}
            Status::Checkmate => break result(-sign),
            _ => break result(0),
        }
        let (mv, value) = searcher.search(&game)?;
        if white_values.is_empty() && value.abs() > MAX_START_VALUE {
            return Ok(Vec::new());
        }
        let is_tactical = position.in_check() || mv.is_capture() || mv.promotion().is_some();
        if !is_tactical && value.abs() < WON_VALUE && position.halfmove_clock() <= MAX_HALFMOVE_CLOCK {
            quiet.push((position, value as i16));
        }
        white_values.push(sign * value);
        let leader = (sign * value).signum();
        if white_values.iter().rev().take_while(|&value| leader * value >= WON_VALUE).count() == WON_PLIES {
            break result(leader);
        }
        game.play(mv)?;
    };
    Ok(quiet.iter().map(|(position, value)| Record::new(position, *value, white_result, number)).collect())
}

/// From 1 when White wins, 0 for a draw and -1 when Black wins.
fn result(winner: i32) -> f32 {
    (winner + 1) as f32 / 2.0
}
