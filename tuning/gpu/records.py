"""Positions as the records of shards: a tensor with a row of four 64-bit words for each."""

from pathlib import Path

import numpy as np
import torch
from kernels import DEVICE, call, empty

WORDS = 4


def read(shard: Path) -> torch.Tensor:
    return torch.from_numpy(np.fromfile(shard, np.int64).reshape(-1, WORDS)).to(DEVICE)


def scores(records: torch.Tensor) -> torch.Tensor:
    """A view, which can be written to."""
    return records.view(torch.int16)[:, 12]


def kings(records: torch.Tensor) -> torch.Tensor:
    """The mover's and the opponent's, each as its own side sees it, mirrored onto files a to d."""
    squares = records.view(torch.uint8)[:, 27:29].int()
    return torch.where(squares % 8 >= 4, squares ^ 7, squares)


def keep_some(records: torch.Tensor, chances: torch.Tensor) -> torch.Tensor:
    return records[torch.rand_like(chances) < chances]


def piece_counts(records: torch.Tensor) -> torch.Tensor:
    counts = empty(len(records))
    call("count_pieces", records, len(records), counts)
    return counts


def of_bucket(values: torch.Tensor, buckets: torch.Tensor, width: int) -> torch.Tensor:
    """Each position's own `width` values, from those of all output buckets."""
    return values.gather(1, buckets[:, None] * width + torch.arange(width, device=DEVICE))
