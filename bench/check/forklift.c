/* The cases on which forklift's solvers are tried. */
#include "check/forklift.h"
#include "family.h"
#include <string.h>

/* Puts more than 2^16 requests first. They name a letter that the case must lack. */
static void delay_requests(owned_instance *made, gm_random *random) {
    const size_t delay = random_between(random, 66000, 70000);
    const size_t count = made->instance.request_count;
    made->requests = g_realloc(made->requests, delay + count);
    memmove(made->requests + delay, made->requests, count);
    memset(made->requests, 'Z' - 'A', delay);
    made->instance.requests = made->requests;
    made->instance.request_count += delay;
}

/* clang-format off */
static const fixed_case fixed_cases[] = {
    {"crane-and-forklift",    .text = LISTS(["ABAB", "BCAB", "ABBA"], ["A", "CC", "B"]),
                              .is_example = true},
    {"two-layers",            .text = LISTS(["AAA", "ABA", "AAA"], ["B", "A"]), .is_example = true},
    {"dead-end-first",        .text = LISTS(["ZZZ", "ZAB", "ZBZ", "ZZZ"], ["BB", "A"])},
    {"dead-end-other-way",    .text = LISTS(["ZZZZ", "BABZ", "ZBZZ", "ZZZZ"], ["BB", "A"])},
    {"hole-of-two-cells",     .text = LISTS(["ZZZZ", "ZBAZ", "ZBZZ", "ZZZZ"], ["BB", "A"])},
    {"door-in-a-wide-grid",   .text = LISTS(["ZZZZZ", "ZBBAZ", "ZBZZZ"], ["BB", "A"])},
    {"sealed-in-a-wide-grid", .text = LISTS(["ZZZZZZ", "ZZZAZZ", "ZZZZZZ"], ["A"])},
    {"hole-opens-later",      .text = LISTS(["CZZCZ", "ZBCCZ", "ZZZZZ"], ["CC", "B"])},
    {"long-hole-opens-later", .text = LISTS(["ZZZZZZZ", "ZABBBBC", "ZZZZBZZ", "ZZZZBAZ", "ZZZZZZZ"],
                                            ["BB", "A", "C", "A"])},
    {"on-the-border",         .text = LISTS(["ZC", "ZA"], ["A", "C"])},
    {"one-behind-another",    .text = LISTS(["ZZAZZ", "ZZAZZ", "AAZAA", "ZZAZZ", "ZZAZZ"], ["A"])},
    {"asked-for-twice",       .text = LISTS(["ABA", "BAB", "ABA"], ["AA", "AA", "A", "Q", "QQ"])},
    {"emptied",               .text = LISTS(["AB", "BA"], ["A", "BB", "B"])},
    {"two-rows",     .text = "forklift --size 2x50 --requests 20 --cranes 2"},
    {"two-columns",  .text = "forklift --size 50x2 --requests 20 --cranes 2"},
    {"wide",         .text = "forklift --size 17x50 --letters 5 --requests 8 --cranes 2"},
    {"tall",         .text = "forklift --size 50x19 --letters 6 --requests 9 --cranes 2 --seed 2"},
    {"hollow-room",  .text = "forklift --size 20x20 --family rooms --letters 4 --requests 6 "
                             "--cranes 1 --seed 18"},
    {"many-rooms",   .text = "forklift --family rooms --letters 4 --requests 6 --cranes 1"},
    {"ring-by-ring", .text = "forklift --size 50x49 --letters 1 --requests 24 --cranes 0"},
    {"maze",         .text = "forklift --family corridors --requests 100"},
    {"spiral",       .text = "forklift --family spiral --requests 30"},
    {"no-cranes",    .text = "forklift --cranes 0"},
    {"largest",      .text = "forklift"},
    {0},
};

/* When the engine gains a threshold, add a row on each side of it. run_modes.c then tries each row
 * in batches, from every kind of source, in chunks and on several threads. */
