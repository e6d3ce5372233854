"""Times `ferz judge` beside python-chess, and compares its peak memory on 10 MB and on 100 MB.

Usage: judge.py FERZ PGN, where the games of PGN are repeated to make the input. Needs GNU time.
"""

import io
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess.pgn

MB = 1_000_000


def repeated(games: bytes, size: int) -> bytes:
    return games * -(-size // len(games))


def judge(ferz: str, games: bytes) -> tuple[float, float]:
    """MB a second, and peak MiB."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.pgn")
        path.write_bytes(games)
        start = time.perf_counter()
        command = ["time", "-f", "%M", ferz, "judge", str(path)]
        run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
        return len(games) / MB / (time.perf_counter() - start), int(run.stderr) / 1024


def replay(games: bytes) -> float:
    """MB a second. It only plays the moves, the least that python-chess can do: no tree and no ruling."""
    text = io.StringIO(games.decode())
    start = time.perf_counter()
    while chess.pgn.read_game(text, Visitor=chess.pgn.BoardBuilder) is not None:
        pass
    return len(games) / MB / (time.perf_counter() - start)


def main() -> None:
    ferz, games = sys.argv[1], Path(sys.argv[2]).read_bytes() + b"\n\n"
    _, small_memory = judge(ferz, repeated(games, 10 * MB))
    speed, memory = judge(ferz, repeated(games, 100 * MB))
    peer_speed = replay(repeated(games, 2 * MB))
    print(f"ferz {speed:.1f} MB/s, python-chess {peer_speed:.2f} MB/s, ratio {speed / peer_speed:.0f}")
    print(f"peak memory: {small_memory:.1f} MiB on 10 MB, {memory:.1f} MiB on 100 MB")


if __name__ == "__main__":
    main()
