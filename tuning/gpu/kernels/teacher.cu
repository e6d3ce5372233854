// The first layer of a network of Stockfish 16 to 17.1. The sides come sorted by king bucket, in `order`, so that
// the rows in use fit the first-level cache.

#include "board.h"
#include "rows.h"

constexpr int TEACHER_BUCKET_ROWS = 11 * 64, TEACHER_ROWS = 32 * TEACHER_BUCKET_ROWS;

// Also sums each side's piece-square scores, of which a row has one for each output bucket.
KERNEL(find_teacher_rows, const Record* records, const int* order, int sides, const int* row_scores, RowGroup* groups,
       int* group_counts, int* scores) {
    return launch(stream, 1, sides, THREAD(u32, u32 index) {
        int side = order[index], score = 0;
        View view(records[side / 2], side % 2);
        int king_bucket = 4 * (7 - view.king() / 8) + view.king() % 8;
        int output_bucket = (popcount(view.board.occupied) - 1) / 4;
        RowWriter rows{groups, sides, int(index), 32};
        for (u64 rest = view.board.occupied; rest; rest &= rest - 1) {
            // The kings share their rows, and the file mirrors the own king onto the other wing.
            int input = view.piece_square(lowest(rest)) ^ 7;
            int row = king_bucket * TEACHER_BUCKET_ROWS + (input < TEACHER_BUCKET_ROWS ? input : input - 64);
            rows.add(row);
            score += row_scores[8 * row + output_bucket];
        }
        group_counts[index] = rows.finish(TEACHER_ROWS);
        scores[side] = score;
    });
}

// A word of `weights` is the sum of one weight and 65,536 times the next, so one addition serves both.
DEVICE int clipped_neuron(const Words& sums, int neuron) {
    u32 word = sums.at[neuron / 2];
    return clip(i16(neuron % 2 ? (word + 0x8000) >> 16 : word), 0, 127);
}

// Sums the rows, and multiplies each neuron of the first half with its like in the second.
KERNEL(activate_teacher, const Words* weights, const Words* biases, int width, const int* order, int sides,
       const RowGroup* groups, const int* group_counts, Vector<u8, 8>* activations) {
    u32 half = width / 16;
    return launch(stream, half / TEAM, sides * TEAM, THREAD(u32 strip, u32 thread) {
        u32 index = thread / TEAM, column = strip * TEAM + thread % TEAM;
        Words firsts = biases[column], seconds = biases[half + column];
        for (int group = 0, count = group_counts[index]; group < count; group++) {
            RowGroup rows = groups[group * sides + index];
            for (u32 row : rows.at) {
                Words first = weights[2 * half * row + column], second = weights[2 * half * row + half + column];
                for (int i = 0; i < 4; i++) firsts.at[i] += first.at[i], seconds.at[i] += second.at[i];
            }
        }
        Vector<u8, 8> products;
        for (int i = 0; i < 8; i++) products.at[i] = clipped_neuron(firsts, i) * clipped_neuron(seconds, i) >> 7;
        activations[u64(order[index]) * half + column] = products;
    });
}
