// The inputs of Ferz's network, as `FORMATS.md` numbers them.

#include "board.h"
#include "rows.h"

constexpr int PIECE_ROWS = 768, ROWS_PER_ATTACKER = 640, FIRST_PAWN_PAIR = 7680;

DEVICE void add_threats(RowWriter& rows, const View& view) {
    const Board& board = view.board;
    for (int color = WHITE; color <= BLACK; color++) {
        u64 own = board.side(color), pawns = board.pieces(PAWN);
        u64 queens = board.pieces(color, QUEEN), majors = queens | board.pieces(color, ROOK);
        u64 left_out[] = {pawns | queens, majors, majors, queens, own | pawns, majors};
#pragma unroll
        for (int kind = PAWN; kind <= KING; kind++) {
            u64 victims = attacks(board, color, kind) & board.occupied & ~(left_out[kind] | board.pieces(KING));
            for (; victims; victims &= victims - 1)
                rows.add((2 * kind + color) * ROWS_PER_ATTACKER + view.piece_square(lowest(victims)));
        }
    }
}

DEVICE int pawn_number(const View& view, int square) {
    return 12 * (square % 8 ^ view.mirror) + 2 * (square / 8 - 1) + view.board.color_on(square);
}

DEVICE void add_pawn_pairs(RowWriter& rows, const View& view) {
    for (u64 rest = view.board.pieces(PAWN); rest; rest &= rest - 1) {
        u64 near_files = FILE_A * (7 << lowest(rest) % 8 >> 1 & 0xFF);
        for (u64 partners = rest & (rest - 1) & near_files; partners; partners &= partners - 1) {
            int a = pawn_number(view, lowest(rest)), b = pawn_number(view, lowest(partners));
            rows.add(FIRST_PAWN_PAIR + 24 * min(a, b) + abs(a - b));
        }
    }
}

// `king_buckets` has one for each square on files a to d.
KERNEL(find_piece_rows, const Record* records, int sides, int zero_row, int capacity, RowGroup* groups,
       int* group_counts, const int* king_buckets) {
    return launch(stream, 1, sides, THREAD(u32, u32 side) {
        View view(records[side / 2], side % 2);
        int first_row = PIECE_ROWS * king_buckets[view.king() / 8 * 4 + view.king() % 8];
        RowWriter rows{groups, sides, int(side), capacity};
        for (u64 rest = view.board.occupied; rest; rest &= rest - 1)
            rows.add(first_row + view.piece_square(lowest(rest)));
        group_counts[side] = rows.finish(zero_row);
    });
}

KERNEL(find_threat_rows, const Record* records, int sides, int zero_row, int capacity, RowGroup* groups,
       int* group_counts) {
    return launch(stream, 1, sides, THREAD(u32, u32 side) {
        View view(records[side / 2], side % 2);
        RowWriter rows{groups, sides, int(side), capacity};
        add_threats(rows, view);
        add_pawn_pairs(rows, view);
        group_counts[side] = rows.finish(zero_row);
    });
}
