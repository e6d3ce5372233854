"""A table of the first layer in training: a row of weights for each input, in each of some buckets."""

import zlib

import torch
from kernels import call, empty, zeros

# These are the kernels' too.
SEGMENT, COUNTER_STRIDE = 128, 8
LARGEST_STEP = 64

# For each side, the rows that it sums in groups of four, and the number of its groups.
Found = tuple[torch.Tensor, torch.Tensor]


class Table:
    """Weights are in the units of an accumulator. `capacity` is the most rows that one side may sum."""

    def __init__(self, buckets: int, bucket_rows: int, width: int, capacity: int) -> None:
        self.buckets, self.bucket_rows, self.rows = buckets, bucket_rows, buckets * bucket_rows
        self.width, self.capacity = width, capacity
        # The weights, and the optimiser's two running means. With one bucket, the shared ones stay zero.
        self.own = zeros(3, self.rows, width, dtype=torch.float32)
        self.shared = zeros(3, bucket_rows, width, dtype=torch.float32)
        self.gradients = zeros(self.rows, width, dtype=torch.float32)
        self.steps = zeros(self.rows) + 1
        # With 128 added, and a row of zeros after the last.
        self.rounded = zeros(self.rows + 1, width, dtype=torch.uint8) + 128

    def find_rows(self, kernel: str, records: torch.Tensor, *arguments: torch.Tensor) -> Found:
        sides = 2 * len(records)
        found = empty(self.capacity, sides, dtype=torch.int16), empty(sides)
        call(kernel, records, sides, self.rows, self.capacity, *found, *arguments)
        return found

    def backward(self, found: Found, deltas: torch.Tensor) -> None:
        """`deltas` has a row for each side, and then one of zeros."""
        sides, delta_width = len(deltas) - 1, deltas.shape[1]
        counters, places = zeros(self.rows + 1, COUNTER_STRIDE), empty(self.capacity, sides)
        call("rank_sides", *found, sides, self.capacity, self.rows, counters, places)
        segments = (counters[:, 0] + SEGMENT - 1) // SEGMENT
        firsts = segments.cumsum(0, dtype=torch.int32) - segments
        most = sides * self.capacity // SEGMENT + self.rows
        lists, segment_rows = empty(most, SEGMENT), empty(most)
        call("list_sides", *found, sides, self.capacity, places, firsts, lists, segment_rows)
        index = lists, segment_rows, most, firsts, counters
        call("sum_deltas", deltas, sides, delta_width, *index, self.rows, self.width, self.gradients)

    def update(self, schedule: torch.Tensor, rate: float) -> None:
        tensors = self.gradients, self.own, self.shared, self.steps, self.rounded
        call("update_table", schedule, rate, self.buckets, self.bucket_rows, self.width, *tensors)

    def fix_shared(self) -> None:
        """Makes the shared rows whole numbers that leave the buckets little to store, and changes no sum."""
        own = self.own[0].view(self.buckets, -1, self.width)
        own += self.shared[0]
        uses = self.own[2].mean(1).view(self.buckets, -1, 1) ** 0.25 + 1e-9
        self.shared[0] = ((own * uses).sum(0) / uses.sum(0)).round()
        own -= self.shared[0]

    def choose_steps(self, coarseness: float) -> None:
        """Rounding costs the square of the step times that of the gradient, so a rare row can be coarse."""
        steps = coarseness * (self.own[2].mean(1) + 1e-12).rsqrt()
        self.steps[:] = steps.round().clamp(1, LARGEST_STEP)

    def deflated_bytes(self) -> int:
        """Once all weights are at a multiple of their step. Only runs of one byte are worth a match."""
        packer = zlib.compressobj(strategy=zlib.Z_RLE)
        multiples = (self.own[0] / self.steps[:, None]).round()
        return len(packer.compress(self.pack(multiples, slice(self.width))) + packer.flush())

    def to_bytes(self, order: torch.Tensor) -> bytes:
        """As a network file has it, with the neurons in this order."""
        own = self.rounded[:-1].view(self.buckets, -1, self.width).int() - 128 - self.shared[0].round().int()
        return self.pack(own.flatten(0, 1) // self.steps[:, None], order[: self.width])

    def pack(self, multiples: torch.Tensor, order: torch.Tensor | slice) -> bytes:
        is_stored = (multiples != 0).any(1)
        shared = [self.shared[0, :, order].round()] if self.buckets > 1 else []
        parts = [*shared, self.steps * is_stored, multiples[is_stored][:, order]]
        return b"".join(part.int().char().cpu().numpy().tobytes() for part in parts)
