/* A user's solution as a row. Its driver times the call alone, so start-up is left out. */
#include "measure/bench.h"
#include "measure/block.h"
#include "system/system.h"
#include <inttypes.h>

enum { LAPS = 10, FEWEST_LAPS = 3 };

typedef struct trial {
    solution *user;
    block batch;
    gm_worker worker;
    gm_buffer words;
    outcome result;
    gm_error *error;
} trial;

/* Calls the solution on one instance, which `auto` has just solved. */
static gm_status call(trial *run, const gm_instance *instance, uint64_t *digest) {
    gm_answer right;
    const gm_kernel *kernel = gm_kernel_for(instance, NULL, run->error);
    if (!kernel) return run->error->status;
    if (gm_solve_one(&run->worker, kernel, instance, &run->words, &right))
        return gm_fail_memory(run->error);
    *digest += gm_digest_term(instance->index, gm_digest_answer(right));
    return solution_run(run->user, instance, right, &run->result, run->error);
}

/* Stops early, and shortens the row to match, once `seconds` have passed, unless that is 0. */
static gm_status time_lap(trial *run, bench_row *row, double seconds) {
    const uint64_t start = gm_now_ns();
    double ns = 0;
    row->digest = row->cells = 0;
    for (size_t i = 0; i < row->instances; i++) {
        const gm_instance *instance = &run->batch.instances[i];
        progress_show("%s: %s, lap %zu, instance %zu", row->workload, row->kernel, row->samples + 1,
                      i + 1);
        gm_status status = call(run, instance, &row->digest);
        if (status != GM_OK || run->result.verdict != VERDICT_RIGHT) return status;
        ns += (double)gm_max(run->result.ns, 1);
        row->cells += instance->rows * instance->cols;
        if (seconds > 0 && (double)(gm_now_ns() - start) > seconds * 1e9) row->instances = i + 1;
    }
    row->ns_per_cell[row->samples] = row->cpu_ns_per_cell[row->samples] = ns / (double)row->cells;
    row->samples++;
    return GM_OK;
}

gm_status bench_solution(const bench_plan *plan, const subject *about, results *all, bench_row *row,
                         gm_error *error) {
    trial run = {.user = plan->user, .error = error};
    gm_status status = block_load(&run.batch, &about->source, error);
    row->chosen = results_keep(all, solution_language(plan->user));
    row->instances = run.batch.count;
    row->passes = 1;
    const uint64_t start = gm_now_ns();
    while (status == GM_OK && run.result.verdict == VERDICT_RIGHT && row->samples < LAPS &&
           (row->samples < FEWEST_LAPS || (double)(gm_now_ns() - start) < plan->seconds * 1e9))
        status = time_lap(&run, row, row->samples ? 0 : 2 * plan->seconds);
    if (status == GM_OK && run.result.verdict != VERDICT_RIGHT) {
        gm_buffer note = {0};
        outcome_describe(&run.result, &note);
        gm_buffer_printf(&note, "; `gridmill stress --solution` seeks a small case");
        if (note.failed)
            status = gm_fail_memory(error);
        else
            row->note = results_keep(all, note.data);
        gm_buffer_free(&note);
    }
    outcome_free(&run.result);
    gm_buffer_free(&run.words);
    gm_worker_free(&run.worker);
    block_free(&run.batch);
    return status;
}
