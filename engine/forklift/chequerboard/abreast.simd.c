/* Making teams from a batch of small grids, so that those in a team take about equally long. */
#include "forklift/chequerboard/team.h"

enum { MOST_AT_ONCE = 256, KEYS = 64 };
enum { FETCHED_AHEAD = 8 }; /* lists of requests */

/* In bytes a grid had best be low, unless it is one byte wide either way. In lanes it must be
 * narrow, and had best be low too. */
static member member_for(const gm_instance *instance, size_t group) {
    const size_t rows = instance->rows, cols = instance->cols;
    bool is_turned = rows > gm_max(cols, BYTE_COLUMNS);
    if (group == GM_IN_LANES) is_turned = cols > LANE_COLUMNS;
    return (member){.instance = instance,
                    .is_turned = is_turned,
                    .rows = (uint8_t)(is_turned ? cols : rows),
                    .cols = (uint8_t)(is_turned ? rows : cols)};
}

/* Sorts by keys up to KEYS, the greatest first, and keeps the order of equal ones. */
static void sort_by(const uint8_t *keys, member *const *members, size_t count, member **sorted) {
    uint16_t ends[KEYS + 1] = {0};
    for (size_t i = 0; i < count; i++) ends[keys[i]]++;
    for (size_t key = KEYS; key--;) ends[key] += ends[key + 1];
    for (size_t i = count; i--;) sorted[--ends[keys[i]]] = members[i];
}

/* By height, in the steps that a layout knows, and then by requests. */
static void sort_members(member **members, size_t count, size_t group) {
    const size_t step_bits = group == GM_IN_BYTES ? 1 : 3;
    uint8_t keys[MOST_AT_ONCE] = {0};
    member *by_requests[MOST_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint8_t)(members[i]->instance->request_count * KEYS / GM_ABREAST_REQUESTS);
    sort_by(keys, members, count, by_requests);
    for (size_t i = 0; i < count; i++) keys[i] = (uint8_t)((by_requests[i]->rows - 1) >> step_bits);
    sort_by(keys, by_requests, count, members);
}

/* Gives members their bytes, each in the first word that has room. Returns how many fit. */
static size_t place_in_bytes(member *const *members, size_t count) {
    uint8_t used[QWORDS] = {0};
    for (size_t i = 0; i < count; i++) {
        const size_t needed = bytes_of(members[i]);
        size_t word = 0;
        while (word < QWORDS && used[word] + needed > 8) word++;
        if (word == QWORDS) return i;
        members[i]->first_byte = (uint8_t)(8 * word + used[word]);
        used[word] += needed;
    }
    return count;
}

static team first_team(member *const *members, size_t count, size_t group) {
    team t = {.members = members};
    t.count = group == GM_IN_BYTES ? place_in_bytes(members, count) : gm_min(count, LANES);
    t.waiting = count - t.count;
    for (size_t i = 0; i < t.count; i++) {
        t.rows = gm_max(t.rows, members[i]->rows);
        t.requests = gm_max(t.requests, members[i]->instance->request_count);
    }
    return t;
}

/* About the cycles that a request takes: so many, and so many more for each row of squares. */
typedef struct cost {
    size_t fixed, row;
} cost;

/* Without holes, and with them. */
static const cost costs[][2] = {[GM_ALONE] = {{10, 3}, {40, 8}},
                                [GM_IN_BYTES] = {{20, 9}, {40, 16}},
                                [GM_IN_LANES] = {{10, 6}, {30, 16}}};

static bool beats_members_alone(const team *t, size_t group) {
    size_t alone = 0;
    bool has_holes = false;
    for (size_t i = 0; i < t->count; i++) {
        const member *m = t->members[i];
        const cost each = costs[GM_ALONE][m->has_holes];
        const size_t high = gm_ceil_div(m->instance->rows, DWORDS);
        alone += m->instance->request_count * (each.fixed + each.row * high);
        has_holes |= m->has_holes;
    }
    const cost each = costs[group][has_holes];
    const size_t high = group == GM_IN_BYTES ? t->rows : gm_ceil_div(t->rows, LANE_BANDS);
    return t->requests * (each.fixed + each.row * high) < alone;
}

static uint16_t left_alone(gm_worker *worker, const gm_instance *instance, gm_plan plan) {
    if (plan.requests)
        return (uint16_t)GM_VARIANT(gm_forklift_in_registers)(worker, instance, plan);
    uint64_t left; /* counting cannot fail for a grid in memory */
    gm_plan_count_spared(worker, instance, plan, (gm_span){0, instance->rows},
                         (gm_span){0, instance->cols}, &left);
    return (uint16_t)left;
}

static bool solve_team(gm_worker *worker, const team *t, size_t group) {
    if (!beats_members_alone(t, group)) {
        for (size_t i = 0; i < t->count; i++) {
            member *m = t->members[i];
            m->left = left_alone(worker, m->instance, gm_plan_requests(m->instance));
        }
        return true;
    }
    if (group == GM_IN_BYTES) return gm_solve_in_bytes(worker, t);
    gm_solve_in_lanes(worker, t);
    return true;
}

/* With no floods, a grid that fills its words is as fast alone, and need not be sorted. Solves the
 * first instances while they are such, and returns how many. */
static size_t solve_wide_and_dry(gm_worker *worker, const gm_instance *instances, size_t count,
                                 gm_buffer *out, size_t *ends) {
    for (size_t i = 0; i < count; i++) {
        const gm_instance *instance = &instances[i];
        if (instance->cols <= LANE_COLUMNS || instance->rows <= DWORDS / 2) return i;
        const gm_plan plan = gm_plan_requests(instance);
        if (plan.doomed || gm_forklift_answer(out, left_alone(worker, instance, plan))) return i;
        ends[i] = out->size;
    }
    return count;
}

size_t GM_VARIANT(gm_forklift_abreast)(gm_worker *worker, const gm_instance *instances,
                                       size_t count, gm_buffer *out, size_t *ends) {
    const size_t group = gm_forklift_group(instances);
    const size_t solved = solve_wide_and_dry(worker, instances, count, out, ends);
    if (solved) return solved;
    count = gm_min(count, MOST_AT_ONCE);
    member all[MOST_AT_ONCE], *order[MOST_AT_ONCE];
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        const uintptr_t later = (uintptr_t)instances[gm_min(i + FETCHED_AHEAD, count - 1)].requests;
        EACH (line, 2) __builtin_prefetch((const void *)(later + 64 * line));
        const gm_plan plan = gm_plan_requests(&instances[i]);
        all[i] = member_for(&instances[i], group);
        all[i].has_holes = plan.doomed;
        if (plan.requests)
            order[waiting++] = &all[i];
        else
            all[i].left = left_alone(worker, &instances[i], plan);
    }
    if (waiting) sort_members(order, waiting, group);
    for (size_t done = 0; done < waiting;) {
        const team t = first_team(order + done, waiting - done, group);
        if (!solve_team(worker, &t, group)) return 0;
        done += t.count;
    }
    for (size_t i = 0; i < count; i++) {
        if (gm_forklift_answer(out, all[i].left)) return i;
        ends[i] = out->size;
    }
    return count;
}
