#include "forklift/plan.h"
#include <string.h>

enum { WINDOW_CELLS = 1 << 18, BAND_CELLS = 1 << 21, SCALAR_RUN = 64 };

static uint32_t letter_bit(uint8_t request) {
    return 1U << (request & GM_LETTER_MASK);
}

/* A long list soon holds nothing new, and is then skipped a vector at a time. */
uint32_t gm_letters_in(const uint8_t *requests, size_t count) {
    uint64_t set = 0;
    for (size_t r = 0; r < count;) {
        if (count - r > SCALAR_RUN) r = GM_PICK(gm_skip_requests)(requests, r, count, set);
        for (const size_t end = gm_min(r + SCALAR_RUN, count); r < end; r++)
            set |= UINT64_C(1) << requests[r];
    }
    return (uint32_t)(set | set >> GM_CRANE);
}

gm_plan gm_plan_requests(const gm_instance *instance) {
    const uint8_t *requests = instance->requests;
    const size_t count = instance->request_count;
    if (gm_is_all_border(instance)) return (gm_plan){gm_letters_in(requests, count), 0};
    gm_plan plan = {GM_PICK(gm_cranes_in)(requests, count), count};
    while (plan.requests && plan.doomed & letter_bit(requests[plan.requests - 1])) plan.requests--;
    return plan;
}

/* A count of the doomed cells in a window, in equal bands of its rows. */
typedef struct census {
    const gm_instance *instance;
    uint32_t doomed;
    gm_span rows, cols;
    size_t bands;
    _Atomic uint64_t found;
    atomic_bool failed;
    gm_error *error; /* the first band to fail writes it */
} census;

static void count_band(void *context, size_t band) {
    census *c = context;
    const size_t cols = c->cols.count, step = gm_ceil_div(WINDOW_CELLS, cols);
    const size_t end = c->rows.count * (band + 1) / c->bands;
    gm_buffer space = {0};
    uint64_t found = 0;
    for (size_t done = c->rows.count * band / c->bands; done < end && !c->failed; done += step) {
        const gm_span some = {c->rows.first + done, gm_min(step, end - done)};
        gm_rows window;
        gm_error error;
        if (gm_instance_window(c->instance, some, c->cols, &space, &window, &error)) {
            if (!atomic_exchange(&c->failed, true)) *c->error = error;
            break;
        }
        const size_t abutting = window.stride == cols ? some.count : 1;
        for (size_t y = 0; y < some.count; y += abutting)
            found += GM_PICK(gm_count_letters)(window.cells + y * window.stride, abutting * cols,
                                               c->doomed);
    }
    c->found += found;
    gm_buffer_free(&space);
}

gm_status gm_plan_count_spared(gm_worker *worker, const gm_instance *instance, gm_plan plan,
                               gm_span rows, gm_span cols, uint64_t *spared) {
    *spared = rows.count * cols.count;
    if (!plan.doomed) return GM_OK;
    const size_t bands = gm_min(gm_ceil_div(*spared, BAND_CELLS), gm_team_size(worker->team));
    census c = {instance, plan.doomed, rows, cols, bands, .error = &worker->error};
    gm_team_run(worker->team, bands, count_band, &c);
    *spared -= c.found;
    return c.failed ? worker->error.status : GM_OK;
}

gm_status gm_plan_answer(gm_worker *worker, const gm_instance *instance, gm_plan plan,
                         size_t lifted, gm_buffer *out) {
    uint64_t spared;
    const gm_status status =
        gm_plan_count_spared(worker, instance, plan, (gm_span){0, instance->rows},
                             (gm_span){0, instance->cols}, &spared);
    return status ? status : gm_forklift_answer(out, spared - lifted);
}
