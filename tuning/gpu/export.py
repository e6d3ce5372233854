"""From a model to a network file of version 3, as `FORMATS.md` lays it out."""

import struct
import zlib

import torch
from dense import BUCKETS, FIRST, WEIGHT_SCALE
from model import KING_BUCKETS, Model

# The integer that stands for 1.0 in an activation.
PRODUCT_ONE = 128


def group_alike(is_active: torch.Tensor, pairs: range) -> list[int]:
    """An order of the pairs in which each four tend to be zero together, as the engine then skips them."""
    order: list[int] = []
    misses = is_active[:, pairs.start : pairs.stop].float()
    taken = torch.zeros_like(misses[0])
    for _ in range(len(pairs) // 4):
        all_zero = torch.ones_like(misses[:, 0])
        for _ in range(4):
            best = int((all_zero @ misses + taken).argmin())
            order.append(pairs[best])
            all_zero, taken[best] = all_zero * (1 - misses[:, best]), torch.inf
    return order


def network_file(model: Model, sample: torch.Tensor) -> bytes:
    """The neurons are ordered for positions like those of `sample`."""
    half, threat_width = model.width // 2, model.threats.width
    is_active = model.activations(sample).view(-1, half) > 0
    # No pair may move across the end of the threats.
    cut = threat_width % half
    order = group_alike(is_active, range(cut)) + group_alike(is_active, range(cut, half))
    pairs = torch.tensor(order, device=sample.device)
    neurons = torch.cat([pairs, half + pairs])

    first, second, last = model.dense.layers()
    output_weights = first.weights.view(BUCKETS, FIRST, 2, half)[..., pairs].transpose(0, 1)
    heads = torch.cat([second.weights.transpose(1, 2), second.biases[:, None], last.weights], 1)
    king_buckets = [KING_BUCKETS[4 * rank + min(file, 7 - file)] for rank in range(8) for file in range(8)]
    body = b"".join(
        [
            struct.pack("<IHBB64BI", model.width, WEIGHT_SCALE, BUCKETS, 1, *king_buckets, threat_width),
            model.pieces.to_bytes(neurons),
            to_bytes(model.dense.accumulator_biases()[neurons]),
            to_bytes((output_weights * WEIGHT_SCALE).round().short()),
            to_bytes((first.biases.T * PRODUCT_ONE * WEIGHT_SCALE).round().int()),
            model.threats.to_bytes(neurons),
            to_bytes(heads),
        ]
    )
    return b"FERZNNUE" + struct.pack("<II", 3, zlib.crc32(body)) + body


def to_bytes(tensor: torch.Tensor) -> bytes:
    return bytes(tensor.detach().cpu().numpy().tobytes())
