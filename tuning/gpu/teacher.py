"""A network of Stockfish 16 to 17.1, which scores many positions at once, and exactly as `label` does."""

import io
from pathlib import Path

import numpy as np
import records as record
import torch
from kernels import DEVICE, call, empty

VERSION = 0x7AF32F20
# The file has this XOR twice the width.
INPUTS_HASH = 0x7F234CB8
COMPRESSED = b"COMPRESSED_LEB128"
BUCKETS, FIRST, SECOND = 8, 16, 32
# The expected result is the sigmoid of a score over this.
SCORE_SCALE = 680


class Reader(io.BytesIO):
    def numbers(self, dtype: str, count: int) -> torch.Tensor:
        size = np.dtype(dtype).itemsize * count
        return torch.tensor(np.frombuffer(self.read(size), dtype, count), device=DEVICE)

    def word(self) -> int:
        return int.from_bytes(self.read(4), "little")

    def compressed(self) -> torch.Tensor:
        """Signed LEB128: seven bits in each byte, lowest first, and a top bit that says that more follow."""
        if self.read(len(COMPRESSED)) != COMPRESSED:
            raise ValueError("the teacher's weights are not compressed, or are cut short")
        data = self.numbers("u1", self.word()).int()
        ends = (data < 0x80).nonzero()[:, 0]
        lengths = ends.diff(prepend=ends.new_tensor([-1]))
        numbers = (data[ends] ^ 0x40) - 0x40
        for back in range(1, int(lengths.max())):
            numbers = torch.where(lengths > back, numbers * 128 + (data[ends - back] & 0x7F), numbers)
        return numbers


def in_pairs(weights: torch.Tensor) -> torch.Tensor:
    return weights[0::2] + weights[1::2] * 65536


class Teacher:
    def __init__(self, path: Path) -> None:
        file = Reader(path.read_bytes())
        version, _ = file.word(), file.word()
        file.read(file.word())
        self.width = (file.word() ^ INPUTS_HASH) // 2
        if version != VERSION or self.width not in range(128, 4097, 128):
            raise ValueError(f"{path} is not a network of Stockfish 16 to 17.1")
        self.biases = in_pairs(file.compressed())
        # A row of zeros follows the last.
        self.weights = torch.cat([in_pairs(file.compressed()), torch.zeros_like(self.biases)])
        self.row_scores = file.compressed()
        # After its hash, a bucket has the biases and the weights of each layer.
        sizes = [("i4", 1), ("i4", FIRST), ("i1", FIRST * self.width)]
        sizes += [("i4", SECOND), ("i1", SECOND * 2 * FIRST), ("i4", 1), ("i1", SECOND)]
        buckets = [[file.numbers(*size) for size in sizes] for _ in range(BUCKETS)]
        _, *layers = map(torch.stack, zip(*buckets, strict=True))
        self.first_biases, first, self.second_biases, second, self.last_biases, self.last = layers
        self.first, self.second = first.view(-1, self.width), second.view(-1, 2 * FIRST).half()

    def score(self, records: torch.Tensor) -> None:
        """Writes the score into each record."""
        pieces = record.piece_counts(records)
        buckets = (pieces.long() - 1) // 4
        activations, lead = self.first_layer(records, pieces)
        first = record.of_bucket(torch._int_mm(activations, self.first.T), buckets, FIRST)
        first = first + self.first_biases[buckets]
        hidden = first[:, :-1]
        squares = hidden.clamp(-(1 << 14), 1 << 14) ** 2 >> 19
        hidden = torch.cat([squares, hidden >> 6, torch.zeros_like(first[:, :2])], 1).clamp(0, 127)
        second = record.of_bucket(hidden.float() @ self.second.float().T, buckets, SECOND).int()
        second = ((second + self.second_biases[buckets]) >> 6).clamp(0, 127)
        output = (second * self.last[buckets]).sum(1) + self.last_biases[buckets, 0]
        output += divide(first[:, -1].long() * 600 * 16, 127 * 64)
        record.scores(records)[:] = (divide(lead, 16) + divide(output, 16)).clamp(-32767, 32767)

    def first_layer(self, records: torch.Tensor, pieces: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The activations, and the mover's lead in piece-square scores."""
        sides = 2 * len(records)
        order = (record.kings(records) * 64 + pieces[:, None]).short().flatten().argsort().int()
        groups, counts, scores = empty(32, sides, dtype=torch.int16), empty(sides), empty(len(records), 2)
        call("find_teacher_rows", records, order, sides, self.row_scores, groups, counts, scores)
        activations = empty(len(records), self.width, dtype=torch.int8)
        table = self.weights, self.biases, self.width
        call("activate_teacher", *table, order, sides, groups, counts, activations)
        return activations, divide(scores[:, 0] - scores[:, 1], 2)


def divide(dividend: torch.Tensor, divisor: int) -> torch.Tensor:
    return dividend.div(divisor, rounding_mode="trunc")
