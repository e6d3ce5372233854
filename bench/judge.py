"""Times `ferz judge` beside python-chess, and compares its peak memory on 10 MB and on 100 MB, packed or not.

Usage: judge.py FERZ PGN, where the games of PGN are repeated to make the input. Needs GNU time and zstd.
All times are processor time.
"""

import gzip
import io
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

import chess.pgn

MB = 1_000_000


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def repeated(games: bytes, size: int) -> bytes:
    return games * -(-size // len(games))


def pack(text: bytes, ending: str) -> bytes:
    if ending == "gz":
        return gzip.compress(text, compresslevel=1)
    if ending == "zst":
        return subprocess.run(["zstd"], input=text, stdout=subprocess.PIPE, check=True).stdout
    if ending == "zip":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("games.pgn", text)
        return packed.getvalue()
    return text


def judge(ferz: str, file: bytes, ending: str, status: int = 0) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"games.{ending}")
        path.write_bytes(file)
        command = ["time", "-f", "%U %S %M", ferz, "judge", str(path)]
        run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if run.returncode != status:
        sys.exit(f"ferz judge ended with status {run.returncode}: {run.stderr.decode()}")
    user, system, kibibytes = map(float, run.stderr.split()[-3:])
    return Cost(user + system, kibibytes / 1024)


def replay(games: bytes) -> float:
    """MB a second. It only plays the moves, the least that python-chess can do: no tree and no ruling."""
    text = io.StringIO(games.decode())
    start = time.process_time()
    while chess.pgn.read_game(text, Visitor=chess.pgn.BoardBuilder) is not None:
        pass
    return len(games) / MB / (time.process_time() - start)


def main() -> None:
    ferz, games = sys.argv[1], Path(sys.argv[2]).read_bytes() + b"\n\n"
    peer_speed = replay(repeated(games, 2 * MB))
    print(f"python-chess {peer_speed:.2f} MB/s")
    texts = [repeated(games, size * MB) for size in (10, 100)]
    for ending in ("pgn", "gz", "zst", "zip"):
        small, large = (judge(ferz, pack(text, ending), ending) for text in texts)
        speed = len(texts[1]) / MB / large.seconds
        print(
            f".{ending}: ferz {speed:.1f} MB/s, ratio {speed / peer_speed:.0f}; "
            f"peak memory {small.mebibytes:.1f} MiB on 10 MB, {large.mebibytes:.1f} MiB on 100 MB"
        )
    endless = judge(ferz, pack(repeated(b"Nf3 Nf6 Ng1 Ng8 ", 10 * MB), "zst") * 10_000, "zst", status=1)
    print(f"one game of 100 GB: refused in {endless.seconds:.2f} s, with {endless.mebibytes:.1f} MiB")


if __name__ == "__main__":
    main()
