/* The cases on which light's solvers are tried. */
#include "check/cases.h"
#include <string.h>

/* Random cells almost never keep a beam so long in so few cells that `tiles` needs a second byte
 * for its weight. The beam that enters row 8 of this square from the west weighs 307. */
static void plant_long_beams(owned_instance *made, gm_random *random) {
    enum { SIDE = 16 };
    static const char *const square[SIDE] = {
        "LLRRLLSRRLLLLLRS", "LSSLRLLSLRRSRSLR", "LRRRLRSSLLLRSSLS", "LRSSRRLSRLRLSRLR",
        "LSLLRSLRRSRLRSSS", "RRRSLRLSRLLRSRLL", "RLRRRSLRSRRSSSRL", "RSSLLLRSLSLSSSLR",
        "RRRLRSSRSSSRLSSR", "LLRSLRLRSLLRRLRR", "LLLRLLSSRRSSRSRR", "LLLRLRLLLLRRRLSL",
        "RLRLRRRRLSRLLRSL", "RLRRRLLSLLLLRRSR", "RSRLSLRLSSRSSRRS", "RRLLRRRSRRRSRRLR",
    };
    const size_t rows = made->instance.rows, cols = made->instance.cols;
    for (size_t top = 0; top + SIDE <= rows; top += SIDE)
        for (size_t left = 0; left + SIDE <= cols; left += SIDE) {
            const bool is_first = top == 0 && left == 0;
            if (!is_first && !random_one_in(random, 8)) continue;
            for (size_t y = 0; y < SIDE; y++)
                memcpy(made->cells + (top + y) * cols + left, square[y], SIDE);
        }
}

/* clang-format off */
static const fixed_case fixed_cases[] = {
    {"one-cycle",           .text = LISTS(["SL", "LR"]), .is_example = true},
    {"one-straight-cell",   .text = LISTS(["S"]), .is_example = true},
    {"two-turns",           .text = LISTS(["R", "R"]), .is_example = true},
    {"one-turning-cell",    .text = LISTS(["L"])},
    {"needs-sorting",       .text = LISTS(["SS"])},
    {"cycle-off-the-edges", .text = LISTS(["SSSS", "SRRS", "SRRS", "SSSS"])},
    {"wide",                .text = "light --size 5x13"},
    {"tall",                .text = "light --size 12x7 --seed 2"},
    {"one-row",             .text = "light --size 1x500"},
    {"one-column",          .text = "light --size 500x1"},
    {"all-straight",        .text = "light --size 499x500 --mix 1:0:0"},
    {"one-long-cycle",      .text = "light --seed 2"},
    {"turns-only",          .text = "light --mix 0:1:1"},
    {"most-cycles",         .text = "light --mix 0:1:0"},
    {0},
};

/* When the engine gains a threshold, add a row on each side of it. run_modes.c then tries each row
 * in batches, from every kind of source, in bands and on several threads. */
