//! The commands for a person at the prompt.

use super::output::Output;
use crate::{
    chess::{Color, Game, Piece, Position, Square, Variant},
    engine::{Control, Engine},
};

pub const HELP: &str = "\
Ferz is a chess engine. It is meant to be loaded into a GUI, which speaks these UCI commands to it:
  uci                               name the engine and list its options
  isready                           answer readyok once earlier commands are done
  setoption name N [value V]        set an option
  ucinewgame                        forget what earlier searches have learnt
  position startpos [moves ...]     set the position, with moves such as e2e4 or e7e8q
  position fen FEN [moves ...]
  go [depth N] [nodes N] [mate N] [movetime MS] [wtime MS] [btime MS] [winc MS] [binc MS]
     [movestogo N] [infinite] [ponder] [searchmoves ...]
                                    search, and answer bestmove; mate -N is until mated in N
  stop, ponderhit                   end the search, count or bench; turn pondering into a search on the clock
  quit                              leave
For a person:
  d                                 show the board, its FEN, key and status
  eval                              show the network's opinion, with no search
  go perft N                        count the sequences of N half-moves
  bench [depth] [threads] [hash]    measure the speed on a fixed set of positions
  help                              show this text";

pub fn diagram(game: &Game, variant: Variant) -> String {
    let position = game.position();
    let mut text = String::new();
    for rank in (0..8).rev() {
        text.push(char::from(b'1' + rank));
        for file in 0..8 {
            text.extend([' ', position.piece_on(Square::new(file, rank)).map_or('.', Piece::fen_letter)]);
        }
        text.push('\n');
    }
    let (fen, key, status) = (position.to_fen(variant), position.key(), game.status().name());
    format!("{text}  a b c d e f g h\nFen: {fen}\nKey: {key:016X}\nStatus: {status}")
}

pub fn evaluation(engine: &Engine, position: &Position) -> String {
    let sign = if position.side_to_move() == Color::White { 1 } else { -1 };
    let pawns = f64::from(sign * engine.evaluate(position)) / 100.0;
    format!("Evaluation: {pawns:+.2} for White")
}

pub fn perft(position: &Position, depth: u8, variant: Variant, control: &Control, output: &Output) {
    let mut total = u64::from(depth == 0);
    for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
        let Some(count) = count_until_stopped(&position.after(mv), depth - 1, control, output) else {
            return output.say("info string perft stopped");
        };
        output.say(format_args!("{}: {count}", mv.to_uci(variant)));
        total += count;
    }
    output.say(format_args!("\nNodes searched: {total}"));
}

fn count_until_stopped(position: &Position, depth: u8, control: &Control, output: &Output) -> Option<u64> {
    // A count of this depth takes milliseconds.
    const UNBROKEN_DEPTH: u8 = 4;
    if control.is_stopped() || output.is_closed() {
        return None;
    }
    if depth <= UNBROKEN_DEPTH {
        return Some(position.perft(depth));
    }
    let count = |mv| count_until_stopped(&position.after(mv), depth - 1, control, output);
    position.legal_moves().into_iter().map(count).sum()
}
