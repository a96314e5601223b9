#include "measure/bench.h"
#include "measure/peer.h"
#include "measure/witness.h"
#include "system/system.h"
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Three laps against five are the fewest that give a ratio a 95% interval. */
enum { LAPS = 10, FEWEST_LAPS = 5, FEWEST_BASELINE_LAPS = 3 };
enum { PASSES_A_BUDGET = 6, LARGEST_SWEPT_BASELINE = 4096 };

typedef struct session {
    const bench_plan *plan;
    const subject *about;
    results *all;
    witnesses heard;

    gm_error *error;
} session;

/* Leaves the row without a result. */
static void set_note(session *run, bench_row *row, const char *prefix, const char *text) {
    char note[512];
    snprintf(note, sizeof note, "%s%s", prefix, text);
    row->note = results_keep(run->all, note);
    row->samples = 0;
}

static void condemn(session *run, bench_row *row, const char *cause) {
    set_note(run, row, ROW_FAILED, cause);

    complain(EXIT_CHECK_FAILED, "%s: %s on %" PRIu64 " thread%s failed its check: %s",
             row->workload, *row->chosen ? row->chosen : row->kernel, row->threads,
             plural(row->threads), cause);
}

static void add_sample(bench_row *row, lap timed) {
    row->ns_per_cell[row->samples] = timed.ns / (double)row->cells;
    row->cpu_ns_per_cell[row->samples++] = timed.cpu_ns / (double)row->cells;
    row->passes = timed.passes;
}

/* ---- One row ---- */

/* A first pass warms up and shows how many laps there is time for. */
static gm_status time_kernel(session *run, peer *timer, bench_row *row, block_answer *answer) {
    const bench_plan *plan = run->plan;
    const bool baseline = row->role == ROLE_BASELINE;
    const size_t fewest = baseline ? FEWEST_BASELINE_LAPS : FEWEST_LAPS;
    block_task task = {row->kernel, row->threads, row->block};
    gm_status status = baseline ? peer_fit(timer, &task, plan->budget / PASSES_A_BUDGET,
                                           plan->budget, answer, run->error)
                                : peer_solve(timer, &task, 0, answer, run->error);
    if (status != GM_OK) return status;
    row->chosen = answer->kernels;
    row->instances = task.instances;
    row->cells = answer->cells;

    size_t laps = gm_max((size_t)fmin(plan->seconds * 1e9 / answer->ns, LAPS), fewest);
    block_timing timing;
    status = peer_time(timer, "time", &task, (block_pace){plan->seconds / LAPS, laps}, &timing,
                       run->error);
    if (status != GM_OK) return status;
    for (size_t i = 0; i < laps; i++) add_sample(row, timing.laps[i]);
    row->peak_bytes = timing.peak_bytes;
    if (!timing.steady || timing.digest != answer->digest)
        condemn(run, row, "its answers change from pass to pass");
    return GM_OK;
}

static gm_status time_reading(session *run, peer *timer, bench_row *row) {
    block_task task = {"", 1, row->block};
    block_timing timing;
    gm_status status =
        peer_time(timer, "read", &task, (block_pace){run->plan->seconds / LAPS / 4, LAPS}, &timing,
                  run->error);
    row->instances = row->block;
    row->cells = run->about->cells;
    for (size_t i = 0; status == GM_OK && i < LAPS; i++) add_sample(row, timing.laps[i]);
    return status;
}

/* What stops only this row becomes its note. */
static gm_status time_in_peer(session *run, bench_row *row, block_answer *answer) {
    peer timer;
    gm_status status = peer_open(&timer, run->plan->program, &run->all->texts, run->error);
    if (status == GM_OK) status = peer_load(&timer, &run->about->source, run->error);
    if (status == GM_OK)
        status = row->role == ROLE_READ ? time_reading(run, &timer, row)
                                        : time_kernel(run, &timer, row, answer);
    peer_close(&timer);
    if (timer.late)
        set_note(run, row, "too slow for --budget", "");
    else if (timer.crashed)
        condemn(run, row, run->error->cause);
    else if (status == GM_BAD_KERNEL)
        set_note(run, row, "", run->error->cause);
    else
        return status;
    return GM_OK;
}