static const extreme_case extreme_cases[] = {
    /* A cycle of 631,692 defeats recursion, and so many cycles defeat a quadratic sort. */
    {SCOPE_CONTEST, .workload = "light", .seed = 2},
    {SCOPE_CONTEST, .workload = "light --mix 0:1:0"},
    {SCOPE_CONTEST, .workload = "light --size 499x500 --mix 1:0:0"},
    {SCOPE_CONTEST, .workload = "light --size 1x500"},
    {SCOPE_CONTEST, .workload = "light --size 500x1"},
    /* Critical percolation, on the 2^22 cells from which a grid is streamed and shared. */
    {SCOPE_BEYOND, .workload = "light --size 2048x2048 --mix 0:1:1"},
    {SCOPE_BEYOND, .workload = "light --size 1x100000"},
    {SCOPE_BEYOND, .workload = "light --size 100000x1"},
    /* A line whose runs of S cross words. */
    {SCOPE_ENGINE, .workload = "light --size 1x3000 --mix 200:1:1"},
    /* The small squares, and whole tiles of every width. */
    {SCOPE_ENGINE, .workload = "light --size 4x4"},
    {SCOPE_ENGINE, .workload = "light --size 8x8"},
    {SCOPE_ENGINE, .workload = "light --size 16x16"},
    {SCOPE_ENGINE, .workload = "light --size 17x9"},
    {SCOPE_ENGINE, .workload = "light --size 32x32"},
    {SCOPE_ENGINE, .workload = "light --size 20x33"},
    {SCOPE_ENGINE, .workload = "light --size 64x64"},
    {SCOPE_ENGINE, .workload = "light --size 65x129"},
    /* Rings of each thickness, wide and tall, in several chunks; and one too thick for them. */
    {SCOPE_ENGINE, .workload = "light --size 4x4500"},
    {SCOPE_ENGINE, .workload = "light --size 4500x3"},
    {SCOPE_ENGINE, .workload = "light --size 7x2300"},
    {SCOPE_ENGINE, .workload = "light --size 2300x8"},
    {SCOPE_ENGINE, .workload = "light --size 16x1200"},
    {SCOPE_ENGINE, .workload = "light --size 1200x13 --mix 38:1:1"},
    {SCOPE_ENGINE, .workload = "light --size 17x1200"},
    /* Merges that start again with wider weights, in small, thin and large grids. */
    {SCOPE_ENGINE, .workload = "light --size 16x16", .edit = plant_long_beams},
    {SCOPE_ENGINE, .workload = "light --size 32x32", .edit = plant_long_beams},
    {SCOPE_ENGINE, .workload = "light --size 16x300", .edit = plant_long_beams},
    {SCOPE_ENGINE, .workload = "light --size 200x270", .edit = plant_long_beams},
    /* `auto` picks the sweep, and then `mixed`, which changes kernels in either direction. */
    {SCOPE_ENGINE, .workload = "light --size 700x900 --mix 200:1:1"},
    {SCOPE_ENGINE, .workload = "light --size 1100x600 --family solid-top"},
    {SCOPE_ENGINE, .workload = "light --size 600x1100 --family solid-bottom"},
    /* So many long cycles that the tally condenses its list. */
    {SCOPE_ENGINE, .workload = "light --size 300x4200 --mix 1:0:0"},
    {SCOPE_ENGINE, .workload = "light --size 1031x1033 --family periodic"},
    /* Past 2^22 cells: rows beyond 16 bits, and the thinnest bands. */
    {SCOPE_ENGINE, .workload = "light --size 66000x65 --mix 8:1:1"},
    {SCOPE_ENGINE, .workload = "light --size 130x33000 --mix 38:1:1"},
    /* A cycle longer than 2^24, and more bands than threads where they are read in turn. */
    {SCOPE_ENGINE, .workload = "light --size 3700x3701 --mix 8:1:1", .seed = 4},
    /* Too many cells for one call of a kernel, bands that taper, and a cycle longer than 2^32. */
    {SCOPE_GIANTS, .workload = "light --size 35001x35003 --mix 3000:1:1", .seed = 11,
     .answer = "[322,336,364,1018,1282,1610,2066,2216,2262,2368,2436,2542,2612,2704,3164,3474,"
               "3686,4122,4622,4676,4932,4956,5178,5370,6428,6588,6632,8332,9086,9826,10176,"
               "10428,10996,16668,20990,22790,30174,41344,43640,439727,1359321,58485171,72834397,"
               "428572754,4338546226]"},
    {0},
};
/* clang-format on */

static void draw_case(case_draw *draw, owned_instance *made) {
    static const uint32_t mixes[][3] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {0, 1, 1},
                                        {0, 1, 1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0},
                                        {1, 0, 1}, {8, 1, 1}, {1, 8, 1}, {1, 1, 8}, {38, 1, 1}};
    const size_t choice = gm_random_below(&draw->random, GM_COUNT(mixes));
    memcpy(draw->workload.mix, mixes[choice], sizeof *mixes);
    instance_generate(made, &draw->workload, 0);
}

static const char *const slow_flags[] = {
    "", "--mix 0:1:0", "--mix 1:0:0", "--mix 0:1:1", "--mix 1:8:0", "--mix 38:1:1", NULL};

const problem_checks light_checks = {.verify = verify_light,
                                     .fixed_cases = fixed_cases,
                                     .extreme_cases = extreme_cases,
                                     .draw_case = draw_case,
                                     .slow_flags = slow_flags,
                                     .picture = picture_cells};
