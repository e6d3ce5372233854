"""Counts the mates that each engine finds in a suite, and those that it claims wrongly.

Usage: mates.py EPD ENGINE..., where each record has `bm #N` with the shortest known mate, as in matetrack.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import chess
import chess.engine

LIMIT = chess.engine.Limit(nodes=200_000)


def ends_in_mate(board: chess.Board, line: list[chess.Move]) -> bool:
    board = board.copy()
    for move in line:
        board.push(move)
    return board.is_checkmate()


def verdict(engine: chess.engine.SimpleEngine, record: str) -> str:
    fen, shortest = re.split(r" bm #|;", record)[:2]
    board = chess.Board(fen)
    info = engine.analyse(board, LIMIT, game=record)
    moves, line = info["score"].relative.mate(), info.get("pv", [])
    if moves is None:
        return "missed"
    if moves < int(shortest):
        print(f"mate in {moves} is claimed for {record}")
        return "false"
    if len(line) != 2 * moves - 1 or not ends_in_mate(board, line):
        return "found, without the whole line"
    return "found"


def main() -> None:
    records = Path(sys.argv[1]).read_text().splitlines()
    for command in sys.argv[2:]:
        with chess.engine.SimpleEngine.popen_uci(command) as engine:
            print(command, dict(Counter(verdict(engine, record) for record in records)))


if __name__ == "__main__":
    main()
