/*
 * Light's verifier.
 *
 * Idea: a wire is the step from one cell to a neighbour, and a cell joins each wire that enters it
 * to one that leaves. Going through the cells in reading order, the wires form ever longer paths. A
 * path whose two ends are joined to each other is a cycle.
 *
 * Invariant: each end that is still open knows the other end of its path, and the path's length. So
 * only the wires of the grid's edge and of the row in hand are kept.
 */
#include "check/verifier.h"
#include "input/instance.h"
#include "os/machine.h"

enum { NORTH, EAST, SOUTH, WEST, DIRECTIONS };

typedef struct path_end {
    struct path_end *other;
    uint64_t length;
} path_end;

typedef struct wire {
    path_end tail, head;
} wire;

/* The two wires that cross one side of a cell: south or east, and north or west. */
typedef struct side {
    wire forward, back;
} side;

static void lay_wire(wire *step) {
    step->tail = (path_end){.other = &step->head, .length = 1};
    step->head = (path_end){.other = &step->tail, .length = 1};
}

static void lay_side(side *crossing) {
    lay_wire(&crossing->forward);
    lay_wire(&crossing->back);
}

/* `cycles` maps a length to its count. */
static void count_cycle(GHashTable *cycles, uint64_t length) {
    const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(cycles, GSIZE_TO_POINTER(length)));
    g_hash_table_insert(cycles, GSIZE_TO_POINTER(length), GSIZE_TO_POINTER(count + 1));
}

static inline void join(const wire *entering, const wire *leaving, GHashTable *cycles) {
    path_end *first = entering->head.other, *last = leaving->tail.other;
    if (first == &leaving->tail) {
        count_cycle(cycles, first->length);
        return;
    }
    const uint64_t length = entering->head.length + leaving->tail.length;
    *first = (path_end){.other = last, .length = length};
    *last = (path_end){.other = first, .length = length};
}

static inline void join_cell(char cell, side *north, side *east, side *south, side *west,
                             GHashTable *cycles) {
    static const uint8_t right_turns[128] = {['S'] = 0, ['R'] = 1, ['L'] = 3};
    const wire *const entering[DIRECTIONS] = {[NORTH] = &south->back,
                                              [EAST] = &west->forward,
                                              [SOUTH] = &north->forward,
                                              [WEST] = &east->back};
    const wire *const leaving[DIRECTIONS] = {[NORTH] = &north->back,
                                             [EAST] = &east->forward,
                                             [SOUTH] = &south->forward,
                                             [WEST] = &west->back};
    for (unsigned heading = 0; heading < DIRECTIONS; heading++)
        join(entering[heading], leaving[(heading + right_turns[(uint8_t)cell]) % DIRECTIONS],
             cycles);
}

static void join_row(const char *cells, size_t cols, side *above, side *below, GHashTable *cycles) {
    side edge, inner[2];
    side *west = &edge;
    lay_side(&edge);
    for (size_t x = 0; x < cols; x++) {
        side *east = x + 1 < cols ? &inner[x % 2] : &edge;
        if (east != &edge) lay_side(east);
        join_cell(cells[x], &above[x], east, &below[x], west, cycles);
        west = east;
    }
}

static void lay_sides(side *sides, size_t count) {
    for (size_t i = 0; i < count; i++) lay_side(&sides[i]);
}

/* `sides` has room for the top edge and for two rows more, which take turns. */
static bool join_rows(const gm_instance *instance, side *sides, GHashTable *cycles,
                      gm_error *error) {
    const size_t rows = instance->rows, cols = instance->cols;
    g_auto(band_reader) band = {0};
    side *above = sides;
    lay_sides(sides, cols);
    for (size_t y = 0; y < rows; y++) {
        const char *cells = band_reader_row(&band, instance, y, error);
        if (!cells || !check_not_interrupted(error)) return false;
        side *below = y + 1 < rows ? sides + (1 + y % 2) * cols : sides;
        if (below != sides) lay_sides(below, cols);
        join_row(cells, cols, above, below, cycles);
        above = below;
    }
    return true;
}

static int compare_lengths(const void *a, const void *b) {
    return compare_numbers((double)GPOINTER_TO_SIZE(a), (double)GPOINTER_TO_SIZE(b));
}

bool verify_light(const gm_instance *instance, GArray *words, gm_error *error) {
    const size_t side_count = MIN(instance->rows, 3) * instance->cols;
    if (side_count * sizeof(side) > memory_available())
        return fail(error, GM_NO_MEMORY,
                    "out of memory: a grid of %zu columns is too wide to check", instance->cols);
    g_autofree side *sides = g_new(side, side_count);
    g_autoptr(GHashTable) cycles = g_hash_table_new(NULL, NULL);
    if (!join_rows(instance, sides, cycles, error)) return false;

    g_array_append_val(words, instance->problem->tag);
    g_autoptr(GList) lengths = g_list_sort(g_hash_table_get_keys(cycles), compare_lengths);
    for (const GList *length = lengths; length; length = length->next) {
        const uint64_t pair[] = {GPOINTER_TO_SIZE(length->data),
                                 GPOINTER_TO_SIZE(g_hash_table_lookup(cycles, length->data))};
        g_array_append_vals(words, pair, GM_COUNT(pair));
    }
    return true;
}
