/* From a workload and an index to an instance. */
#include "family.h"

/* An instance's random streams. They are apart, so the grid does not depend on the requests. */
enum { REQUESTS, CELLS, SHAPE, CRANES, SIZE };

static gm_random stream(const gm_workload *workload, uint64_t index, unsigned purpose) {
    return gm_random_fork(gm_random_fork(gm_random_seed(workload->seed), index), purpose);
}

static size_t draw_side(gm_random *random, size_t least, size_t most) {
    if (!least) least = most;
    return least + gm_random_below(random, most - least + 1);
}

gm_size gm_workload_size(const gm_workload *workload, uint64_t index) {
    if (!gm_workload_is_mixed(workload))
        return gm_size_for_grid(workload, workload->rows, workload->cols);
    gm_random random = stream(workload, index, SIZE);
    const size_t rows = draw_side(&random, workload->least_rows, workload->rows);
    const size_t cols = draw_side(&random, workload->least_cols, workload->cols);
    return gm_size_for_grid(workload, rows, cols);
}

static void draw(const gm_workload *workload, const gm_instance *instance, gm_span rows,
                 gm_span cols, char *cells) {
    const uint64_t index = instance->index;
    const gm_family *family = workload->family;
    gm_canvas canvas = {.rows = instance->rows,
                        .cols = instance->cols,
                        .cells = stream(workload, index, CELLS),
                        .shape = stream(workload, index, SHAPE),
                        .top = rows.first,
                        .bottom = rows.first + rows.count,
                        .left = cols.first,
                        .right = cols.first + cols.count,
                        .out = cells};
    if (workload->problem->has_requests) {
        canvas.palette = gm_palette_of_letters(gm_drawn_letters(workload), 'A');
        canvas.plain = family->plain_role == GM_PLAIN_UNUSED ? 'A' : 'Z';
    } else {
        canvas.palette = gm_palette_of_mix(workload->mix);
        canvas.plain = 'S';
    }
    const size_t abutting = cols.count == canvas.cols ? rows.count : 1;
    for (size_t y = 0; !family->covers_ground && y < rows.count; y += abutting)
        gm_palette_fill(canvas.palette, canvas.cells, (rows.first + y) * canvas.cols + cols.first,
                        abutting * cols.count, cells + y * cols.count);
    if (family->draw) family->draw(&canvas);
}

static void draw_requests(const gm_workload *workload, const gm_instance *instance,
                          uint8_t *requests) {
    const uint64_t index = instance->index;
    const gm_size size = gm_size_for_grid(workload, instance->rows, instance->cols);
    unsigned letters = gm_drawn_letters(workload);
    gm_palette_fill(gm_palette_of_letters(letters, 0), stream(workload, index, REQUESTS), 0,
                    size.requests, (char *)requests);

    gm_random random = stream(workload, index, CRANES);
    uint8_t uncraned[GM_LETTERS];
    for (unsigned letter = 0; letter < GM_LETTERS; letter++) uncraned[letter] = (uint8_t)letter;
    for (size_t crane = 0, cranes = size.cranes; crane < cranes; crane++) {
        uint8_t letter = 'Z' - 'A';
        if (crane > 0 || workload->family->plain_role != GM_PLAIN_HOLLOW) {
            size_t pick = gm_random_below(&random, letters);
            letter = uncraned[pick];
            uncraned[pick] = uncraned[--letters];
        }
        /* Each crane has an equal stretch of the requests, and stands at its start or middle. */
        size_t halves = 2 * crane + !workload->family->crane_first;
        requests[halves * size.requests / (2 * cranes)] = GM_CRANE | letter;
    }
}

static gm_status pull_window(const gm_instance *instance, gm_span rows, gm_span cols,
                             gm_buffer *space, gm_rows *window, gm_error *error) {
    gm_buffer_clear(space);
    if (!gm_buffer_reserve(space, rows.count * cols.count)) return gm_fail_memory(error);
    draw(instance->source.context, instance, rows, cols, space->data);
    *window = (gm_rows){space->data, cols.count};
    return GM_OK;
}

static gm_status pull_rows(const gm_instance *instance, size_t first, size_t count,
                           gm_buffer *space, gm_rows *rows, gm_error *error) {
    return pull_window(instance, (gm_span){first, count}, (gm_span){0, instance->cols}, space, rows,
                       error);
}

