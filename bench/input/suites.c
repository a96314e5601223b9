/* Many workloads at once: lists of flag values, and our own suites. */
#include "input/input.h"
#include <stdio.h>
#include <string.h>

enum { MOST_FLAGS = 16, MOST_COMBINATIONS = 4096, SWEEP_FROM = 16, SWEEP_TO = 16384 };

/* ---- Lists ---- */

static size_t list_length(const char *list) {
    size_t length = 1;
    for (; *list; list++) length += *list == ',';
    return length;
}

static void copy_item(char item[64], const char *list, size_t position) {
    for (; position; position--) list += strcspn(list, ",") + 1;
    list += strspn(list, " ");
    snprintf(item, 64, "%.*s", (int)strcspn(list, ","), list);
}

/* Plots go along the size if that varies, and otherwise along the longest list. */
static size_t find_axis(const gm_setting *flags, size_t count) {
    size_t axis = count, longest = 1;
    for (size_t i = 0; i < count; i++) {
        const size_t length = list_length(flags[i].value);
        if (length > 1 && !strcmp(flags[i].flag, "size")) return i;
        if (length > longest) axis = i, longest = length;
    }
    return axis;
}

gm_status inputs_add_workloads(inputs *all, const char *name, const gm_setting *flags, size_t count,
                               gm_error *error) {
    size_t combinations = 1;
    for (size_t i = 0; i < count; i++)
        if (i == MOST_FLAGS || (combinations *= list_length(flags[i].value)) > MOST_COMBINATIONS)
            return gm_fail(error, GM_BAD_INPUT, "the lists make more than %d workloads",
                           MOST_COMBINATIONS);
    const size_t axis = find_axis(flags, count);
    gm_status status = GM_OK;
    gm_buffer series = {0};
    for (size_t number = 0; number < combinations && !status; number++, series.size = 0) {
        char values[MOST_FLAGS][64];
        gm_setting chosen[MOST_FLAGS];
        size_t rest = number; /* its digits pick the values, and the axis changes fastest */
        for (size_t turn = 0; turn < count; turn++) {
            const size_t i = (axis + turn) % count, length = list_length(flags[i].value);
            copy_item(values[i], flags[i].value, rest % length);
            chosen[i] = (gm_setting){flags[i].flag, values[i]};
            rest /= length;
        }
        gm_workload workload;
        if ((status = gm_workload_make(&workload, name, chosen, count, error))) break;
        gm_buffer_printf(&series, "%s", workload.name);
        for (size_t i = 0; i < count; i++)
            if (i != axis) gm_buffer_printf(&series, " --%s %s", flags[i].flag, values[i]);
        input like = {0};
        if (axis < count) like.sweep = (input_sweep){flags[axis].flag, values[axis], series.data};
        status =
            series.failed ? gm_fail_memory(error) : inputs_add_workload(all, workload, like, error);
    }
    gm_buffer_free(&series);
    return status;
}

/* ---- Suites ---- */

typedef struct suite {
    inputs *all;
    uint64_t seed;
    gm_error *error;
    gm_status status;
} suite;

/* `side` is that of a square, or 0 for the workload's own size. */
static void add(suite *self, input_group group, const char *name, size_t side) {
    char size[48];
    snprintf(size, sizeof size, "%zux%zu", side, side);
    gm_workload workload;
    if (self->status || (self->status = gm_workload_make(
                             &workload, name, &(gm_setting){"size", size}, side > 0, self->error)))
        return;
    workload.seed = self->seed;
    workload.count_given = side == SWEEP_TO; /* one instance, which the threads must share */
    self->status = inputs_add_workload(self->all, workload,
                                       (input){.group = group, .from_suite = true}, self->error);
}

gm_status inputs_add_suite(inputs *all, const char *name, uint64_t seed, gm_error *error) {
    static const char *const quick[] = {"light-small",      "light-contest", "light-large",
                                        "forklift-contest", "forklift-few",  "forklift-holes"};
    static const char *const by_size[] = {"light-large", "forklift-peel"};
    suite self = {all, seed, error, GM_OK};
    if (!strcmp(name, "quick")) {
        for (size_t i = 0; i < GM_COUNT(quick); i++) add(&self, GROUP_WORKLOADS, quick[i], 0);
    } else if (!strcmp(name, "full")) {
        for (size_t i = 0; gm_workload_name(i); i++)
            add(&self, GROUP_WORKLOADS, gm_workload_name(i), 0);
    } else if (!strcmp(name, "sizes")) {
        const unsigned threads = all->threads;
        all->threads = 1;
        for (size_t i = 0; i < GM_COUNT(by_size); i++)
            for (size_t side = SWEEP_FROM; side <= SWEEP_TO; side *= 2)
                add(&self, GROUP_SIZE_SWEEP, by_size[i], side);
        all->threads = threads;
    } else {
        add(&self, GROUP_THREAD_SWEEP, "light-contest", 0);
        add(&self, GROUP_THREAD_SWEEP, "light-large", SWEEP_TO);
        add(&self, GROUP_THREAD_SWEEP, "forklift-contest", 0);
        add(&self, GROUP_THREAD_SWEEP, "forklift-large", 0);
        add(&self, GROUP_THREAD_SWEEP, "forklift-peel", SWEEP_TO);
    }
    return self.status;
}
