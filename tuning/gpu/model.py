"""A network in training, and one step of it."""

import math

import records as record
import torch
from dense import Dense
from kernels import DEVICE, call, empty, zeros
from table import Found, Table
from teacher import SCORE_SCALE

# The integer that stands for 1.0 in an accumulator.
ONE = 127.0
PIECE_ROWS, THREAT_ROWS = 768, 9984
OWN_KING_ROWS = slice(640, 704)
# For files a to d of each rank.
KING_BUCKETS = [
    0,
    1,
    2,
    3,
    4,
    5,
    6,
    7,
    8,
    8,
    9,
    9,
    10,
    10,
    11,
    11,
    *[12, 12, 13, 13] * 2,
    *[14, 14, 15, 15] * 2,
]
# The loss is that of `train --steepness 1.5 --tail-weight 0.15`.
STEEPNESS, TAIL_STEEPNESS, TAIL_WEIGHT = 1.5, 0.25, 0.15
# Keeps small gradients within the range of a half.
LOSS_SCALE = 16
# The sum of a position's activations, times this, is added to its loss. The engine skips those that are zero.
SPARSITY = 2e-6
# As a multiple of the pieces' learning rate.
THREAT_RATE = 0.5


def expected_result(score: torch.Tensor) -> torch.Tensor:
    return (STEEPNESS * score).sigmoid().lerp((TAIL_STEEPNESS * score).sigmoid(), TAIL_WEIGHT)


class Model:
    def __init__(self, width: int, threat_width: int) -> None:
        self.pieces = Table(max(KING_BUCKETS) + 1, PIECE_ROWS, width, capacity=32)
        # Games have up to about 80 threats and pawn pairs. Any past the capacity are left out.
        self.threats = Table(1, THREAT_ROWS, threat_width, capacity=128)
        self.pieces.shared[0].uniform_(-0.05 * ONE, 0.05 * ONE)
        self.dense, self.width = Dense(width), width
        self.king_buckets = torch.tensor(KING_BUCKETS, dtype=torch.int32, device=DEVICE)
        # As the kernels' `Schedule`.
        self.schedule = zeros(3, dtype=torch.float32)
        self.schedule[2] = -1
        self.loss_sum = zeros(1, dtype=torch.float32)
        self.update_tables()

    def set_rates(self, step: int, learning_rate: float, weight_decay: float) -> None:
        """Steps count from 1. The running means start at zero, and so fall short by a known share."""
        self.schedule[0].fill_(learning_rate * math.sqrt(1 - 0.995**step) / (1 - 0.9**step))
        self.schedule[1].fill_(learning_rate * weight_decay)

    def find_rows(self, records: torch.Tensor) -> tuple[Found, Found]:
        pieces = self.pieces.find_rows("find_piece_rows", records, self.king_buckets)
        return pieces, self.threats.find_rows("find_threat_rows", records)

    def accumulate(self, piece_rows: Found, threat_rows: Found) -> torch.Tensor:
        sides = len(piece_rows[1])
        accumulators = empty(sides, self.width, dtype=torch.int16)
        pieces = self.pieces.rounded, self.width, *piece_rows
        threats = self.threats.rounded, self.threats.width, *threat_rows
        call("accumulate", sides, self.dense.accumulator_biases(), *pieces, *threats, accumulators)
        return accumulators

    def activate(self, accumulators: torch.Tensor) -> torch.Tensor:
        activations = empty(len(accumulators) // 2, self.width, dtype=torch.float16)
        call("activate", accumulators, len(accumulators), self.width, activations)
        return activations

    def activations(self, records: torch.Tensor) -> torch.Tensor:
        return self.activate(self.accumulate(*self.find_rows(records)))

    def evaluate(self, records: torch.Tensor) -> torch.Tensor:
        with torch.no_grad():
            return self.dense.forward(self.activations(records), record.piece_counts(records))

    def train(self, records: torch.Tensor) -> None:
        piece_rows, threat_rows = self.find_rows(records)
        accumulators = self.accumulate(piece_rows, threat_rows)
        activations = self.activate(accumulators).requires_grad_()
        loss = losses(self.dense.forward(activations, record.piece_counts(records)), records).sum()
        upstream, of_dense = torch.autograd.grad(LOSS_SCALE * loss, [activations, self.dense.parameters])
        with torch.no_grad():
            self.loss_sum += loss
            deltas = empty(len(accumulators) + 1, self.width, dtype=torch.uint8)
            deltas[-1].zero_()
            gradients = upstream, LOSS_SCALE * SPARSITY
            call("activate_backward", accumulators, len(accumulators), self.width, *gradients, deltas)
            self.pieces.backward(piece_rows, deltas)
            self.threats.backward(threat_rows, deltas)
            # Each side sums the biases once, as it does one row of its own king.
            by_bucket = self.pieces.gradients.view(-1, PIECE_ROWS, self.width)
            of_dense[-self.width :] = by_bucket[:, OWN_KING_ROWS].sum((0, 1))
            self.update_tables()
            self.dense.update(of_dense, self.schedule)

    def update_tables(self) -> None:
        self.pieces.update(self.schedule, ONE)
        self.threats.update(self.schedule, THREAT_RATE * ONE)

    def choose_steps(self, most_bytes: float) -> None:
        """The finest with which the tables deflate to that size."""

        def deflated_bytes(coarseness: float) -> int:
            self.pieces.choose_steps(coarseness)
            self.threats.choose_steps(coarseness)
            return self.pieces.deflated_bytes() + self.threats.deflated_bytes()

        self.pieces.fix_shared()
        self.freeze(0)
        low, high = 0.1, 1000.0
        for _ in range(9):
            middle = math.sqrt(low * high)
            low, high = (low, middle) if deflated_bytes(middle) <= most_bytes else (middle, high)
        deflated_bytes(high)

    def freeze(self, share: float) -> None:
        """Fixes the shared rows, and this share of the others' weights at a multiple of their step."""
        self.schedule[2].fill_(share)


def losses(scores: torch.Tensor, records: torch.Tensor) -> torch.Tensor:
    return (expected_result(scores) - expected_result(record.scores(records) / SCORE_SCALE)) ** 2