/* Gives a zeroed instance its size. */
static void outline(const gm_workload *workload, uint64_t index, gm_instance *instance) {
    const gm_size size = gm_workload_size(workload, index);
    instance->problem = workload->problem;
    instance->index = index;
    instance->rows = size.rows;
    instance->cols = size.cols;
    instance->request_count = size.requests;
}

static gm_status add_requests(const gm_workload *workload, gm_arena *arena, gm_instance *instance) {
    if (!instance->request_count) return GM_OK;
    uint8_t *requests = gm_arena_take(arena, instance->request_count);
    if (!requests) return GM_NO_MEMORY;
    draw_requests(workload, instance, requests);
    instance->requests = requests;
    return GM_OK;
}

static gm_status fill_in(const gm_workload *workload, gm_arena *arena, gm_instance *instance) {
    const size_t rows = instance->rows, cols = instance->cols;
    char *cells = gm_arena_take(arena, rows * cols);
    if (!cells) return GM_NO_MEMORY;
    draw(workload, instance, (gm_span){0, rows}, (gm_span){0, cols}, cells);
    instance->grid = (gm_rows){cells, cols};
    return add_requests(workload, arena, instance);
}

gm_status gm_generate(const gm_workload *workload, uint64_t index, gm_arena *arena,
                      gm_instance *instance) {
    *instance = (gm_instance){0};
    outline(workload, index, instance);
    return fill_in(workload, arena, instance);
}

gm_status gm_generate_streamed(const gm_workload *workload, uint64_t index, gm_arena *arena,
                               gm_instance *instance) {
    *instance = (gm_instance){0};
    outline(workload, index, instance);
    instance->source =
        (gm_row_source){.pull = pull_rows, .context = (void *)workload, .window = pull_window};
    return add_requests(workload, arena, instance);
}

/* ---- The feed ---- */

static void fail_if(gm_status status, gm_arena *arena, gm_instance *instance) {
    if (status == GM_OK) return;
    gm_error error;
    gm_fail_memory(&error);
    instance->error = gm_error_keep(arena, &error);
}

static bool is_streamed(const gm_problem *problem, size_t rows, size_t cols) {
    return gm_worth_streaming(problem, rows, cols) || gm_worth_windows(problem, rows, cols);
}

static bool feed_next(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    gm_workload_feed *self = (gm_workload_feed *)feed;
    const gm_workload *workload = self->workload;
    if (self->made == workload->count) return false;
    uint64_t index = workload->first + self->made++;
    outline(workload, index, instance);
    if (is_streamed(workload->problem, instance->rows, instance->cols))
        fail_if(gm_generate_streamed(workload, index, arena, instance), arena, instance);
    return true;
}

static void feed_complete(const gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    const gm_workload *workload = ((const gm_workload_feed *)feed)->workload;
    fail_if(fill_in(workload, arena, instance), arena, instance);
}

/* A range is a run of instances, counted from the first. */
static bool claim_range(gm_feed *feed, size_t size, gm_range *range) {
    gm_workload_feed *self = (gm_workload_feed *)feed;
    const gm_workload *workload = self->workload;
    if (is_streamed(workload->problem, workload->rows, workload->cols)) return false;
    const gm_size least = gm_smallest_size(workload);
    const size_t mean_cells = (least.rows + workload->rows) * (least.cols + workload->cols) / 4;
    if (!size) size = gm_ceil_div(GM_JOB_WORK, mean_cells + workload->requests);
    range->start = self->made;
    self->made += gm_min(gm_min(size, GM_JOB_INSTANCES), workload->count - self->made);
    range->end = self->made;
    return range->end > range->start;
}

static void read_range(const gm_feed *feed, gm_range *range, gm_arena *arena,
                       gm_instance *instances) {
    (void)arena;
    const gm_workload *workload = ((const gm_workload_feed *)feed)->workload;
    range->count = range->end - range->start;
    for (size_t i = 0; i < range->count; i++) {
        instances[i] = (gm_instance){0};
        outline(workload, workload->first + range->start + i, &instances[i]);
    }
}

gm_workload_feed gm_feed_workload(const gm_workload *workload) {
    static const gm_ranges ranges = {.claim = claim_range, .read = read_range};
    return (gm_workload_feed){
        .feed = {.next = feed_next, .complete = feed_complete, .ranges = &ranges},
        .workload = workload};
}
