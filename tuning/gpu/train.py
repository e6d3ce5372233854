"""Labels positions and trains a network from nothing, on an NVIDIA card, for so many minutes."""

import argparse
import contextlib
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import records as record
import torch
from export import network_file
from kernels import DEVICE
from model import Model, losses
from supply import Games, Supply
from teacher import Teacher

# Shares of the run. The rate rises, and then falls in a line to zero.
WARM_UP, FIRST_FROZEN, DENSE_FROZEN, LAST_FROZEN = 0.02, 0.92, 0.99, 0.995
STEPS_PER_DRAW = 32
REPORTS, REPORTS_PER_SAVE = 40, 10
# Held-out positions are evaluated this many at a time.
PART = 1 << 16


def within(low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low:g} and {high:g}")
        return float(text)

    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)

    def add(flag: str, kind: Callable[[str], object], meaning: str, default: float | None = None) -> None:
        meaning += "" if default is None else f" [default: {default}]"
        parser.add_argument(flag, type=kind, default=default, required=default is None, help=meaning)

    add("--teacher-network", Path, "of Stockfish 16 to 17.1")
    add("--games", shlex.split, "the `ferz-tuning label` command that plays the games, without --out")
    add("--held-out", Path, "a folder of shards, labelled by that teacher")
    add("--out", Path, "the network to write")
    add("--minutes", within(0.01, 10_000), "how long to train")
    add("--width", int, "the size of each side's accumulator, a multiple of 128", 768)
    add("--threat-width", int, "how many of those neurons see threats, a multiple of 128", 384)
    add("--megabytes", within(0.01, 1000), "the most that the first layer may deflate to", 6.1)
    add("--batch", int, "positions in a step", 65536)
    add("--learning-rate", within(1e-9, 1), "at its peak", 0.0015)
    add("--weight-decay", within(0, 1), "each step shrinks the weights by this times the rate", 0.04)
    add("--passes", within(0.1, 100), "how often a position is learnt, on average", 2.0)
    add("--pool", int, "batches are drawn from this many of the latest positions, of 34 bytes each", 1 << 30)
    add("--seed", int, "decides the first weights and the draws", 1)
    arguments = parser.parse_args()
    widths = range(128, 2049, 128)
    if arguments.width not in widths or arguments.threat_width not in widths[: arguments.width // 128]:
        parser.error("the widths must be multiples of 128, up to 2048, and --width the larger")
    if not 16 <= arguments.batch <= min(arguments.pool, 1 << 17):
        parser.error("--batch must be between 16 and 131072, and no more than --pool")
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists; remove it or choose another --out")
    return arguments


def recorded(step: Callable[[], None]) -> Callable[[], None]:
    """As a graph that the card replays, since Python launches a step more slowly than the card runs it."""
    if DEVICE.type != "cuda":
        return step
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], None] = graph.replay
    return replay


def read_held_out(folder: Path, teacher: Teacher) -> torch.Tensor:
    """Their labels also prove that the kernels score as `label` does."""
    shards = [record.read(shard) for shard in sorted(folder.glob("*.bin"))]
    if not shards:
        raise ValueError(f"{folder} holds no shard")
    again = shards[0][:PART].clone()
    teacher.score(again)
    if not again.equal(shards[0][:PART]):
        raise ValueError(f"the shards of {folder} were labelled by another teacher")
    return torch.cat(shards)


class Run:
    def __init__(self, arguments: argparse.Namespace, supply: Supply, held_out: torch.Tensor) -> None:
        self.arguments, self.supply, self.held_out = arguments, supply, held_out
        self.model = Model(arguments.width, arguments.threat_width)
        self.steps, self.reported_steps, self.is_freezing = 0, 0, False
        supply.label(STEPS_PER_DRAW * arguments.batch)
        self.batch = supply.batches(1, arguments.batch)[0]
        self.step = recorded(lambda: self.model.train(self.batch))

    def train(self) -> None:
        # An --out that cannot be written should not cost the run.
        self.save()
        start, reports = time.monotonic(), 0
        while (progress := (time.monotonic() - start) / (60 * self.arguments.minutes)) < 1:
            if progress >= FIRST_FROZEN:
                self.freeze(progress)
            self.take_steps(min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP)))
            if progress * REPORTS >= reports + 1:
                reports += 1
                self.report(progress)
                if reports % REPORTS_PER_SAVE == 0 and not self.is_freezing:
                    self.save()
        self.freeze(1)
        self.take_steps(0)
        self.save()
        self.report(1)

    def freeze(self, progress: float) -> None:
        if not self.is_freezing:
            self.model.choose_steps(1e6 * self.arguments.megabytes)
            self.is_freezing = True
        self.model.freeze((progress - FIRST_FROZEN) / (LAST_FROZEN - FIRST_FROZEN))
        if progress >= DENSE_FROZEN:
            self.model.dense.freeze_rounded()

    def take_steps(self, share_of_rate: float) -> None:
        arguments = self.arguments
        self.supply.label(int(STEPS_PER_DRAW * arguments.batch / arguments.passes))
        for records in self.supply.batches(STEPS_PER_DRAW, arguments.batch):
            self.steps += 1
            self.model.set_rates(self.steps, share_of_rate * arguments.learning_rate, arguments.weight_decay)
            self.batch.copy_(records)
            self.step()

    def report(self, progress: float) -> None:
        parts = [losses(self.model.evaluate(part), part) for part in self.held_out.split(PART)]
        loss = float(self.model.loss_sum) / ((self.steps - self.reported_steps) * len(self.batch))
        counts = f"{self.supply.starts.added:,} positions from games, {self.supply.pool.added:,} labelled"
        learnt, held_out = self.steps * len(self.batch), torch.cat(parts).mean()
        print(
            f"{progress:.0%}: {counts}, {learnt:,} learnt; loss {loss:.6f}, held out {held_out:.6f}",
            flush=True,
        )
        self.reported_steps = self.steps
        self.model.loss_sum.zero_()

    def save(self) -> None:
        partial = Path(f"{self.arguments.out}.ferz-partial")
        partial.write_bytes(
            network_file(self.model, self.held_out[:: len(self.held_out) // PART + 1].contiguous())
        )
        partial.replace(self.arguments.out)


def main() -> None:
    arguments = parse_arguments()
    torch.manual_seed(arguments.seed)
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    try:
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.closing(Games(arguments.games, Path(folder))) as games,
        ):
            teacher = Teacher(arguments.teacher_network)
            held_out = read_held_out(arguments.held_out, teacher)
            Run(arguments, Supply(games, teacher, arguments.pool, 8 * arguments.batch), held_out).train()
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
