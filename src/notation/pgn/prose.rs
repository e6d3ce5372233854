//! Tells the titles and remarks between games from games. Text that holds moves is never prose, whatever its
//! language: if it cannot be read, it must be reported.

use super::{
    lexer::{Lexer, Token, first_line},
    tag,
};

/// Enough to hold two moves with their numbers and signs.
const PEEK: usize = 80;

/// How much of the line that `text` starts with is prose: all, none, or a title up to a game's first tag or move.
pub(super) fn length(text: &[u8]) -> usize {
    if matches!(text.first(), Some(b'[' | b'{' | b';')) {
        return 0;
    }
    // One move is enough in a line that opens with a number, or closes a comment.
    let (mut is_suspect, mut has_move) = (false, false);
    let mut at = 0;
    while at < text.len() && text[at] != b'\n' {
        let rest = &text[at..];
        if tag::opens_quoted(rest) {
            return at;
        }
        // UTF-16 with no byte-order mark has a zero beside each letter.
        if matches!(rest, [0, b'!'..=b'~', ..]) {
            return 0;
        }
        if (at == 0 || !text[at - 1].is_ascii_alphanumeric()) && is_worth_a_look(rest) {
            let rest = first_line(&rest[..rest.len().min(PEEK)]);
            match opening(rest) {
                Opening::FirstMove => return at,
                Opening::Moves if text[..at].trim_ascii_end().ends_with(b":") => return at,
                Opening::Moves | Opening::MidGame => return 0,
                Opening::LoneMove if at == 0 => return 0,
                Opening::LoneMove | Opening::MoveAndWord => has_move = true,
                Opening::Number => is_suspect |= at == 0,
                Opening::Other => {}
            }
        }
        is_suspect |= rest[0] == b'}';
        at += 1;
    }
    if is_suspect && has_move { 0 } else { at }
}

/// A quick test: every move, move number and FEN soon has a digit, the O of castling or a slash.
fn is_worth_a_look(text: &[u8]) -> bool {
    (text[0].is_ascii_alphanumeric() || !text[0].is_ascii())
        && text.iter().take(12).any(|byte| matches!(byte, b'0'..=b'9' | b'O' | b'o' | b'/'))
}

/// What a piece of a line starts with.
enum Opening {
    /// `1. e4`
    FirstMove,
    /// `7. Sf3`, or the board of a FEN.
    MidGame,
    /// `e4 e5`
    Moves,
    /// `e4`, and then no word.
    LoneMove,
    /// `e4 openings`
    MoveAndWord,
    /// `1. Round one`
    Number,
    Other,
}

fn opening(text: &[u8]) -> Opening {
    let mut lexer = Lexer::new(text);
    let first = lexer.next_token();
    let is_glued = text.get(lexer.at).is_some_and(u8::is_ascii_alphabetic);
    let second = lexer.find(|token| !matches!(token, Token::Comment(_) | Token::Nag(_) | Token::Sign(_)));
    let is_move = |token: Option<Token>| token.is_some_and(|token| token.looks_like_move());
    match first {
        _ if is_board(text) => Opening::MidGame,
        // As in the address of a game, `9aB3xYz`.
        Some(Token::MoveNumber(number)) if is_glued && !number.ends_with(b".") && number != b"1" => {
            Opening::Other
        }
        Some(number @ Token::MoveNumber(_)) if is_move(second) || second == Some(Token::Word(b"--")) => {
            if number.move_number() == Some(1) {
                Opening::FirstMove
            } else {
                Opening::MidGame
            }
        }
        Some(Token::MoveNumber(number)) if number.ends_with(b".") => Opening::Number,
        _ if !is_move(first) => Opening::Other,
        _ if is_move(second) => Opening::Moves,
        _ if matches!(second, Some(Token::Word(_) | Token::MoveNumber(b"1."))) => Opening::MoveAndWord,
        _ => Opening::LoneMove,
    }
}

fn is_board(text: &[u8]) -> bool {
    let board = text.iter().take_while(|byte| b"/12345678pnbrqk".contains(&byte.to_ascii_lowercase()));
    board.filter(|&&byte| byte == b'/').count() == 7
}
