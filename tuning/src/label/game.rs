//! One game of a teacher against itself, with a label for each line of each search.

use std::collections::HashSet;

use anyhow::Result;
use ferz::chess::{Game, Position, Status};

use super::{
    Recipe,
    searcher::{MAX_REVERSIBLE_PLIES, Searcher},
    teacher::Teacher,
};
use crate::record::Record;

/// Larger scores are clamped, not dropped, so that the network still sees lopsided positions.
const MAX_SCORE: i32 = 3000;
/// A game ends after `DECIDED_PLIES` in a row beyond one of these scores, taken in turn. Most end early:
/// the worse lines of level positions give plenty of lopsided ones.
const DECIDED_SCORES: [i32; 8] = [200, 200, 200, 250, 250, 300, 500, 1500];
const DECIDED_PLIES: u32 = 3;

/// A line leads to a quiet position, and its score is the teacher's evaluation of that.
pub fn label_lines(
    teacher: &mut Teacher,
    searcher: &mut Searcher,
    recipe: &Recipe,
    start: Position,
    number: u32,
) -> Result<Vec<Record>> {
    let mut game = Game::new(start);
    let mut records = Vec::new();
    let mut seen = HashSet::new();
    let decided_score = DECIDED_SCORES[number as usize % DECIDED_SCORES.len()];
    let mut decided_plies = 0;
    while game.status() == Status::Ongoing && decided_plies < DECIDED_PLIES {
        let lines = teacher.analyse(game.position(), recipe.depth)?;
        for line in &lines {
            if let Some(centipawns) = line.centipawns
                && let end = searcher.settler.settle(&line.end)
                && !end.in_check()
            {
                let sign = if end.side_to_move() == game.position().side_to_move() { 1 } else { -1 };
                let score = sign * centipawns.clamp(-MAX_SCORE, MAX_SCORE);
                let record = Record::new(&end, score as i16, 0.5, number);
                if seen.insert(record.board()) {
                    records.push(record);
                }
            }
        }
        let is_open =
            lines[0].centipawns.is_some_and(|score| (-decided_score..decided_score).contains(&score));
        decided_plies = if is_open { 0 } else { decided_plies + 1 };
        game.play(lines[0].first_move)?;
        if decided_plies == 0 {
            for _ in 0..recipe.skip {
                let Some(mv) = searcher.glance(&game) else { break };
                game.play(mv)?;
            }
        }
        if game.position().halfmove_clock().min(game.moves().len() as u32) >= MAX_REVERSIBLE_PLIES {
            break;
        }
    }
    Ok(records)
}
