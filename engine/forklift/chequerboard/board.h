/*
 * chequerboard: the forklift kernel that keeps whole grids as bits, and serves every cell at once.
 *
 * Idea: cut a grid into blocks, one for each bit of a vector. Square (k, j) of the board is the
 * vector that holds cell (k, j) of every block. A cell's neighbours are then the same bit of the
 * neighbouring squares, and only the edges of a block need a shift. Squares of one colour depend
 * only on those of the other, so a flood sweeps each colour in turn.
 *
 *   board.h            taking a letter, sweeping and flooding, in every layout
 *   words.h            from letters to bit planes, for a board in registers or lanes
 *   pack.simd.c        and for the others
 *   alone.h            serving one grid, which is
 *   registers.simd.c     up to 64x64
 *   memory.simd.c        or larger
 *   abreast.simd.c     making teams of small grids, which share vectors
 *   lanes.simd.c         a 128-bit lane each
 *   bytes.simd.c         or a few bytes each
 *
 * Invariant: before a forklift, `solid` is the containers, `inside` is those and the sealed holes,
 * and `buried` is the cells whose four neighbours are inside. Shifts bring in zeros, which supplies
 * the outside. An outside cell always has an outside neighbour, so inside = solid | buried. At any
 * other time `buried` may hold too much, which a flood puts right.
 */
#ifndef GM_BOARD_H
#define GM_BOARD_H

#define UNROLL_PORTABLE /* a board in plain C is several times faster for it */
#include "forklift/chequerboard/pack.h"

/* A band is a row of blocks. It is a run of bits within one word, from left to right. */
typedef enum layout {
    IN_REGISTERS, /* band i is 32-bit word i */
    IN_LANES,     /* band i of a grid is 16-bit word i of its lane */
    IN_MEMORY,    /* band i is in 64-bit word i % QWORDS, from bit i / QWORDS * pitch on */
    IN_BYTES      /* a grid is one band, in whole bytes of a 64-bit word */
} layout;

/* The functions here are inlined where `layout`, `wide` and `has_rim` are constants. */
typedef struct shape {
    layout layout;
    int wide;    /* the columns of a block: 2, 4 or 8 */
    size_t high; /* its rows: a constant if the shape is unrolled, and otherwise even */
    /* In registers, a grid's first and last rows may be set apart, since they are never buried.
     * They are then the last and first words of one more row of squares. */
    bool has_rim;
    size_t pitch;
    qwords has_right; /* unless the shape is unrolled, the blocks that do not end a band */
} shape;

/* A file for registers or lanes defines UNROLLED_BOARD first. Clang would otherwise unroll every
 * loop here to its limit before it learns the shape, which takes it minutes. */
#ifdef UNROLLED_BOARD
enum { IS_UNROLLED = 1, MOST_OF_COLOUR = 1, MOST_UNROLLED = WIDTH == 16 ? 16 : 8 };
#else
enum { IS_UNROLLED = 0, MOST_OF_COLOUR = WIDEST / 2, MOST_UNROLLED = 1 };
#endif

/* Only AVX-512 has enough registers for a whole board. */
enum { FITS_REGISTERS = IS_UNROLLED && WIDTH == 64 };

GM_INLINE size_t squares_of(shape s) {
    return (s.high + s.has_rim) * (size_t)s.wide;
}

typedef struct square {
    qwords solid, inside, buried;
} square;

