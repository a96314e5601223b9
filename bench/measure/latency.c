#include "measure/latency.h"
#include <math.h>

/* An instance counts with its best time, so that an interruption does not make it the slowest. */
enum { PASSES = 5 };

static const char *name_instance(const input *in, size_t position, results *all) {
    gm_buffer name = {0};
    gm_workload workload;
    if (*in->source.workload &&
        !gm_workload_parse(&workload, in->source.workload, &(gm_error){0})) {
        workload.first += position;
        workload.count = 1;
        workload.count_given = false;
        gm_buffer_printf(&name, "gridmill gen ");
        gm_workload_describe(&workload, &name);
    } else {
        gm_buffer_printf(&name, "%s instance %zu of the file, from 0", in->problem->name, position);
    }
    all->out_of_memory |= name.failed;
    const char *kept = name.failed ? "" : results_keep(all, name.data);
    gm_buffer_free(&name);
    return kept;
}

static latency summarise(double *ns, size_t count, const input *in, results *all) {
    size_t slowest = 0;
    for (size_t i = 1; i < count; i++)
        if (ns[i] > ns[slowest]) slowest = i;
    stats_sort(ns, count);
    return (latency){(ns[(count - 1) / 2] + ns[count / 2]) / 2,
                     ns[gm_ceil_div(99 * count, 100) - 1], ns[count - 1],
                     name_instance(in, slowest, all)};
}

gm_status latency_measure(session *loaded, solver_task task, const input *in, results *all,
                          bench_row *row, gm_error *error) {
    solver_result got = {0};
    gm_buffer best = {0};
    gm_status status = GM_OK;
    task.mode = TASK_EACH;
    size_t pass = 0;
    for (; pass < PASSES && !(status = solver_run(loaded, task, &got, error)); pass++) {
        if (got.outcome.verdict || got.digest != row->digest ||
            got.each_ns.size != task.instances * sizeof(double))
            break;
        if (!pass && !gm_buffer_append(&best, got.each_ns.data, got.each_ns.size)) break;
        double *least = (double *)best.data;
        for (size_t i = 0; i < task.instances; i++)
            least[i] = fmin(least[i], ((double *)got.each_ns.data)[i]);
    }
    all->out_of_memory |= best.failed;
    if (pass == PASSES)
        row->latency = summarise((double *)best.data, task.instances, in, all);
    else if (status == GM_OK)
        results_warn(all,
                     "%s gives no latency: it cannot time single instances, or its answers changed",
                     row->label);
    solver_result_free(&got);
    gm_buffer_free(&best);
    return status;
}
