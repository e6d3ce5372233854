"""The layers after the activation, in training. They are small, so PyTorch finds their gradients."""

import math
from typing import NamedTuple

import records as record
import torch
from kernels import DEVICE
from torch.nn import functional

BUCKETS, FIRST, SECOND = 8, 16, 32
# The integer that stands for 1.0 in the first layer's weights.
WEIGHT_SCALE = 64
# As multiples of what the rows of pieces have.
RATE, DECAY = 0.5, 0.2
# Halves are slow on a CPU.
FLOAT = torch.float16 if DEVICE.type == "cuda" else torch.float32


class Layer(NamedTuple):
    """By bucket and neuron."""

    weights: torch.Tensor
    biases: torch.Tensor

    def apply(self, inputs: torch.Tensor, buckets: torch.Tensor) -> torch.Tensor:
        weights, biases = self.weights.flatten(0, 1).to(FLOAT), self.biases.flatten().to(FLOAT)
        outputs = functional.linear(inputs.to(FLOAT), weights, biases)
        return record.of_bucket(outputs, buckets, self.biases.shape[1])


def uniform(spread: float, *shape: int) -> torch.Tensor:
    return (2 * torch.rand(shape, device=DEVICE) - 1) * spread


class Dense:
    """Its parameters and the accumulators' biases lie in one tensor, so an update is a few operations."""

    def __init__(self, width: int) -> None:
        # Each layer has weights that its buckets share, their own, and biases. Each comes with its limit.
        parts = [
            (uniform(2 / math.sqrt(width), FIRST, width), 127 / 2 / WEIGHT_SCALE),
            (uniform(0, BUCKETS, FIRST, width), 127 / 2 / WEIGHT_SCALE),
            (uniform(0, BUCKETS, FIRST) + 0.1, 16),
            (uniform(1.5 / math.sqrt(2 * FIRST), SECOND, 2 * FIRST), 8),
            (uniform(0, BUCKETS, SECOND, 2 * FIRST), 8),
            (uniform(0.3, SECOND).repeat(BUCKETS, 1) + 0.2, 16),
            (uniform(0.2, 1, SECOND), 8),
            (uniform(0, BUCKETS, 1, SECOND), 8),
            (uniform(0, width) + 0.1, 8),
        ]
        self.width, self.shapes = width, [part.shape for part, _ in parts]
        self.parameters = torch.cat([part.flatten() for part, _ in parts]).requires_grad_()
        self.limits = torch.cat([torch.full_like(part, limit).flatten() for part, limit in parts])
        self.is_rounded = self.limits < 1
        self.momentum, self.variance = torch.zeros_like(self.limits), torch.zeros_like(self.limits)
        self.rates, self.decays = torch.full_like(self.limits, RATE), self.is_rounded * DECAY

    def accumulator_biases(self) -> torch.Tensor:
        return (self.parameters.detach()[-self.width :] * 127).round().short()

    def layers(self) -> list[Layer]:
        flat = self.parameters.split([shape.numel() for shape in self.shapes])
        parts = [part.view(shape) for part, shape in zip(flat, self.shapes, strict=True)]
        layers = [Layer(parts[at] + parts[at + 1], parts[at + 2]) for at in (0, 3)]
        last = parts[6] + parts[7]
        # Gradients pass through the rounding as if it were not there.
        exact = layers[0].weights
        rounded = exact + ((exact * WEIGHT_SCALE).round() / WEIGHT_SCALE - exact).detach()
        return [Layer(rounded, layers[0].biases), layers[1], Layer(last, torch.zeros_like(last[:, :, 0]))]

    def forward(self, activations: torch.Tensor, pieces: torch.Tensor) -> torch.Tensor:
        buckets = (pieces.long() - 1) * BUCKETS // 32
        first, second, last = self.layers()
        sums = first.apply(activations, buckets).float()
        hidden = torch.cat([functional.hardtanh(sums, 0, 1), functional.hardtanh(sums * sums, -1, 1)], 1)
        hidden = functional.hardtanh(second.apply(hidden, buckets), 0, 1)
        return sums[:, 0] + last.apply(hidden, buckets)[:, 0]

    def update(self, gradients: torch.Tensor, schedule: torch.Tensor) -> None:
        # A sum in halves may overflow.
        gradients = gradients.nan_to_num(0, 60000, -60000)
        self.momentum.lerp_(gradients, 0.1)
        self.variance.lerp_(gradients * gradients, 0.005)
        direction = self.momentum / (self.variance.sqrt() + 1e-4)
        self.parameters -= direction * self.rates * schedule[0] + self.parameters * self.decays * schedule[1]
        self.parameters.clamp_(-self.limits, self.limits)

    def freeze_rounded(self) -> None:
        """While they learn, they gather at the halves and flip to and fro."""
        self.rates[self.is_rounded] = self.decays[self.is_rounded] = 0