static gm_status check(session *run, bench_row *row, const block_answer *answer) {
    testimony heard;
    gm_status status =
        witnesses_ask(&run->heard, row->chosen, row->instances, answer->digest, &heard, run->error);
    if (status != GM_OK) return status;
    row->digest = answer->digest;
    row->share_left = answer->share_left;
    gm_error why;
    if (!testimony_confirms(heard, answer, &why)) {
        condemn(run, row, why.cause);
        return GM_OK;
    }
    row->checked_by = heard.kernel->name;
    if (row->role == ROLE_BASELINE) {
        heard.kernel = gm_kernel_find(run->about->problem, row->kernel);
        witnesses_record(&run->heard, heard);
    }
    return GM_OK;
}

static gm_status add_row(session *run, row_role role, const char *kernel, unsigned threads) {
    const subject *about = run->about;
    bench_row row = {about->group,
                     results_keep(run->all, about->name),
                     about->problem->name,
                     about->seed,
                     about->rows,
                     about->cols,
                     about->count,
                     role,
                     results_keep(run->all, kernel),
                     .chosen = "",
                     .threads = threads,
                     .checked_by = "",
                     .note = ""};
    progress_show("%s: %s on %u thread%s", about->name, kernel, threads, plural(threads));
    block_answer answer = {0};
    gm_status status;
    if (role == ROLE_SOLUTION) {
        status = bench_solution(run->plan, about, run->all, &row, run->error);
        answer.digest = row.digest;
        if (*row.note) condemn(run, &row, row.note);
    } else {
        status = time_in_peer(run, &row, &answer);
    }
    if (status == GM_OK && row.samples && role != ROLE_READ) status = check(run, &row, &answer);
    if (status == GM_OK) results_add_row(run->all, &row);
    return run->all->failed ? gm_fail_memory(run->error) : status;
}

/* ---- A workload's rows ---- */

static gm_status add_rows(session *run, row_role role, const char *kernel, thread_counts threads) {
    gm_status status = GM_OK;
    for (size_t i = 0; i < threads.count && status == GM_OK; i++) {
        status = add_row(run, role, kernel, threads.list[i]);
        if (status == GM_OK && !*run->all->rows[run->all->count - 1].chosen) break; /* never ran */
    }
    return status;
}

static gm_status add_baselines(session *run, thread_counts threads) {
    const subject *about = run->about;
    /* In the sweeps they would only spend time, and memory that a small machine lacks. */
    if (about->group == GROUP_THREAD_SWEEP ||
        (about->group == GROUP_SIZE_SWEEP && about->rows > LARGEST_SWEPT_BASELINE))
        return GM_OK;
    gm_status status = GM_OK;
    for (const gm_kernel *kernel = about->problem->kernels; kernel->name && !status; kernel++) {
        const bool named = names_include(run->plan->kernels, kernel->name);
        if (kernel->baseline)
            status = add_rows(run, ROLE_BASELINE, kernel->name,
                              named ? threads : (thread_counts){{1}, 1});
    }
    return status;
}

static gm_status add_engines(session *run, thread_counts threads) {
    const char *wanted = run->plan->kernels;
    const bool every = names_include(wanted, "all");
    gm_status status = GM_OK;
    if (every || names_include(wanted, "auto"))
        status = add_rows(run, ROLE_ENGINE, "auto", threads);
    for (const gm_kernel *kernel = run->about->problem->kernels; kernel->name && !status; kernel++)
        if (!kernel->baseline && gm_kernel_runs_here(kernel) &&
            (every || names_include(wanted, kernel->name)))
            status = add_rows(run, ROLE_ENGINE, kernel->name, threads);
    return status;
}

gm_status bench_subject(const bench_plan *plan, const subject *about, results *all,
                        gm_error *error) {
    session run = {plan, about, all, {.about = about}, error};
    const thread_counts threads = about->group == GROUP_SIZE_SWEEP     ? (thread_counts){{1}, 1}
                                  : about->group == GROUP_THREAD_SWEEP ? plan->sweep_threads
                                                                       : plan->threads;
    gm_status status = plan->budget > 0 ? add_baselines(&run, threads) : GM_OK;
    if (status == GM_OK && plan->user && solution_problem(plan->user) == about->problem)
        status = add_row(&run, ROLE_SOLUTION, basename(plan->user_name), 1);
    if (status == GM_OK) status = add_engines(&run, threads);
    if (status == GM_OK && about->group != GROUP_THREAD_SWEEP)
        status = add_row(&run, ROLE_READ, "read", 1);
    return status;
}

gm_status bench_kernel(const bench_plan *plan, const subject *about, results *all,
                       gm_error *error) {
    session run = {plan, about, all, {.about = about}, error};
    return add_rows(&run, ROLE_ENGINE, plan->kernels, plan->threads);
}
