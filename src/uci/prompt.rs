//! The commands for a person at the prompt.

use crate::{
    chess::{Color, Game, Piece, Position, Square, Variant},
    engine::Engine,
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
  help                              show this text
To play a game, or to review one, type quit and then run 'ferz play' or 'ferz --help'.";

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