/* Runs a statement for each square of a board, which is an array of them, row by row. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `at` */
#define FOR_SQUARES(s, at, statement)                                                              \
    do {                                                                                           \
        if (IS_UNROLLED) {                                                                         \
            EACH_UP_TO (at, (int)squares_of(s), 2 * MOST_UNROLLED) statement;                      \
        } else {                                                                                   \
            for (size_t at = 0; (at) < squares_of(s); (at)++) statement;                           \
        }                                                                                          \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A row of squares. All but `k` are constants. */
typedef struct place {
    size_t k;
    int parity;
    bool is_first, is_last;
} place;

/* Calls function(..., place) for each row of squares but the rim. */
#define FOR_ROWS(s, function, ...)                                                                 \
    do {                                                                                           \
        const size_t last = (s).high - 1;                                                          \
        if (IS_UNROLLED) {                                                                         \
            EACH_UP_TO (k, (int)(s).high, MOST_UNROLLED)                                           \
                function(__VA_ARGS__, (place){k, k % 2, k == 0, k == (int)last});                  \
            break;                                                                                 \
        }                                                                                          \
        function(__VA_ARGS__, (place){.is_first = true});                                          \
        ROLLED for (size_t k = 1; k < last; k += 2) {                                              \
            function(__VA_ARGS__, (place){.k = k, .parity = 1});                                   \
            function(__VA_ARGS__, (place){.k = k + 1});                                            \
        }                                                                                          \
        function(__VA_ARGS__, (place){.k = last, .parity = 1, .is_last = true});                   \
    } while (0)

GM_INLINE square full_square(qwords cells) {
    return (square){.solid = cells, .inside = cells, .buried = cells};
}

/* Before the first crane only `solid` is kept. With no holes, all that is buried is solid. */
GM_INLINE void allow_holes(shape s, square *board) {
    FOR_SQUARES(s, at, board[at] = full_square(board[at].solid));
}

/* With an odd height, a block's first and last rows are neighbours, but are coloured alike. */
GM_INLINE bool is_odd(shape s) {
    return IS_UNROLLED && s.high % 2;
}

/* ---- The neighbouring blocks ---- */

GM_INLINE qwords from_left(shape s, qwords v) {
    if (s.layout == IN_REGISTERS) return (qwords)((dwords)v + (dwords)v);
    if (s.layout == IN_LANES) return (qwords)((words)v + (words)v);
    return v + v; /* of `v`, only what `has_right` may be set */
}

GM_INLINE qwords from_right(shape s, qwords v) {
    if (s.layout == IN_REGISTERS) return (qwords)((dwords)v >> 1);
    if (s.layout == IN_LANES) return (qwords)((words)v >> 1);
    return v >> 1 & s.has_right;
}

GM_INLINE qwords from_above(shape s, qwords v, qwords rim) {
    if (s.layout == IN_REGISTERS) return (qwords)from_previous((dwords)v, (dwords)rim);
    if (s.layout == IN_LANES) return (qwords)moved_in_lanes((bytes)v, -2);
    if (s.layout == IN_MEMORY) return rotated_on(v, s.pitch);
    return (qwords){0};
}

GM_INLINE qwords from_below(shape s, qwords v, qwords rim) {
    if (s.layout == IN_REGISTERS) return (qwords)from_next((dwords)v, (dwords)rim);
    if (s.layout == IN_LANES) return (qwords)moved_in_lanes((bytes)v, 2);
    if (s.layout == IN_MEMORY) return rotated_back(v, s.pitch);
    return (qwords){0};
}

/* ---- Sweeps ---- */

typedef enum sweep_kind {
    DRY,    /* there are no holes: reads `solid`, and changes nothing */
    QUICK,  /* updates only `inside` */
    FULL,   /* and `buried` */
    TESTED, /* and notes the holes that opened */
} sweep_kind;

/* What a sweep carries from row to row. Two cells on a diagonal share two neighbours: those to the
 * right of and below one are those above and to the left of the other. Their AND is made once. */
typedef struct sweeper {
    qwords beside[MOST_OF_COLOUR];     /* this row's squares of the other colour */
    qwords above[MOST_OF_COLOUR];      /* for each of its own colour: the square above, */
    qwords upper_left[MOST_OF_COLOUR]; /* whether that and the one to the left are inside, */
    qwords buried[MOST_OF_COLOUR];     /* and whether all four are */
    qwords first[MOST_OF_COLOUR];      /* the first row's squares that the last row needs, if dry */
    qwords opened[2];                  /* in the even rows and in the odd ones, which is quicker */
    qwords opened_last;                /* in the last row, whatever the kind of sweep */
} sweeper;

/* A row's squares of one colour. */
#define EACH_OF(h, s) EACH_UP_TO (h, (s).wide / 2, MOST_OF_COLOUR)

GM_INLINE qwords inside_of(const square *cells, sweep_kind kind) {
    return kind == DRY ? cells->solid : cells->inside;
}

GM_INLINE qwords rim_of(shape s, const square *board, int j) {
    return s.has_rim ? board[s.high * s.wide + j].solid : (qwords){0};
}

/* Whether a square's four neighbours are inside is the AND of these. */
typedef struct factors {
    qwords early, late;
} factors;

GM_INLINE factors three_and_one(qwords a, qwords b, qwords c, qwords late) {
    return (factors){computed(a & b & c), late};
}

/* A flood waits for whatever comes from another band, so that is the last to be ANDed. */
GM_INLINE factors neighbours(shape s, const sweeper *w, place here, int odd, int h, qwords right,
                             qwords below) {
    if (WIDTH == 64 && IS_UNROLLED) { /* one instruction ANDs three, and needs no sharing */
        const qwords beside = w->beside[0], shifted = odd ? right : from_left(s, beside);
        if (here.is_first) return three_and_one(beside, shifted, below, w->above[0]);
        if (here.is_last) return three_and_one(beside, shifted, w->above[0], below);
        return three_and_one(beside, w->above[0], below, shifted);
    }
    if (here.is_first) return (factors){computed(w->upper_left[h] & (below & right)), w->above[h]};
    if (here.is_last) return (factors){computed(w->upper_left[h] & right), below};
    return (factors){w->upper_left[h], below & right};
}

/* Updates one colour of a row. */
GM_INLINE void sweep_row(shape s, square *board, sweep_kind kind, int colour, sweeper *w,
                         place here) {
    const int odd = (colour + here.parity) % 2, last = IS_UNROLLED ? 0 : s.wide / 2 - 1;
    square *const row = board + here.k * s.wide;
    qwords below[MOST_OF_COLOUR], lower_right[MOST_OF_COLOUR];
    EACH_OF (h, s) {
        const int j = 2 * h + odd;
        const qwords right = !odd       ? w->beside[h]
                             : h < last ? w->beside[h + 1]
                                        : from_right(s, w->beside[0]);
        const qwords first = kind == DRY ? w->first[h] : board[j].inside;
        below[h] = here.is_last ? from_below(s, first, rim_of(s, board, j))
                                : inside_of(&row[s.wide + j], kind);
        if (!IS_UNROLLED) below[h] = computed(below[h]); /* or it is loaded twice */
        lower_right[h] = below[h] & right;
        const factors around = neighbours(s, w, here, odd, h, right, below[h]);
        w->buried[h] = around.early & around.late;
        if (kind == DRY) continue;
        if (kind != QUICK)
            row[j].buried = FITS_REGISTERS ? computed_here(w->buried[h]) : w->buried[h];
        const qwords inside = or_both(row[j].solid, around.early, around.late);
        if (here.is_last) w->opened_last |= row[j].inside ^ inside;
        if (kind == TESTED) w->opened[odd] |= row[j].inside ^ inside;
        row[j].inside = inside;
    }
    EACH_OF (h, s) {
        w->above[h] = w->beside[h];
        w->beside[h] = below[h];
        w->upper_left[h] = !odd ? lower_right[h]
                           : h  ? lower_right[h - 1]
                                : from_left(s, lower_right[last]);
    }
}

GM_INLINE sweeper start_sweep(shape s, const square *board, sweep_kind kind, int colour) {
    sweeper w = {0};
    EACH_OF (h, s) {
        w.beside[h] = inside_of(&board[2 * h + !colour], kind);
        const int j = 2 * h + colour;
        const square *const foot = &board[(s.high - 1) * s.wide + j];
        w.above[h] = from_above(s, inside_of(foot, kind), rim_of(s, board, j));
        w.first[h] = board[2 * h + (is_odd(s) ? colour : !colour)].solid;
    }
    qwords ends = w.beside[IS_UNROLLED ? 0 : s.wide / 2 - 1];
    if (!IS_UNROLLED) ends &= s.has_right;
    EACH_OF (h, s)
        w.upper_left[h] = colour ? w.beside[h] : h ? w.beside[h - 1] : from_left(s, ends);
    return w;
}

/* Updates one colour from the other. Returns the holes that opened, or for an untested sweep those
 * that a square of the same colour has yet to hear of. */
GM_INLINE qwords sweep(shape s, square *board, sweep_kind kind, int colour) {
    sweeper w = start_sweep(s, board, kind, colour);
    FOR_ROWS(s, sweep_row, s, board, kind, colour, &w);
    if (kind == TESTED) return w.opened[0] | w.opened[1];
    return is_odd(s) ? w.opened_last : (qwords){0};
}

/* ---- Floods ---- */

/* No predictor can know how long a flood is, and sweeping a finished one changes nothing. So a
 * flood first has some turns that are not tested. */
GM_INLINE void sweep_untested(shape s, square *board, size_t turns) {
    ROLLED for (; turns; turns--) {
        sweep(s, board, QUICK, 0);
        sweep(s, board, QUICK, 1);
    }
}

/* Opens every hole that the outside touches, in an unrolled shape. A flood that goes on and on
 * follows a corridor, and is tested less and less often. */
GM_INLINE void flood(shape s, square *board, size_t untested) {
    enum { LONG_FLOOD = 8 };
    sweep_untested(s, board, untested);
    for (size_t tests = 1;; tests++) {
        const qwords opened = sweep(s, board, FULL, 0);
        if (!any_bit(opened | sweep(s, board, TESTED, 1))) return;
        if (GM_UNLIKELY(tests >= LONG_FLOOD)) sweep_untested(s, board, tests / 2);
    }
}

/* The untested turns that were measured to pay in an unrolled shape. They change only with a crane,
 * so that the CPU can foresee them. */
GM_INLINE size_t usual_turns(shape s, size_t cranes) {
    enum { MOST_CRANES = 12 }; /* with more, floods are long but few */
    if (cranes < 2 && s.layout == IN_REGISTERS) return 0;
    const bool waits = WIDTH == 64 || s.layout == IN_LANES; /* for results, so a turn is cheap */
    if (!waits) return 1 + gm_min(cranes, MOST_CRANES) * (6 + s.high) / 64;
    const size_t grids = s.layout == IN_LANES ? LANES : 1;
    return (48 + gm_min(cranes, MOST_CRANES * grids) * (15 + s.high) / grids) / 64;
}

/* A larger board learns them from how its last floods went. */
typedef struct forecast {
    size_t sixteenths, sweeps; /* of a turn; and all so far */
} forecast;

/* There a sweep costs more than a test that the CPU gets wrong, so after those each is tested. It
 * gives up once the tests are more than `most`. */
GM_INLINE void flood_by_forecast(shape s, square *board, forecast *f, size_t most) {
    const size_t untested = f->sixteenths / 16;
    sweep_untested(s, board, untested);
    sweep(s, board, FULL, 0);
    size_t tested = 1;
    while (any_bit(sweep(s, board, TESTED, 1)) && tested <= most) {
        tested++;
        if (!any_bit(sweep(s, board, TESTED, 0))) break;
        tested++;
    }
    f->sweeps += 2 * untested + tested;
    if (tested == 1)
        f->sixteenths -= gm_min(f->sixteenths, 3);
    else
        f->sixteenths += 2 * gm_min(tested - 1, 8);
}

/* ---- Taking a letter ---- */

/* Where to find the cells that a request does not name. Each layout has its own members. */
typedef struct selection {
    const qwords *plane;      /* in registers */
    const char *lanes[LANES]; /* in lanes: each grid's lane of its own plane */
    const qwords *low, *high; /* in memory: the OR of these */
    const planes *sliced;     /* in bytes: where these differ from `code` */
    qwords code[CODE_BITS], is_forklift;
} selection;

/* Those cells of a square, and those that are `safe` anyway. */
GM_INLINE qwords spared(shape s, const selection *by, size_t at, qwords safe) {
    if (s.layout == IN_REGISTERS) return safe | by->plane[at];
    if (s.layout == IN_LANES) return safe | (qwords)load_lanes(by->lanes, at * WIDTH);
    if (s.layout == IN_MEMORY) return by->low[at] | by->high[at] | safe;
    safe &= by->is_forklift;
    EACH (bit, CODE_BITS) safe = computed(safe | (by->sliced[at].code[bit] ^ by->code[bit]));
    return safe;
}

typedef enum take_kind {
    DRY_FORKLIFT, /* before any crane; it keeps only `solid` */
    FORKLIFT,     /* needs a flood before it */
    CRANE         /* does not ask what is buried, and so needs none */
} take_kind;

GM_INLINE void take_row(shape s, square *board, const selection *by, take_kind kind, place here) {
    EACH_UP_TO (j, s.wide, 2 * MOST_OF_COLOUR) {
        const size_t at = here.k * s.wide + j;
        square *const cells = &board[at];
        const qwords buried = cells->buried, none = {0};
        /* A flood works out colour 0 before it reads it. */
        const bool is_read = (here.parity + j) % 2 || is_odd(s);
        if (is_read && kind == FORKLIFT && IS_UNROLLED) { /* `buried` is the last to arrive */
            cells->inside = or_both(buried, cells->solid, spared(s, by, at, none));
            cells->solid &= cells->inside;
            continue;
        }
        const qwords solid = cells->solid & spared(s, by, at, kind == CRANE ? none : buried);
        cells->solid = solid;
        if (is_read) cells->inside = solid | buried;
    }
}

/* Without holes one pass does it all, since a sweeper remembers the row before as it was. */
GM_INLINE void take_dry_row(shape s, square *board, const selection *by, sweeper w[2], place here) {
    EACH (colour, 2) sweep_row(s, board, DRY, colour, &w[colour], here);
    EACH_UP_TO (j, s.wide, 2 * MOST_OF_COLOUR) {
        const size_t at = here.k * s.wide + j;
        board[at].solid &= spared(s, by, at, w[(here.parity + j) % 2].buried[j / 2]);
    }
}

GM_INLINE void take(shape s, square *board, const selection *by, take_kind kind) {
    if (kind == DRY_FORKLIFT) {
        sweeper w[2] = {start_sweep(s, board, DRY, 0), start_sweep(s, board, DRY, 1)};
        FOR_ROWS(s, take_dry_row, s, board, by, w);
    } else {
        FOR_ROWS(s, take_row, s, board, by, kind);
    }
    EACH (j, 2) {
        const size_t at = 2 * s.high + j;
        if (s.has_rim) board[at].solid &= spared(s, by, at, (qwords){0});
    }
}

#endif
