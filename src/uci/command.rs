//! From a line of input to a typed command.

use super::{bench::Bench, genfens::GenFens, go::Go, moves, perft};
use crate::{
    chess::{Game, Position, Variant},
    notation::{FenError, Quoted},
};

pub enum Command<'a> {
    Uci,
    IsReady,
    NewGame,
    SetOption {
        name: String,
        value: &'a str,
    },
    /// `None` if the position is refused.
    Position(Option<Game>),
    Go(Go<'a>),
    Stop,
    PonderHit,
    Quit,
    Display,
    Eval,
    Help,
    Bench(Bench),
    Perft(u8),
    GenFens(GenFens),
    #[cfg(feature = "tune")]
    Spsa,
}

/// A faulty line may still yield a command: hosts need their `bestmove` whatever they sent.
#[derive(Default)]
pub struct Parsed<'a> {
    pub command: Option<Command<'a>>,
    pub fault: Option<String>,
}

impl<'a> From<Result<Command<'a>, String>> for Parsed<'a> {
    fn from(result: Result<Command<'a>, String>) -> Self {
        match result {
            Ok(command) => Self { command: Some(command), fault: None },
            Err(fault) => Self { command: None, fault: Some(fault) },
        }
    }
}

pub fn parse(line: &str, variant: Variant) -> Parsed<'_> {
    let (word, rest) = first_word(line.trim_start_matches('\u{feff}'));
    Parsed::from(match word {
        "" | "debug" | "register" => return Parsed::default(),
        "uci" => Ok(Command::Uci),
        "isready" => Ok(Command::IsReady),
        "ucinewgame" => Ok(Command::NewGame),
        "setoption" => parse_option(rest),
        "position" => return parse_position(rest, variant),
        "go" => match first_word(rest) {
            ("perft", depth) => perft::parse_depth(depth).map(Command::Perft),
            _ => {
                let (go, fault) = Go::parse(rest);
                return Parsed { command: Some(Command::Go(go)), fault };
            }
        },
        "stop" => Ok(Command::Stop),
        "ponderhit" => Ok(Command::PonderHit),
        "quit" => Ok(Command::Quit),
        "d" => Ok(Command::Display),
        "eval" => Ok(Command::Eval),
        "help" => Ok(Command::Help),
        "bench" => Bench::parse(rest).map(Command::Bench),
        "genfens" => GenFens::parse(rest).map(Command::GenFens),
        #[cfg(feature = "tune")]
        "spsa" => Ok(Command::Spsa),
        _ => Err(format!("unknown command {}; 'help' lists the commands", Quoted(word))),
    })
}

/// Parses a line and drops the command, for fuzzing. Returns the error that the line would draw.
#[cfg(feature = "internals")]
pub fn parse_line(line: &str, variant: Variant) -> Option<String> {
    parse(line, variant).fault
}

/// The first word and the rest, both trimmed.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The words before `keyword`, joined by single spaces, and the text after it as it stands.
fn split_at_keyword<'a>(mut text: &'a str, keyword: &str) -> (String, &'a str) {
    let mut before = Vec::new();
    loop {
        let (word, rest) = first_word(text);
        if word.is_empty() || word == keyword {
            return (before.join(" "), rest);
        }
        before.push(word);
        text = rest;
    }
}

fn parse_option(text: &str) -> Result<Command<'_>, String> {
    let ("name", rest) = first_word(text) else {
        return Err(format!("setoption needs 'name', not {}", Quoted(first_word(text).0)));
    };
    let (name, value) = split_at_keyword(rest, "value");
    Ok(Command::SetOption { name, value: if value == "<empty>" { "" } else { value } })
}

fn parse_position(text: &str, variant: Variant) -> Parsed<'_> {
    let (root, moves) = split_at_keyword(text, "moves");
    let mut repair = None;
    let start = match first_word(&root) {
        ("startpos", "") => Ok(Position::default()),
        ("startpos", rest) => {
            Err(format!("expected 'moves' after startpos, not {}", Quoted(first_word(rest).0)))
        }
        ("fen", fen) => Position::from_fen(fen, variant).or_else(|error| match &error {
            FenError::UnmatchedCastling { repaired, .. } => {
                repair = Some(format!("{error}, and is dropped"));
                Ok(**repaired)
            }
            _ => Err(error.to_string()),
        }),
        (word, _) => Err(format!("position needs 'startpos' or 'fen', not {}", Quoted(word))),
    };
    match start.and_then(|start| replay(start, moves, variant)) {
        Ok(game) => Parsed { command: Some(Command::Position(Some(game))), fault: repair },
        Err(fault) => Parsed { command: Some(Command::Position(None)), fault: Some(fault) },
    }
}

fn replay(start: Position, moves: &str, variant: Variant) -> Result<Game, String> {
    let mut game = Game::new(start);
    for text in moves.split_whitespace() {
        let mv = moves::read(game.position(), text, variant);
        let mv = mv.map_err(|error| format!("{error} in {}", game.position().to_fen(variant)))?;
        game.play(mv).map_err(|error| error.to_string())?;
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn an_option_keeps_the_spaces_and_case_of_its_value() {
        for (line, expected) in [
            ("setoption  name Move \t Overhead value 5\r", ("Move Overhead", "5")),
            (
                "setoption name EvalFile value C:\\My  Nets\\value A.nnue",
                ("EvalFile", "C:\\My  Nets\\value A.nnue"),
            ),
            ("setoption name EvalFile value <empty>", ("EvalFile", "")),
            ("setoption name Clear Hash", ("Clear Hash", "")),
        ] {
            let Some(Command::SetOption { name, value }) = parse(line, Variant::Standard).command else {
                panic!("{line}")
            };
            assert_eq!((name.as_str(), value), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Default::default() })]

        #[test]
        fn any_fault_is_one_line_of_ascii(
            line in "(go|position|setoption|bench|.)( (fen|startpos|moves|name|depth|wtime|searchmoves|perft|e2e4|w|-|-?[0-9]{1,22}|\\PC{1,4}|\\p{Cc})){0,8}"
        ) {
            let fault = parse(&line, Variant::Standard).fault.unwrap_or_default();
            prop_assert!(fault.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{fault}");
        }
    }
}
