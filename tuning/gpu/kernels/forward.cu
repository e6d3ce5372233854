// The forward pass of the first layer, in the engine's own integers.

#include "rows.h"

// The integer that stands for 1.0 in an accumulator.
constexpr int ONE = 127;

// Sixteen sums of bytes. Each weight is stored with 128 added, so that no sum borrows from its neighbour.
struct ByteSums {
    // `all` has the even bytes' sums, plus 256 times `odd`.
    Words all = {}, odd = {};
    int rows = 0;

    DEVICE void add(const Words* column, u32 stride, const RowGroup* groups, int sides, int count) {
#pragma unroll 2
        for (int group = 0; group < count; group++) {
            RowGroup group_rows = groups[group * sides];
            for (u32 row : group_rows.at) {
                Words words = column[row * stride];
                for (int i = 0; i < 4; i++) all.at[i] += words.at[i], odd.at[i] += odd_bytes(words.at[i]);
            }
        }
        rows += 4 * count;
    }

    DEVICE int operator[](int byte) const {
        u32 word = byte % 2 ? odd.at[byte / 4] : all.at[byte / 4] - (odd.at[byte / 4] << 8);
        return int(byte / 2 % 2 ? word >> 16 : word & 0xFFFF) - 128 * rows;
    }
};

KERNEL(accumulate, int sides, const Vector<i16, 16>* biases, const Words* pieces, int width,
       const RowGroup* piece_groups, const int* piece_counts, const Words* threats, int threat_width,
       const RowGroup* threat_groups, const int* threat_counts, Vector<i16, 16>* accumulators) {
    u32 stride = width / 16, threat_stride = threat_width / 16;
    return launch(stream, stride / TEAM, sides * TEAM, THREAD(u32 strip, u32 thread) {
        u32 side = thread / TEAM, column = strip * TEAM + thread % TEAM;
        ByteSums sums;
        sums.add(pieces + column, stride, piece_groups + side, sides, piece_counts[side]);
        if (column < threat_stride)
            sums.add(threats + column, threat_stride, threat_groups + side, sides, threat_counts[side]);
        Vector<i16, 16> neurons = biases[column];
        for (int i = 0; i < 16; i++) neurons.at[i] += sums[i];
        accumulators[side * stride + column] = neurons;
    });
}

using Neurons = Vector<i16, 8>;
using Halves = Vector<u16, 8>;

// Multiplies each clipped neuron of the first half with its like in the second.
KERNEL(activate, const Neurons* accumulators, int sides, int width, Halves* activations) {
    u32 half = width / 16;
    return launch(stream, 1, sides * half, THREAD(u32, u32 index) {
        u32 first = index + index / half * half;
        Neurons a = accumulators[first], b = accumulators[first + half];
        Halves products;
        for (int i = 0; i < 8; i++)
            products.at[i] = to_half((clip(a.at[i], 0, ONE) * clip(b.at[i], 0, ONE) + 64 >> 7) / 128.0f);
        activations[index] = products;
    });
}

// A delta is the top byte of a half: its error is far below the noise of a batch.
DEVICE u8 to_delta(float gradient, int neuron, int partner) {
    float delta = 0 < neuron && neuron < ONE ? gradient * clip(partner, 0, ONE) * (16.0f / ONE) : 0;
    return (to_half(clip(delta, -256.0f, 256.0f)) + 0x80) >> 8;
}

// `penalty` is added to the gradient of every activation.
KERNEL(activate_backward, const Neurons* accumulators, int sides, int width, const Halves* upstream, float penalty,
       Vector<u8, 8>* deltas) {
    u32 half = width / 16;
    return launch(stream, 1, sides * half, THREAD(u32, u32 index) {
        u32 first = index + index / half * half;
        Neurons a = accumulators[first], b = accumulators[first + half];
        Halves gradients = upstream[index];
        Vector<u8, 8> of_a, of_b;
        for (int i = 0; i < 8; i++) {
            float gradient = from_half(gradients.at[i]) + penalty;
            of_a.at[i] = to_delta(gradient, a.at[i], b.at[i]);
            of_b.at[i] = to_delta(gradient, b.at[i], a.at[i]);
        }
        deltas[first] = of_a, deltas[first + half] = of_b;
    });
}
