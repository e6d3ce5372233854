// For each side of a batch, the rows of a table that it sums. They come in groups of four, and like groups of
// neighbouring sides are neighbours, so that a warp reads and writes them together.
#pragma once

#include "platform.h"

using RowGroup = Vector<u16, 4>;

// This many threads share a side, and each reads 16 bytes of a row: together a cache line.
constexpr int TEAM = 8;
using Words = Vector<u32, 4>;

struct RowWriter {
    RowGroup* groups;
    int sides, side, capacity, count = 0;

    DEVICE void add(int row) {
        if (count == capacity) return;
        groups[count / 4 * sides + side].at[count % 4] = row;
        count++;
    }

    // Fills the last group up with a row of zeros, and returns the number of groups.
    DEVICE int finish(int zero_row) {
        while (count % 4) add(zero_row);
        return count / 4;
    }
};
