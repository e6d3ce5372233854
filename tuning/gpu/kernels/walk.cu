// Walks of plausible moves, which turn each position of Ferz's searches into several. They know no castling and no
// en passant, and promote only to a queen.

#include "board.h"

// In pawns.
DEVICE int value(int kind) { return kind == PAWN ? 1 : kind <= BISHOP ? 3 : kind == ROOK ? 5 : kind == QUEEN ? 9 : 20; }

struct Dangers {
    u64 by_pawns, by_minors, by_rooks, by_any;

    DEVICE explicit Dangers(const Board& board) {
        by_pawns = attacks(board, BLACK, PAWN);
        by_minors = attacks(board, BLACK, KNIGHT) | attacks(board, BLACK, BISHOP);
        by_rooks = attacks(board, BLACK, ROOK);
        by_any = by_pawns | by_minors | by_rooks | attacks(board, BLACK, QUEEN) | attacks(board, BLACK, KING);
    }

    // What a piece stands to lose on a square, by a capture and at most one recapture.
    DEVICE int loss(int kind, u64 square, u64 defended) const {
        if (!(by_any & square)) return 0;
        int attacker = by_pawns & square ? PAWN : by_minors & square ? KNIGHT : by_rooks & square ? ROOK : QUEEN;
        return defended & square ? max(0, value(kind) - value(attacker)) : value(kind);
    }
};

// An index by the number of pieces, its kind and its square, with the king on files a to d.
DEVICE int placement(const Board& board, int kind, int square) {
    int king = kind == KING ? square : lowest(board.pieces(WHITE, KING));
    return ((popcount(board.occupied) - 1) / 4 * 6 + kind) * 64 + (square ^ (king % 8 >= 4 ? 7 : 0));
}

// How likely a move is. `odds` says how much more often games have the piece on the new square than on the old, and by
// its root a long walk leaves pieces where games would.
DEVICE float plausibility(int won, int loss, int loss_by_staying, float odds) {
    int gain = won - loss;
    if (gain != 0) return gain < 0 ? 0.02f : 150.0f * gain * gain;
    return (won > 0 ? 6 : sqrtf(odds)) * (1 + 8 * loss_by_staying);
}

// Plays a legal move and turns the board, if there is one. Its random numbers are hashes of `counter`.
DEVICE bool play_plausible_move(Board& board, u64& counter, const int* placements) {
    Dangers dangers(board);
    u64 defended = 0, defended_twice = 0, empty = ~board.occupied;
    for (u64 rest = board.side(WHITE); rest; rest &= rest - 1) {
        u64 reached = attacks(WHITE, board.kind_on(lowest(rest)), rest & -rest, board.occupied);
        defended_twice |= defended & reached;
        defended |= reached;
    }

    // A race of exponential times picks each move as often as its plausibility says.
    Board best = {};
    float best_time = INFINITY;
    for (u64 rest = board.side(WHITE); rest; rest &= rest - 1) {
        int kind = board.kind_on(lowest(rest));
        u64 from = rest & -rest, reached = attacks(WHITE, kind, from, board.occupied);
        u64 push = from << 8 & empty, double_push = (push & 0xFF0000) << 8 & empty;
        u64 targets = kind == PAWN ? (reached & board.black) | push | double_push : reached & ~board.side(WHITE);
        float placed_here = placements[placement(board, kind, lowest(from))];
        int loss_by_staying = kind == KING ? 0 : dangers.loss(kind, from, defended);
        for (; targets; targets &= targets - 1) {
            int square = lowest(targets), new_kind = kind == PAWN && square >= 56 ? QUEEN : kind;
            u64 to = targets & -targets;
            int won = (to & empty ? 0 : value(board.kind_on(square))) + value(new_kind) - value(kind);
            int loss = dangers.loss(new_kind, to, to & reached ? defended_twice : defended);
            float odds = placements[placement(board, kind, square)] / placed_here;
            float time = -logf(hash(counter++)) / plausibility(won, loss, loss_by_staying, odds);
            if (time >= best_time) continue;
            Board next = board;
            next.clear(from | to);
            next.put(square, WHITE, new_kind);
            if (!in_check(next)) best = next, best_time = time;
        }
    }
    board = best.turned();
    return best_time < INFINITY;
}

// Moves each record on by a few half-moves, and out of check. If the game ends first, it is left with no pieces.
KERNEL(walk, Record* records, int count, int seed, int least_plies, int most_plies, const int* placements) {
    return launch(stream, 1, count, THREAD(u32, u32 index) {
        u64 counter = u64(seed) << 36 | u64(index) << 12;
        int plies = least_plies + int(hash(counter++) * (most_plies - least_plies + 1));
        Board board = unpack(records[index]);
        bool is_alive = true;
        for (int ply = 0; is_alive && (ply < plies || in_check(board)); ply++)
            is_alive = ply < 2 * most_plies + 4 && play_plausible_move(board, counter, placements);
        records[index] = is_alive ? pack(board) : Record{};
    });
}

KERNEL(count_placements, const Record* records, int count, int* placements) {
    return launch(stream, 1, count, THREAD(u32, u32 index) {
        Board board = unpack(records[index]);
        for (u64 rest = board.side(WHITE); rest; rest &= rest - 1)
            fetch_and_increment(placements + placement(board, board.kind_on(lowest(rest)), lowest(rest)));
    });
}

KERNEL(count_pieces, const Record* records, int count, int* pieces) {
    return launch(stream, 1, count, THREAD(u32, u32 index) { pieces[index] = popcount(records[index].occupied); });
}
