// AdamW for a table of rows, and the rounding of its weights to the bytes that the forward pass reads.

#include "platform.h"

// About the gradient of one position, so the rows of the rarest inputs learn slowly and stay small.
constexpr float EPSILON = 0.1f;

// What changes from step to step. It lies on the card, as a replayed step keeps its arguments.
struct Schedule {
    float rate, decay;
    // The share of the weights that have their last value. Below zero until the shared rows have theirs.
    float frozen;
};

// The weights, then the running means of their gradients, then those of the squares.
struct Parameters {
    float* values;
    u32 count;

    DEVICE float& weight(u32 index) const { return values[index]; }
    DEVICE float& momentum(u32 index) const { return values[count + index]; }
    DEVICE float& variance(u32 index) const { return values[2 * count + index]; }

    DEVICE float update(u32 index, float gradient, float rate, float decay, float low, float high) const {
        float old_variance = variance(index), old_momentum = momentum(index), old_weight = weight(index);
        // Many rows are of impossible inputs.
        if (gradient == 0 && old_variance == 0) return old_weight;
        float mean = momentum(index) = 0.9f * old_momentum + 0.1f * gradient;
        float square = variance(index) = 0.995f * old_variance + 0.005f * gradient * gradient;
        return weight(index) = clip(old_weight * (1 - decay) - rate * mean / (sqrtf(square) + EPSILON), low, high);
    }
};

// To a multiple of `step` that is within a byte once `base` is added.
DEVICE int round_to_step(float weight, int step, int base) {
    int rounded = step * int(rintf(weight / step));
    return rounded - step * ((base + rounded > 127) - (base + rounded < -127));
}

// A weight is its bucket's own plus one that all buckets share. Weights are in the units of an accumulator.
// At the end they freeze one by one, at a multiple of their row's step, and the rest make up for the error.
KERNEL(update_table, const Schedule* schedule, float rate, int buckets, int rows, int width,
       float* gradients, float* own_values, float* shared_values, const int* steps, u8* rounded) {
    u32 size = rows * width;
    Parameters own{own_values, buckets * size}, shared{shared_values, size};
    return launch(stream, 1, size, THREAD(u32, u32 index) {
        Schedule now = *schedule;
        float base = shared.weight(index);
        if (now.frozen < 0 && buckets > 1) {
            float sum = 0;
            for (int bucket = 0; bucket < buckets; bucket++) sum += gradients[bucket * size + index];
            base = shared.update(index, sum, now.rate * rate, now.decay, -127, 127);
        }
        for (int bucket = 0; bucket < buckets; bucket++) {
            u32 at = bucket * size + index;
            float gradient = gradients[at], weight;
            if (now.frozen > 0 && now.frozen > hash(at))
                weight = round_to_step(own.weight(at), steps[at / width], base);
            else
                weight = own.update(at, gradient, now.rate * rate, now.decay, -127 - base, 127 - base);
            if (gradient != 0) gradients[at] = 0;
            rounded[at] = 128 + clip(int(rintf(base + weight)), -127, 127);
        }
    });
}
