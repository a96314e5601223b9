/* What a stress run reached, and what it did not. */
#include "output/figures.h"
#include "output/names.h"
#include "search/stress.h"
#include "solver/engine/engine.h"
#include "solver/engine/run_modes.h"
#include <inttypes.h>

static void add_range(table *grid, const char *heading, const coverage *covered, axis along) {
    table_number(
        grid, heading, "%s",
        span_of(figure_of_count(covered->least[along]), figure_of_count(covered->most[along])));
}

static void add_row(table *grid, const gm_problem *problem, const coverage *covered) {
    table_add_row(grid);
    table_text(grid, "problem", "%s", problem->name);
    table_number(grid, "cases", "%s", figure_of_count(covered->cases));
    if (covered->declined) table_number(grid, "declined", "%s", figure_of_count(covered->declined));
    if (!covered->cases) return;
    add_range(grid, "rows", covered, AXIS_ROWS);
    add_range(grid, "columns", covered, AXIS_COLS);
    if (problem->has_requests) add_range(grid, "requests", covered, AXIS_REQUESTS);
}

static void show_kernels(document *out, const gm_problem *problem) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const gm_kernel *kernel = problem->kernels; kernel->name; kernel++) {
        const char *skipped = gm_kernel_runs_here(kernel) ? "" : " (skipped on this CPU)";
        add_once(names, keep("%s%s", kernel->name, skipped));
    }
    document_item(out, "Kernels of %s: %s, auto.", problem->name, list_names(names));
}

static void show_gaps(document *out, const stress_plan *plan, const gm_problem *problem,
                      const coverage *covered) {
    const size_t extremes = extreme_case_count(problem, plan->tried.scope);
    if (covered->extremes < extremes)
        document_item(out,
                      "Not run: %" PRIu64 " of the %zu extreme cases of %s, which catch faults of "
                      "time, depth and size.",
                      extremes - covered->extremes, extremes, problem->name);
    const gm_instance largest = {.problem = problem,
                                 .rows = problem->contest.max_side,
                                 .cols = problem->contest.max_side,
                                 .request_count = problem->contest.max_requests};
    if (!covered->reached_largest)
        document_item(out, "Not run: the contest's largest size, %s.", describe_size(&largest));
}

bool solver_tries_every_kernel(const solver *tried) {
    const engine *gridmill = solver_engine(tried);
    return gridmill && engine_is_own(gridmill) && g_str_equal(engine_kernel(gridmill), "all");
}

static void show_modes(document *out, const stress_plan *plan, const stress_result *result) {
    const engine *gridmill = solver_engine(plan->tried.solver);
    if (!gridmill || !engine_is_own(gridmill)) return;
    for (size_t i = 0; i < plan->problem_count; i++) {
        if (!result->covered[i].cases) continue;
        const gm_kernel *kernel = gm_kernel_find(plan->problems[i], engine_kernel(gridmill));
        document_item(out, "Cases of %s ran %s.", plan->problems[i]->name,
                      run_modes_describe(kernel));
    }
}

void show_coverage(document *out, const stress_plan *plan, const stress_result *result) {
    table *grid = table_new();
    for (size_t i = 0; i < plan->problem_count; i++)
        add_row(grid, plan->problems[i], &result->covered[i]);
    document_table(out, grid);

    show_modes(out, plan, result);
    const bool is_every_kernel = solver_tries_every_kernel(plan->tried.solver);
    for (size_t i = 0; i < plan->problem_count; i++) {
        if (is_every_kernel && result->covered[i].cases) show_kernels(out, plan->problems[i]);
        if (!plan->input) show_gaps(out, plan, plan->problems[i], &result->covered[i]);
    }
}
