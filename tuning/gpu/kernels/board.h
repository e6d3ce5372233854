// Records of shards, their boards, and attacks. The mover is always White.
#pragma once

#include "platform.h"

enum Kind { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };
enum Color { WHITE, BLACK };

constexpr u64 FILE_A = 0x0101010101010101;

struct alignas(16) Record {
    u64 occupied, codes[2];
    i16 score;
    u8 result, kings[2], game[3];
};

struct Board {
    // Each square's kind is spread over three bitboards, as an array by kind would not stay in registers.
    u64 occupied, black, kind_bits[3];

    DEVICE u64 side(int color) const { return color == WHITE ? occupied & ~black : black; }

    DEVICE u64 pieces(int kind) const {
        u64 set = occupied;
        for (int bit = 0; bit < 3; bit++) set &= kind >> bit & 1 ? kind_bits[bit] : ~kind_bits[bit];
        return set;
    }

    DEVICE u64 pieces(int color, int kind) const { return side(color) & pieces(kind); }
    DEVICE int color_on(int square) const { return black >> square & 1; }

    DEVICE int kind_on(int square) const {
        return (kind_bits[0] >> square & 1) | (kind_bits[1] >> square & 1) << 1 | (kind_bits[2] >> square & 1) << 2;
    }

    DEVICE void put(int square, int color, int kind) {
        occupied |= 1ull << square;
        black |= u64(color) << square;
        for (int bit = 0; bit < 3; bit++) kind_bits[bit] |= u64(kind >> bit & 1) << square;
    }

    DEVICE void clear(u64 squares) {
        occupied &= ~squares;
        black &= ~squares;
        for (u64& bits : kind_bits) bits &= ~squares;
    }

    // As the other side sees it.
    DEVICE Board turned() const {
        return {flip_ranks(occupied), flip_ranks(side(WHITE)),
                {flip_ranks(kind_bits[0]), flip_ranks(kind_bits[1]), flip_ranks(kind_bits[2])}};
    }
};

DEVICE Board unpack(const Record& record) {
    Board board = {};
    u64 low = record.codes[0], high = record.codes[1];
    for (u64 rest = record.occupied; rest; rest &= rest - 1) {
        board.put(lowest(rest), low >> 3 & 1, low & 7);
        low = low >> 4 | high << 60;
        high >>= 4;
    }
    return board;
}

DEVICE Record pack(const Board& board) {
    u64 low = 0, high = 0;
    int place = 0;
    for (u64 rest = board.occupied; rest; rest &= rest - 1, place += 4) {
        u64 code = u64(8 * board.color_on(lowest(rest)) + board.kind_on(lowest(rest))) << place % 64;
        low |= place < 64 ? code : 0;
        high |= place < 64 ? 0 : code;
    }
    u8 own_king = lowest(board.pieces(WHITE, KING)), other_king = lowest(board.pieces(BLACK, KING)) ^ 56;
    return {board.occupied, {low, high}, 0, 1, {own_king, other_king}, {}};
}

// Where a step of so many files can end without having left the board.
DEVICE u64 landing(int files) { return FILE_A * (files >= 0 ? 0xFF << files & 0xFF : 0xFF >> -files); }
DEVICE u64 shift(u64 set, int squares) { return squares >= 0 ? set << squares : set >> -squares; }
DEVICE u64 step(u64 set, int files, int ranks) { return shift(set, files + 8 * ranks) & landing(files); }

// A Kogge-Stone fill, in one direction and its opposite.
DEVICE u64 slide(u64 sliders, u64 occupied, int files, int ranks) {
    u64 reached = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        u64 set = sliders, open = ~occupied & landing(sign * files);
        for (int count = 1; count <= 4; count *= 2) {
            set |= shift(set, sign * count * (files + 8 * ranks)) & open;
            open &= shift(open, sign * count * (files + 8 * ranks));
        }
        reached |= step(set, sign * files, sign * ranks);
    }
    return reached;
}

// Of a set of pieces of one colour and kind.
DEVICE u64 attacks(int color, int kind, u64 set, u64 occupied) {
    u64 beside = step(set, 1, 0) | step(set, -1, 0), two_away = step(set, 2, 0) | step(set, -2, 0), reached = 0;
    if (kind == PAWN) return color == WHITE ? beside << 8 : beside >> 8;
    if (kind == KNIGHT) return beside << 16 | beside >> 16 | two_away << 8 | two_away >> 8;
    if (kind == KING) return beside | (beside | set) << 8 | (beside | set) >> 8;
    if (kind != ROOK) reached |= slide(set, occupied, 1, 1) | slide(set, occupied, 1, -1);
    if (kind != BISHOP) reached |= slide(set, occupied, 1, 0) | slide(set, occupied, 0, 1);
    return reached;
}

DEVICE u64 attacks(const Board& board, int color, int kind) {
    return attacks(color, kind, board.pieces(color, kind), board.occupied);
}

DEVICE bool in_check(const Board& board) {
    u64 checkers = 0;
    for (int kind = PAWN; kind <= KING; kind++)
        checkers |= attacks(WHITE, kind, board.pieces(WHITE, KING), board.occupied) & board.pieces(BLACK, kind);
    return checkers != 0;
}

// A board as one side sees it: its own pieces are White, and its king is on files a to d.
struct View {
    Board board;
    int mirror;

    DEVICE View(const Record& record, int color)
        : board(color == WHITE ? unpack(record) : unpack(record).turned()),
          mirror(lowest(board.pieces(WHITE, KING)) % 8 >= 4 ? 7 : 0) {}

    DEVICE int king() const { return lowest(board.pieces(WHITE, KING)) ^ mirror; }

    DEVICE int piece_square(int square) const {
        return 64 * (2 * board.kind_on(square) + board.color_on(square)) + (square ^ mirror);
    }
};
