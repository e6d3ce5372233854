"""Has an engine mate a bare king from random won positions, with no tables.

Usage: endings.py ENGINE DEFENDER SYZYGY, where the tables in the folder SYZYGY only pick the positions.
"""

import random
import sys

import chess
import chess.engine
import chess.syzygy

LIMIT = chess.engine.Limit(nodes=200_000)
GAMES = 20
WIN = 2


def won_position(pieces: str, tables: chess.syzygy.Tablebase, rng: random.Random) -> chess.Board:
    while True:
        board = chess.Board.empty()
        for square, piece in zip(rng.sample(chess.SQUARES, len(pieces)), pieces, strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(piece))
        if board.is_valid() and tables.probe_wdl(board) == WIN:
            return board


def play(board: chess.Board, white: chess.engine.SimpleEngine, black: chess.engine.SimpleEngine) -> None:
    start = board.fen()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        move = (white if board.turn == chess.WHITE else black).play(board, LIMIT, game=start).move
        assert move is not None
        board.push(move)


def main() -> None:
    rng = random.Random(1)
    with (
        chess.engine.SimpleEngine.popen_uci(sys.argv[1]) as engine,
        chess.engine.SimpleEngine.popen_uci(sys.argv[2]) as defender,
        chess.syzygy.open_tablebase(sys.argv[3]) as tables,
    ):
        for pieces in ["KQk", "KRk", "KBBk", "KBNk"]:
            lengths = []
            for board in (won_position(pieces, tables, rng) for _ in range(GAMES)):
                play(board, engine, defender)
                if board.is_checkmate():
                    lengths.append(board.fullmove_number)
                else:
                    print(f"not won: {board.root().fen()}")
            longest = max(lengths, default=0)
            print(f"{pieces.upper()}: {len(lengths)} of {GAMES}, the longest in {longest} moves")


if __name__ == "__main__":
    main()
