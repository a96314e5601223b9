/*
 * The strips kernel from above; strips.h has the idea. The strips serve a round of requests apart,
 * as tasks that idle threads take up, and then meet to see what is left of the core.
 */
#include "forklift/strips/strips.h"

enum {
    ROUND = 512,         /* the most forklifts between two meetings, */
    SHARED_ROUND = 1536, /* or with threads to wake, */
    SHORT_ROUND = 64,    /* and the number for each row that the core lost in the last round */
    SHARED_SIDES = 4096  /* with fewer rows and columns, a grid is not worth waking a thread for */
};

static code code_for(uint32_t letters) {
    code made = {.paired = __builtin_popcount(letters) > 8};
    for (int low = 0, high = made.paired; letters; letters &= letters - 1) {
        made.of[lowest_bit(letters) + 1] = (uint8_t)(1 << high | made.paired << low);
        made.planes = high + 1;
        if (!made.paired || ++low == high) low = 0, high++;
    }
    return made;
}

/* Updates the core, and returns whether any of it is left. */
static bool meet(warehouse *w) {
    for (int side = 0; side < SIDES; side++) {
        const strip *s = &w->strips[side * w->strip_count / SIDES];
        w->cleared[side] = SIZE_MAX;
        for (size_t n = s->begin; n < s->end; n++)
            w->cleared[side] = gm_min(w->cleared[side], (size_t)s->chunks[n].lo);
    }
    return core_of(w, TOP).count && core_of(w, LEFT).count;
}

/* Returns a sum that grows whenever the outside does. */
static uint64_t serve_round(warehouse *w, requests round) {
    w->round = round;
    gm_team_run(w->team, (size_t)w->strip_count, gm_strip_serve, w);
    uint64_t progress = 0;
    for (int i = 0; i < w->strip_count; i++) progress += w->strips[i].progress;
    return progress;
}

/* The last place in the requests from which every letter that is not doomed still comes. */
static size_t find_last_full_set(const warehouse *w) {
    size_t r = w->plan.requests;
    for (uint32_t missing = w->letters & ~w->plan.doomed; missing;)
        missing &= ~(1U << (w->instance->requests[--r] & GM_LETTER_MASK));
    return r;
}

/* GM_STOPPED if the front is too thick, or a chunk's failure. */
static gm_status check_chunks(const warehouse *w, gm_worker *worker) {
    bool too_thick = false;
    for (const strip *s = w->strips; s < w->strips + w->strip_count; s++)
        for (const chunk *c = s->chunks; c < s->chunks + s->count; c++) {
            if (c->error.status) return (worker->error = c->error).status;
            too_thick |= c->too_thick;
        }
    return too_thick ? GM_STOPPED : GM_OK;
}

static gm_status count_left(warehouse *w, gm_worker *worker, uint64_t *left) {
    gm_team_run(w->team, (size_t)w->strip_count, gm_strip_count, w);
    gm_status status = check_chunks(w, worker);
    if (!status)
        status = gm_plan_count_spared(worker, w->instance, w->plan, core_of(w, LEFT),
                                      core_of(w, TOP), left);
    for (int i = 0; i < w->strip_count; i++) *left -= w->strips[i].taken;
    return status;
}

/* The requests that are yet to be served. */
typedef struct queue {
    size_t next, last_full_set;
    uint32_t craned, futile; /* as for gm_pointless() */
} queue;

/* Moves at most `most` requests to `round`, and returns how many. */
static size_t take_round(warehouse *w, queue *q, size_t most, uint8_t *round) {
    const uint8_t *all = w->instance->requests;
    const size_t budget = w->part_size ? gm_min(12 * w->part_size, ROUND)
                          : w->team    ? SHARED_ROUND
                                       : ROUND;
    w->all_come_again = q->next < q->last_full_set;
    const size_t end = w->all_come_again ? q->last_full_set : w->plan.requests;
    q->next = GM_VARIANT(gm_skip_requests)(all, q->next, end, gm_pointless(q->craned, q->futile));
    size_t count = 0;
    for (size_t cost = 0; q->next < end && cost < budget && count < most;) {
        const uint8_t request = all[q->next++];
        const uint32_t letter = 1U << (request & GM_LETTER_MASK);
        if (q->craned & letter) continue;
        round[count++] = request;
        q->craned |= request & GM_CRANE ? letter : 0;
        cost += q->craned ? FLOOD_COST : 1;
    }
    return count;
}

static gm_status solve(warehouse *w, gm_worker *worker, uint64_t *left) {
    queue q = {.last_full_set = find_last_full_set(w)};
    uint64_t progress = 0;
    for (size_t rows_gained = 0; q.next < w->plan.requests;) {
        /* Rounds are short while the core stands still, so that futile letters show soon. */
        uint8_t round[SHARED_ROUND];
        const size_t count = take_round(w, &q, SHORT_ROUND * gm_max(rows_gained, 1), round);
        if (!count) continue;
        const uint64_t before = progress;
        progress = serve_round(w, (requests){round, count});
        q.futile = progress == before ? q.futile | gm_letters_in(round, count) : 0;
        const size_t cleared = w->cleared[TOP];
        gm_status status = check_chunks(w, worker);
        if (status || !meet(w)) return status;
        rows_gained = w->cleared[TOP] - cleared;
        if (!gm_strips_shrink(w, w->plan.requests - q.next)) continue;
        progress = UINT64_MAX; /* new chunks count it differently */
        status = check_chunks(w, worker);
        if (status) return status;
    }
    gm_enter(worker, GM_PHASE_FINISH);
    return count_left(w, worker, left);
}

gm_status GM_VARIANT(gm_forklift_strips)(gm_worker *worker, const gm_instance *instance,
                                         gm_buffer *out) {
    warehouse w = {
        .instance = instance, .scratch = &worker->scratch, .plan = gm_plan_requests(instance)};
    if (!w.plan.requests) return gm_plan_answer(worker, instance, w.plan, 0, out);
    w.letters = gm_letters_in(instance->requests, w.plan.requests) | w.plan.doomed;
    w.code = code_for(w.letters);
    w.part_size = worker->part_size;
    if (w.part_size || instance->rows + instance->cols >= SHARED_SIDES) w.team = worker->team;
    gm_enter(worker, GM_PHASE_PACK);
    if (!gm_strips_lay_out(&w)) return GM_NO_MEMORY;

    gm_enter(worker, GM_PHASE_SOLVE);
    uint64_t left = 0;
    const gm_status status = solve(&w, worker, &left);
    for (int i = 0; i < w.strip_count; i++) gm_strip_free(&w.strips[i]);
    if (status == GM_STOPPED) return gm_forklift_take_over(worker, instance, out);
    return status ? status : gm_forklift_answer(out, left);
}
