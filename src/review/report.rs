//! A review as data: what `--json` prints and the page shows. Later releases must keep these fields.

use std::collections::BTreeMap;

use ferz::{
    chess::{Color, Move, Position, Variant},
    notation::{Element, PgnGame},
};
use serde::Serialize;

use super::{Evaluation, Mark, Review, ReviewedMove, Verdict, san};

#[derive(Serialize)]
pub struct Report {
    game: u64,
    tags: BTreeMap<String, String>,
    result: String,
    status: &'static str,
    summary: String,
    white: Player,
    black: Player,
    start: Start,
    moves: Vec<Played>,
}

#[derive(Serialize)]
struct Player {
    accuracy: Option<f64>,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

#[derive(Serialize)]
struct Start {
    fen: String,
    #[serde(flatten)]
    value: Value,
    comments: Vec<String>,
}

#[derive(Serialize)]
struct Value {
    eval: String,
    white_chances: f64,
}

#[derive(Serialize)]
struct Step {
    san: String,
    uci: String,
    fen: String,
}

#[derive(Serialize)]
struct Played {
    #[serde(flatten)]
    step: Step,
    #[serde(flatten)]
    value: Value,
    loss: Option<f64>,
    mark: Option<Mark>,
    missed_mate: Option<u32>,
    throws_win_by_stalemate: bool,
    remark: Option<String>,
    better_line: Vec<Step>,
    comments: Vec<String>,
}

impl Report {
    /// `pgn` is the game as it was read.
    pub fn new(number: u64, pgn: &PgnGame, review: &Review) -> Self {
        let (game, variant) = (pgn.game(), pgn.variant());
        let verdict = Verdict::new(number, pgn);
        let mut tags = BTreeMap::new();
        for (name, value) in pgn.tags() {
            tags.entry(name.into()).or_insert_with(|| value.to_string());
        }
        let mut comments = pgn.movetext().split(|element| matches!(element, Element::Move(_))).map(comments);
        let fen = game.positions()[0].to_fen(variant);
        let start = Start { fen, value: review.start.into(), comments: comments.next().unwrap_or_default() };
        let moves = (game.positions().iter().zip(game.moves()).zip(&review.moves).zip(comments)).map(
            |(((position, &mv), reviewed), comments)| Played::new(position, mv, variant, reviewed, comments),
        );
        Self {
            game: number,
            tags,
            result: pgn.result().or(game.outcome()).map_or("*".into(), |outcome| outcome.to_string()),
            status: verdict.status,
            summary: verdict.summary,
            white: Player::new(review, Color::White),
            black: Player::new(review, Color::Black),
            start,
            moves: moves.collect(),
        }
    }
}

impl Player {
    fn new(review: &Review, color: Color) -> Self {
        let count =
            |mark| review.moves.iter().filter(|mv| mv.mover == color && mv.mark() == Some(mark)).count();
        Self {
            accuracy: review.accuracy(color).map(to_tenths),
            inaccuracies: count(Mark::Inaccuracy),
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
        }
    }
}

impl From<Evaluation> for Value {
    fn from(evaluation: Evaluation) -> Self {
        Self { eval: evaluation.to_string(), white_chances: to_tenths(evaluation.chances(Color::White)) }
    }
}

impl Step {
    /// Plays a legal move on `position`.
    fn take(position: &mut Position, mv: Move, variant: Variant) -> Self {
        let san = san(position, mv);
        *position = position.play(mv).unwrap_or(*position);
        Self { san, uci: mv.to_uci(variant), fen: position.to_fen(variant) }
    }
}

impl Played {
    fn new(
        position: &Position,
        mv: Move,
        variant: Variant,
        reviewed: &ReviewedMove,
        comments: Vec<String>,
    ) -> Self {
        let criticism = reviewed.criticism.as_ref();
        let better_line = criticism.iter().flat_map(|criticism| &criticism.better_line);
        Self {
            step: Step::take(&mut { *position }, mv, variant),
            value: reviewed.evaluation.into(),
            loss: reviewed.loss.map(to_tenths),
            mark: reviewed.mark(),
            missed_mate: criticism.and_then(|criticism| criticism.missed_mate),
            throws_win_by_stalemate: criticism.is_some_and(|criticism| criticism.throws_win_by_stalemate),
            remark: criticism.map(|criticism| criticism.sentence.clone()),
            better_line: better_line
                .scan(*position, |position, &mv| Some(Step::take(position, mv, variant)))
                .collect(),
            comments,
        }
    }
}

fn comments(notes: &[Element]) -> Vec<String> {
    let text = |note: &Element| match note {
        Element::Comment(text) => Some(text.to_string()),
        _ => None,
    };
    notes.iter().filter_map(text).collect()
}

fn to_tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
