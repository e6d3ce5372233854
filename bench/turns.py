"""Compares the speed of builds that search alike, finely enough to show half a percent.

Usage: turns.py EPD BASE OTHER..., where games start from the first positions of EPD.
The builds take turns on each move of the games, so that the machine's drift touches all alike. Needs python-chess.
"""

import random
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import chess
from chess.engine import Limit, SimpleEngine

GAMES = 12
SEARCHES = 14
# With a clock, an engine searches as it does in a game.
LIMIT = Limit(nodes=100_000, white_clock=9000, black_clock=9000)


def speed_ratios(commands: list[str], board: chess.Board) -> list[float]:
    """For each build, the median over a game of its speed against the first's."""
    turns: list[list[float]] = []
    with ExitStack() as stack:
        # New processes for each game, as the pages that one happens to get change its speed.
        engines = [stack.enter_context(SimpleEngine.popen_uci(command)) for command in commands]
        while len(turns) < SEARCHES and not board.is_game_over():
            seconds = [0.0] * len(engines)
            for index in random.sample(range(len(engines)), len(engines)):
                start = time.perf_counter()
                result = engines[index].play(board, LIMIT)
                seconds[index] = time.perf_counter() - start
            turns.append([seconds[0] / own for own in seconds])
            for move in filter(None, [result.move, result.ponder]):
                board.push(move)
    return [statistics.median(ratios) for ratios in zip(*turns, strict=True)]


def main() -> None:
    records, commands = Path(sys.argv[1]).read_text().splitlines()[:GAMES], sys.argv[2:]
    games = [speed_ratios(commands, chess.Board(" ".join(record.split()[:4]))) for record in records]
    for command, ratios in list(zip(commands, zip(*games, strict=True), strict=True))[1:]:
        error = 2 * statistics.stdev(ratios) / len(ratios) ** 0.5
        print(f"{command}: {statistics.mean(ratios):.3f} ± {error:.3f} times as fast as {commands[0]}")


if __name__ == "__main__":
    main()