static const extreme_case extreme_cases[] = {
    /* One hollow room with a door. */
    {SCOPE_CONTEST, .workload = "forklift --size 20x20 --family rooms --letters 4 --requests 6",
     .seed = 18},
    {SCOPE_CONTEST, .workload = "forklift"},
    {SCOPE_CONTEST, .workload = "forklift --family spiral"},
    {SCOPE_CONTEST, .workload = "forklift --size 50x49 --letters 1 --requests 30 --cranes 0"},
    {SCOPE_CONTEST, .workload = "forklift --size 2x50 --requests 20 --cranes 2"},
    {SCOPE_CONTEST, .workload = "forklift --size 50x2 --requests 20 --cranes 2"},
    /* Even the last request removes some. */
    {SCOPE_CONTEST, .workload = "forklift --cranes 0", .seed = 1},
    {SCOPE_BEYOND, .workload = "forklift-holes"},
    {SCOPE_BEYOND, .workload = "forklift --size 1x100000 --requests 20 --cranes 2"},
    {SCOPE_BEYOND, .workload = "forklift --size 100000x3 --requests 20 --cranes 2"},
    /* The chequerboard: abreast in bytes and in lanes, either way round, or alone in registers. */
    {SCOPE_ENGINE, .workload = "forklift --size 9x64"},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 60x16"},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 20x64"},
    {SCOPE_ENGINE, .workload = "forklift --size 64x17"},
    {SCOPE_ENGINE, .workload = "forklift-walled --size 16x16 --requests 257"},
    {SCOPE_ENGINE, .workload = "forklift --size 16x16"},
    {SCOPE_ENGINE, .workload = "forklift --size 32x32"},
    {SCOPE_ENGINE, .workload = "forklift --size 33x64"},
    {SCOPE_ENGINE, .workload = "forklift --size 64x64"},
    {SCOPE_ENGINE, .workload = "forklift --size 65x64"},
    {SCOPE_ENGINE, .workload = "forklift --size 64x65 --requests 0"},
    /* In memory, it has blocks of three widths, a widest grid, and a flood on which it gives up. */
    {SCOPE_ENGINE, .workload = "forklift --size 10x1000"},
    {SCOPE_ENGINE, .workload = "forklift-holes --size 240x200"},
    {SCOPE_ENGINE, .workload = "forklift-spiral --size 500x501"},
    /* `auto`'s choices: too shallow for strips, few letters, patches, walls, and many holes. */
    {SCOPE_ENGINE, .workload = "forklift --size 31x300"},
    {SCOPE_ENGINE, .workload = "forklift-few --size 89x89"},
    {SCOPE_ENGINE, .workload = "forklift-few --size 120x120"},
    {SCOPE_ENGINE, .workload = "forklift-blobs --size 160x160 --letters 4 --requests 60"},
    {SCOPE_ENGINE, .workload = "forklift-blobs --size 300x300"},
    {SCOPE_ENGINE, .workload = "forklift-walled --size 200x200"},
    {SCOPE_ENGINE, .workload = "forklift-walled --size 601x601 --requests 2000"},
    {SCOPE_ENGINE, .workload = "forklift --size 400x400 --family crane-first --cranes 16"},
    /* Fronts so thick or so slow that `strips` hands over. */
    {SCOPE_ENGINE, .workload = "forklift --size 600x600 --family corridors"},
    {SCOPE_ENGINE, .workload = "forklift --size 500x500 --family rooms --requests 200"},
    /* So many requests that take next to nothing that `tiles` hands over. */
    {SCOPE_ENGINE, .workload = "forklift-spiral --size 100x100 --cranes 0 --requests 20000"},
    /* Strips with four sides abreast, with two, and with one, on rows of several vectors. */
    {SCOPE_ENGINE, .workload = "forklift-peel --size 200x250"},
    {SCOPE_ENGINE, .workload = "forklift-holes --size 330x400"},
    {SCOPE_ENGINE, .workload = "forklift-few --size 700x480"},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 100x1500"},
    /* Sides in many chunks, which threads share from 4096 rows and columns on. */
    {SCOPE_ENGINE, .workload = "forklift-holes --size 90x9000"},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 9000x80"},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 12x4500 --requests 400", .edit = dig_corridor},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 4500x12 --requests 400", .edit = dig_corridor},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 6x700", .edit = dig_meetings},
    {SCOPE_ENGINE, .workload = "forklift-peel --size 5x100000", .edit = dig_meetings},
    /* Requests beyond 16 bits. */
    {SCOPE_ENGINE, .workload = "forklift --size 40x40 --letters 25", .edit = delay_requests},
    {SCOPE_ENGINE, .workload = "forklift --size 100x100 --letters 25", .edit = delay_requests},
    /* Past 2^22 cells, where threads share the count of what the cranes take. */
    {SCOPE_ENGINE, .workload = "forklift --size 2200x2201 --requests 60 --cranes 3"},
    /* The longest rounds, and a front that outgrows the cache. */
    {SCOPE_ENGINE, .workload = "forklift-peel --size 900x3300 --requests 2400"},
    /* Past 2^24 cells, where a generated grid is streamed. */
    {SCOPE_ENGINE, .workload = "forklift --size 4097x4099 --requests 100 --cranes 2"},
    /* Past 2^28 cells, where a grid stays in its file, and then an answer beyond 32 bits. */
    {SCOPE_GIANTS, .workload = "forklift --size 16385x16387 --requests 300 --cranes 2", .seed = 1,
     .answer = "246504786"},
    {SCOPE_GIANTS, .workload = "forklift-peel --size 65601x65603 --requests 200", .seed = 1,
     .answer = "4300267964"},
    {0},
};
/* clang-format on */

