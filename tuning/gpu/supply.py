"""The supply of labelled positions. The CPU plays games, and the card walks away from those."""

import subprocess
import time
from pathlib import Path

import records as record
import torch
from kernels import DEVICE, call, empty, zeros
from teacher import SCORE_SCALE, Teacher

# The half-moves of one leg of a walk.
LEG = (1, 4)
# The chance that a walk goes on from a level position.
GO_ON = 0.92
# A lopsided position is kept with this share of a level one's chance.
LEAST_INTEREST = 0.15


class Games:
    """Positions from inside Ferz's searches, by a run of `label` whose shards are deleted once read."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.folder = folder
        # Its messages go to a file, as its progress bar would draw over ours.
        with (folder / "log").open("wb") as log:
            self.process = subprocess.Popen([*command, "--out", folder], stderr=log)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def take(self) -> list[torch.Tensor]:
        if self.process.poll() is not None:
            raise ValueError(f"the games ended early: {(self.folder / 'log').read_text().strip()}")
        shards = []
        for manifest in self.folder.glob("*.json"):
            shards.append(record.read(manifest.with_suffix(".bin")))
            manifest.unlink()
            manifest.with_suffix(".bin").unlink()
        return shards


class Ring:
    """The latest records, on the card."""

    def __init__(self, capacity: int) -> None:
        self.records, self.added = empty(capacity, record.WORDS, dtype=torch.int64), 0

    def add(self, records: torch.Tensor) -> None:
        slots = torch.arange(self.added, self.added + len(records), device=DEVICE) % len(self.records)
        self.records[slots[-len(self.records) :]] = records[-len(self.records) :]
        self.added += len(records)

    def draw(self, count: int) -> torch.Tensor:
        # A range below 2^32 is drawn from 32 bits, and would favour its low end.
        numbers = torch.randint(1 << 62, (count,), device=DEVICE)
        return self.records[numbers % min(self.added, len(self.records))]


def interest(records: torch.Tensor) -> torch.Tensor:
    """From 1 for a level position downwards, as the result depends less on the score."""
    expected = (record.scores(records) / SCORE_SCALE).sigmoid()
    return (4 * expected * (1 - expected)).clamp(min=LEAST_INTEREST)


class Supply:
    """It labels a generation of positions at a time, and keeps the latest `capacity` in a pool."""

    def __init__(self, games: Games, teacher: Teacher, capacity: int, generation: int) -> None:
        self.games, self.teacher, self.generation = games, teacher, generation
        self.pool, self.starts = Ring(capacity), Ring(capacity // 16)
        self.walkers, self.generations, self.wanted = self.pool.records[:0], 0, 0
        while not (shards := games.take()):
            time.sleep(0.1)
        # How often games have each piece on each square. It starts above zero, as it is divided by.
        self.placements = zeros(8 * 6 * 64) + 20
        for shard in shards:
            call("count_placements", shard, len(shard), self.placements)
            self.starts.add(shard)

    def label(self, count: int) -> None:
        """Adds this many positions to the pool, on average."""
        for shard in self.games.take():
            self.starts.add(shard)
        self.wanted += count
        while self.pool.added < self.wanted:
            self.label_generation()

    def label_generation(self) -> None:
        """Each walk tries a leg further. New ones take the place of those that have ended."""
        self.generations += 1
        before, after = self.walkers, self.walkers.clone()
        if len(after):
            call("walk", after, len(after), self.generations, *LEG, self.placements)
        has_pieces = after[:, 0] != 0
        before, after = before[has_pieces], after[has_pieces]
        records = torch.cat([after, self.starts.draw(self.generation - len(after))])
        self.teacher.score(records)
        self.pool.add(record.keep_some(records, interest(records)))
        # Metropolis's rule keeps a walk near the balance: a leg that leads away from it is often taken back.
        before = torch.cat([before, records[len(after) :]])
        chances = (interest(records) / interest(before)) ** 2
        records = torch.where((torch.rand_like(chances) < chances)[:, None], records, before)
        self.walkers = record.keep_some(records, GO_ON * interest(records) ** 0.1)

    def batches(self, count: int, size: int) -> torch.Tensor:
        """Each is sorted, so that neighbours use the same rows."""
        records = self.pool.draw(count * size)
        keys = record.piece_counts(records) * 64 + record.kings(records)[:, 0]
        keys += torch.arange(count * size, device=DEVICE, dtype=torch.int32) // size * 4096
        return records[keys.argsort()].view(count, size, record.WORDS)
