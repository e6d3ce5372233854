"""The trainer's network, loss and optimiser in PyTorch, as a yardstick of speed.

Only the steps are timed: batches are decoded beforehand, which favours this peer.
"""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

RECORD = np.dtype(
    [
        ("occupied", "u1", 8),
        ("pieces", "u1", 16),
        ("score", "<i2"),
        ("result", "u1"),
        ("kings", "u1", 2),
        ("game", "u1", 3),
    ]
)
SCORE_SCALE = 170.0
WARM_UP_STEPS = 3


@dataclass
class Batch:
    """The features of all the movers' views, then of all the opponents'."""

    features: Tensor
    offsets: Tensor
    targets: Tensor


def decode(records: np.ndarray) -> Batch:
    """Turn records into mirrored piece-square features."""
    occupied = np.unpackbits(records["occupied"], axis=1, bitorder="little")
    counts = occupied.sum(axis=1, dtype=np.int64)
    rows, squares = np.nonzero(occupied)
    codes = np.stack([records["pieces"] & 15, records["pieces"] >> 4], axis=2).reshape(-1, 32)
    pieces = codes[np.arange(32) < counts[:, None]].astype(np.int64)
    places = ((pieces & 7) * 2 + (pieces >> 3)) * 64 + squares
    mirrors = np.where(records["kings"] % 8 >= 4, 7, 0)[rows]
    features = np.concatenate([places ^ mirrors[:, 0], places ^ mirrors[:, 1] ^ 120])
    lengths = np.tile(counts, 2)
    scores = torch.from_numpy(records["score"].astype(np.float32))
    return Batch(
        torch.from_numpy(features),
        torch.from_numpy(np.cumsum(lengths) - lengths),
        torch.sigmoid(scores / SCORE_SCALE),
    )


class Network(nn.Module):
    """Two accumulators, a squared clipped ReLU and one output."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rows = nn.EmbeddingBag(768, width, mode="sum")
        nn.init.uniform_(self.rows.weight, -0.1, 0.1)
        self.bias = nn.Parameter(torch.zeros(width))
        self.output = nn.Parameter((torch.rand(2, width) * 2 - 1) / width**0.5)
        self.output_bias = nn.Parameter(torch.zeros(1))

    def forward(self, batch: Batch) -> Tensor:
        sums = self.rows(batch.features, batch.offsets) + self.bias
        ours, theirs = nn.functional.hardtanh(sums, 0.0, 1.0).square().chunk(2)
        return torch.sigmoid(ours @ self.output[0] + theirs @ self.output[1] + self.output_bias)


def positions_a_second(shards: list[Path], width: int, batch_size: int, steps: int) -> float:
    """Train on shuffled records from the shards, with all cores."""
    records = np.concatenate([np.fromfile(shard, dtype=RECORD) for shard in shards])
    picks = np.random.default_rng(1).integers(len(records), size=(WARM_UP_STEPS + steps, batch_size))
    batches = [decode(records[pick]) for pick in picks]
    network = Network(width)
    optimiser = torch.optim.AdamW(network.parameters(), lr=0.004, weight_decay=0.01, fused=True)
    losses: list[float] = []
    ends: list[float] = []
    for batch in batches:
        optimiser.zero_grad()
        loss = (network(batch) - batch.targets).square().mean()
        torch.autograd.backward(loss)
        optimiser.step()
        losses.append(loss.item())
        ends.append(time.perf_counter())
    if losses[-1] >= losses[0]:
        raise RuntimeError(f"the peer did not learn: its loss went from {losses[0]} to {losses[-1]}")
    return steps * batch_size / (ends[-1] - ends[WARM_UP_STEPS - 1])