/* ---- Random cases ---- */

/* Long and low. A few are so long that a kernel cuts them up unasked. */
static void draw_corridor(case_draw *draw, owned_instance *made) {
    gm_random *random = &draw->random;
    gm_workload *workload = &draw->workload;
    size_t length = random_between(random, 40, 250);
    if (random_one_in(random, 32)) length = random_between(random, 1500, 4500);
    const size_t depth = random_between(random, 5, 14);
    const bool is_upright = random_one_in(random, 2);
    workload->rows = is_upright ? length : depth;
    workload->cols = is_upright ? depth : length;
    workload->family = gm_family_at(workload->problem, 0);
    workload->letters = GM_LETTERS;
    workload->requests = MIN(length, 400);
    instance_generate(made, workload, 0);
    if (random_one_in(random, 3))
        dig_meetings(made, random);
    else
        dig_corridor(made, random);
}

/* The generator never cranes a letter twice, nor asks for one that is not there. */
static void add_odd_request(owned_instance *made, gm_random *random, size_t letters) {
    uint8_t request = (uint8_t)random_between(random, 0, letters);
    if (random_one_in(random, 2)) request |= GM_CRANE;
    made->requests[gm_random_below(random, made->instance.request_count)] = request;
}

/* Few letters make requests meet. Many cranes would empty the warehouse, and hide faults. */
static void draw_case(case_draw *draw, owned_instance *made) {
    gm_random *random = &draw->random;
    gm_workload *workload = &draw->workload;
    if (draw->scope != SCOPE_CONTEST && random_one_in(random, 5)) {
        draw_corridor(draw, made);
        return;
    }
    const bool is_small = MAX(workload->rows, workload->cols) <= SMALL_SIDE;
    size_t letters = random_between(random, 2, 5);
    if (random_one_in(random, is_small ? 8 : 2))
        letters = random_between(random, 1, GM_LETTERS - 1);
    const size_t depth = 2 + MIN(workload->rows, workload->cols) / 5;
    const size_t requests = random_between(random, 0, letters * depth);
    const size_t cranes = random_between(random, 0, 1 + letters / 2);
    workload->letters = (unsigned)letters;
    workload->requests =
        CLAMP(requests, draw->limits.min[AXIS_REQUESTS], draw->limits.max[AXIS_REQUESTS]);
    workload->cranes = (unsigned)MIN(cranes, workload->requests);
    instance_generate(made, workload, 0);
    if (workload->requests && random_one_in(random, 4)) add_odd_request(made, random, letters);
}

static const char *const slow_flags[] = {"--requests 100",
                                         "--requests 100 --letters 1",
                                         "--requests 100 --letters 2",
                                         "--requests 100 --letters 4",
                                         "--requests 100 --letters 8 --cranes 0",
                                         "--requests 100 --letters 3 --cranes 0",
                                         NULL};

const problem_checks forklift_checks = {.verify = verify_forklift,
                                        .fixed_cases = fixed_cases,
                                        .extreme_cases = extreme_cases,
                                        .draw_case = draw_case,
                                        .slow_flags = slow_flags,
                                        .picture = picture_warehouse,
                                        .picture_last_request = picture_last_request};
