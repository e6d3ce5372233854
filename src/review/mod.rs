//! Game analysis: what the arbiter says of a game, and where each player went wrong.
#![allow(missing_docs)]

mod annotate;
mod evaluation;
mod page;
mod report;
mod signature;
mod verdict;

use crate::{
    chess::{Color, Game, Move, Position, Status},
    engine::{Engine, Limits},
    notation::Element,
};

pub use annotate::annotate;
use evaluation::{Evaluation, Mark};
pub use page::Page;
pub use report::Report;
pub use signature::erase_review;
pub use verdict::{Origin, Verdict};

/// A better line is cut to this many half-moves, unless it ends in mate.
const SHOWN_PLIES: usize = 8;
/// A longer mate is hardly missed or allowed: one of two searches may simply not have seen it.
const LONGEST_PLAIN_MATE: u32 = 5;
/// The chances, in percent, from which a stalemate throws away a win.
const WINNING_CHANCES: f64 = 70.0;

/// The engine's opinion of a game.
pub struct Review {
    start: Evaluation,
    moves: Vec<ReviewedMove>,
}

struct ReviewedMove {
    mover: Color,
    /// Of the position after the move.
    evaluation: Evaluation,
    /// The winning chances that it gave away, in percent. Absent if there was no choice to make.
    loss: Option<f64>,
    criticism: Option<Criticism>,
}

struct Criticism {
    mark: Mark,
    missed_mate: Option<u32>,
    throws_win_by_stalemate: bool,
    /// Never empty.
    better_line: Vec<Move>,
    sentence: String,
}

/// What the search made of one position.
struct Opinion {
    evaluation: Evaluation,
    line: Vec<Move>,
}

impl Review {
    /// Searches every position, last first, so that each search starts out knowing what became of the move played.
    pub fn of(game: &Game, engine: &mut Engine, limits: &Limits, mut on_position: impl FnMut()) -> Self {
        engine.new_game();
        let mut earlier = game.clone();
        let mut opinions = Vec::with_capacity(game.positions().len());
        loop {
            opinions.push(Opinion::of(&earlier, engine, limits, opinions.is_empty()));
            on_position();
            if earlier.undo().is_none() {
                break;
            }
        }
        opinions.reverse();
        let review = |(ply, &mv)| ReviewedMove::new(&game.positions()[ply..], mv, &opinions[ply..]);
        Self { start: opinions[0].evaluation, moves: game.moves().iter().enumerate().map(review).collect() }
    }

    /// From 0 to 100, if the player ever had a choice.
    fn accuracy(&self, color: Color) -> Option<f64> {
        let losses = self.moves.iter().filter(|mv| mv.mover == color).filter_map(|mv| mv.loss);
        let count = losses.clone().count();
        (count > 0).then(|| losses.map(evaluation::accuracy).sum::<f64>() / count as f64)
    }
}

impl Opinion {
    fn of(game: &Game, engine: &mut Engine, limits: &Limits, is_last: bool) -> Self {
        let (mover, status) = (game.position().side_to_move(), game.status());
        let level = Self { evaluation: Evaluation::LEVEL, line: Vec::new() };
        match status {
            Status::Checkmate => {
                return Self { evaluation: Evaluation::Mate { winner: !mover, moves: 0 }, ..level };
            }
            _ if status.is_over() => return level,
            _ => {}
        }
        let Some(line) = engine.search(game, limits).lines.into_iter().next() else { return level };
        let evaluation = Evaluation::new(line.score, mover);
        // A game that stops where the worse side can claim a draw has been drawn.
        let is_claimed = is_last && status != Status::Ongoing && evaluation.chances(mover) < 50.0;
        if is_claimed { level } else { Self { evaluation, line: line.moves } }
    }
}

impl ReviewedMove {
    /// Both slices start at the position in which `mv` was played.
    fn new(positions: &[Position], mv: Move, opinions: &[Opinion]) -> Self {
        let (position, before, after) = (&positions[0], &opinions[0], &opinions[1]);
        let mover = position.side_to_move();
        let mut reviewed = Self { mover, evaluation: after.evaluation, loss: None, criticism: None };
        let had_choice = mv != Move::PASS && position.legal_moves().len() > 1;
        let Some(&best) = before.line.first().filter(|_| had_choice) else {
            return reviewed;
        };
        if mv == best {
            return Self { loss: Some(0.0), ..reviewed };
        }

        let loss = (before.evaluation.chances(mover) - after.evaluation.chances(mover)).max(0.0);
        let mark = Mark::for_loss(loss);
        let missed_mate =
            before.evaluation.mate_by(mover).filter(|&moves| match after.evaluation.mate_by(mover) {
                Some(left) => moves == 1 && left > 0,
                None => moves <= LONGEST_PLAIN_MATE || mark.is_some(),
            });
        let throws_win_by_stalemate = mark.is_some()
            && before.evaluation.chances(mover) >= WINNING_CHANCES
            && ends_in_stalemate(&positions[1], &after.line);
        let allows_mate = before.evaluation.mate_by(!mover).is_none()
            && after.evaluation.mate_by(!mover).is_some_and(|moves| moves <= LONGEST_PLAIN_MATE);
        // A mate matters to a player even where it hardly changes the chances.
        if let Some(mark) = mark.or((missed_mate.is_some() || allows_mate).then_some(Mark::Inaccuracy)) {
            let is_mate = before.evaluation.mate_by(mover).is_some();
            let sentences = [
                Some(format!("{}.", mark.title())),
                throws_win_by_stalemate.then(|| "Throws away the win by stalemate.".into()),
                missed_mate.map(|moves| format!("Misses mate in {moves}.")),
                after.evaluation.mate_by(!mover).map(|moves| format!("Allows mate in {moves}.")),
                Some(format!("{} was best.", san(position, best))),
            ];
            reviewed.criticism = Some(Criticism {
                mark,
                missed_mate,
                throws_win_by_stalemate,
                better_line: before
                    .line
                    .iter()
                    .copied()
                    .take(if is_mate { usize::MAX } else { SHOWN_PLIES })
                    .collect(),
                sentence: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
            });
        }
        Self { loss: Some(loss), ..reviewed }
    }

    fn mark(&self) -> Option<Mark> {
        self.criticism.as_ref().map(|criticism| criticism.mark)
    }
}

fn ends_in_stalemate(start: &Position, line: &[Move]) -> bool {
    let end = line.iter().try_fold(*start, |position, &mv| position.play(mv));
    end.is_ok_and(|end| !end.in_check() && end.legal_moves().is_empty())
}

/// What stands before the first move, and then each move or pass with the notes that follow it.
fn split_at_moves(movetext: &[Element]) -> (&[Element], impl Iterator<Item = &[Element]>) {
    let is_note = |element: &Element| !matches!(element, Element::Move(_) | Element::Pass);
    let (preface, moves) = movetext.split_at(movetext.iter().take_while(|element| is_note(element)).count());
    (preface, moves.chunk_by(move |_, next| is_note(next)))
}

/// For a move that a game or a search has given for this position.
pub fn san(position: &Position, mv: Move) -> String {
    position.to_san(mv).unwrap_or_else(|_| format!("{mv:?}"))
}

/// `12. Nf3` or `12... Nf6`.
fn numbered(position: &Position, mv: Move) -> String {
    format!("{}{} {}", position.fullmove_number(), [".", "..."][position.side_to_move()], san(position, mv))
}
