/*
 * A batch is cut into one run of instances a rank. But with two or more ranks to each of a few
 * large grids, each grid gets a team: the members reduce a band each, and stitch the bands pairwise
 * up a binary tree whose root, the team's first rank, ends with the answer.
 */
#include "mpi/share.h"
#include "family.h"
#include "mpi/ranks.h"

/* Part `part` of `parts` nearly equal parts of 0 to total - 1. */
static gm_span part_of(uint64_t total, uint64_t part, uint64_t parts) {
    const uint64_t each = total / parts;
    const uint64_t longer_parts = total % parts;
    return (gm_span){.first = part * each + gm_min(part, longer_parts),
                     .count = part < longer_parts ? each + 1 : each};
}

/* The ranks that work on one grid: 1 unless even the smallest is worth splitting, and the kernel
 * can. */
static int team_size(const gm_workload *workload, const char *kernel_name) {
    const gm_size least = gm_smallest_size(workload);
    if (!gm_worth_streaming(workload->problem, least.rows, least.cols)) return 1;
    const gm_kernel *named = gm_kernel_find(workload->problem, kernel_name);
    if (named && !named->reduce) return 1;
    return (int)gm_max(1, gm_min(rank_count() / workload->count, least.rows));
}

/* Leaves the whole grid's band with member 0. */
static void stitch_team(const gm_banding *banding, int member, int team, gm_worker *worker,
                        gm_buffer *band) {
    gm_buffer lower = {0};
    int step = 1;
    for (; step < team && !(member & step); step *= 2) {
        if (member + step >= team) continue;
        rank_receive(rank_own() + step, &lower);
        if (banding->stitch(worker, band, &lower)) rank_fail_memory();
        gm_arena_reset(&worker->scratch);
    }
    if (member) rank_send(rank_own() - step, band->data, band->size);
    gm_buffer_free(&lower);
}

static gm_status solve_as_team(const gm_workload *workload, int team, gm_runner *runner,
                               const gm_run *run) {
    const uint64_t position = rank_own() / team;
    const int member = rank_own() % team;
    if (position >= workload->count) return GM_OK; /* the ranks did not divide evenly */

    gm_arena arena = {0};
    gm_worker worker = {0};
    gm_buffer band = {0}, words = {0};
    gm_instance grid;
    gm_error error;
    if (gm_generate_streamed(workload, workload->first + position, &arena, &grid))
        rank_fail_memory();
    if (gm_runner_reduce(runner, &grid, part_of(grid.rows, member, team), run, &band, &error))
        rank_fail(&error);
    stitch_team(grid.problem->banding, member, team, &worker, &band);

    gm_status status = GM_OK;
    if (member == 0) {
        if (grid.problem->banding->close(&worker, &band, &words)) rank_fail_memory();
        gm_result result = {.problem = grid.problem,
                            .index = grid.index,
                            .rows = grid.rows,
                            .cols = grid.cols,
                            .answer = gm_answer_in(&words, 0, words.size)};
        result.digest = gm_digest_answer(result.answer);
        status = run->sink(run->context, &result, 1);
    }
    gm_buffer_free(&words);
    gm_buffer_free(&band);
    gm_worker_free(&worker);
    gm_arena_free(&arena);
    return status;
}

gm_status share_solve(const gm_workload *workload, gm_runner *runner, const gm_run *run) {
    const int team = team_size(workload, run->kernel);
    if (team > 1) return solve_as_team(workload, team, runner, run);

    const gm_span span = part_of(workload->count, rank_own(), rank_count());
    gm_workload part = *workload;
    part.first += span.first;
    part.count = span.count;
    gm_workload_feed generator = gm_feed_workload(&part);
    return gm_runner_run(runner, &generator.feed, run, &(gm_totals){0});
}
