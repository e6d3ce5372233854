// The gradient of a table of rows. A counting sort lists the sides that use each row, so that a row's deltas are summed
// in registers. Lists are cut into segments of one length, which spreads the work evenly.

#include "rows.h"

constexpr int SEGMENT = 128;
// Between the counters of two rows. The card queues the atomic additions to one cache line.
constexpr int COUNTER_STRIDE = 8;

// Counts each row's sides, and gives each side its place among them.
KERNEL(rank_sides, const RowGroup* groups, const int* group_counts, int sides, int capacity, int zero_row,
       int* counters, Vector<int, 4>* places) {
    return launch(stream, capacity / 4, sides, THREAD(u32 group, u32 side) {
        if (group >= group_counts[side]) return;
        RowGroup rows = groups[group * sides + side];
        Vector<int, 4> found;
        for (int i = 0; i < 4; i++)
            found.at[i] = rows.at[i] == zero_row ? -1 : fetch_and_increment(counters + COUNTER_STRIDE * rows.at[i]);
        places[group * sides + side] = found;
    });
}

// A row's segments begin at its entry of `first_segments`.
KERNEL(list_sides, const RowGroup* groups, const int* group_counts, int sides, int capacity,
       const Vector<int, 4>* places, const int* first_segments, int* lists, int* segment_rows) {
    return launch(stream, capacity / 4, sides, THREAD(u32 group, u32 side) {
        if (group >= group_counts[side]) return;
        RowGroup rows = groups[group * sides + side];
        Vector<int, 4> found = places[group * sides + side];
        for (int i = 0; i < 4; i++) {
            if (found.at[i] < 0) continue;
            int slot = first_segments[rows.at[i]] * SEGMENT + found.at[i];
            lists[slot] = side;
            if (slot % SEGMENT == 0) segment_rows[slot / SEGMENT] = rows.at[i];
        }
    });
}

// `deltas` has a row of zeros after the last side's.
KERNEL(sum_deltas, const Words* deltas, int sides, int delta_width, const Vector<int, 8>* lists,
       const int* segment_rows, int most_segments, const int* first_segments, const int* counters, int rows, int width,
       float* gradients) {
    u32 stride = delta_width / 16;
    return launch(stream, width / 16 / TEAM, most_segments * TEAM, THREAD(u32 strip, u32 thread) {
        int segment = thread / TEAM, column = strip * TEAM + thread % TEAM;
        if (segment >= first_segments[rows]) return;
        int row = segment_rows[segment];
        int count = min(SEGMENT, counters[COUNTER_STRIDE * row] - (segment - first_segments[row]) * SEGMENT);
        Words even = {}, odd = {};
        for (int done = 0; done < count; done += 8) {
            Vector<int, 8> listed = lists[(segment * SEGMENT + done) / 8];
            for (int place = 0; place < 8; place++) {
                Words words = deltas[(done + place < count ? listed.at[place] : sides) * stride + column];
                for (int i = 0; i < 4; i++) {
                    even.at[i] = add_halves(even.at[i], words.at[i] << 8 & 0xFF00FF00);
                    odd.at[i] = add_halves(odd.at[i], words.at[i] & 0xFF00FF00);
                }
            }
        }
        for (int i = 0; i < 4; i++) {
            u32 a = even.at[i], b = odd.at[i];
            add_atomically(gradients + row * width + 16 * column + 4 * i,
                           {from_half(a), from_half(b), from_half(a >> 16), from_half(b >> 16)});
        }
    });
}
