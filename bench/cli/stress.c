#include "cli/replay.h"
#include "cli/solvers.h"
#include "input/reader.h"
#include "search/saved.h"
#include "search/slowest.h"
#include "solver/engine/engine.h"
#include <inttypes.h>
#include <string.h>

enum { DEFAULT_SECONDS = 10, SLOWEST_SECONDS = 30, MAX_SECONDS = 1000000 };

static bool has_given_input(const cli_args *args) {
    return cli_given(args, "input") || cli_given(args, "instance");
}

static void check_has_solver(const cli_args *args, const char *option) {
    if (cli_given(args, option) && !cli_given(args, "solver"))
        cli_refuse(args, "--%s needs --solver", option);
}

static void check_options(const cli_args *args) {
    static const char *const exclusive[][2] = {{"seconds", "cases"}, {"input", "instance"},
                                               {"input", "first"},   {"instance", "first"},
                                               {"slowest", "first"}, {"slowest", "beyond-limits"}};
    for (size_t i = 0; i < GM_COUNT(exclusive); i++)
        cli_exclude(args, exclusive[i][0], exclusive[i][1]);
    for (const cli_option *limit = cli_limit_options; limit->name; limit++)
        check_has_solver(args, limit->name);
    check_has_solver(args, "beyond-limits");
    if (cli_given(args, "slowest")) return;
    cli_exclude(args, "input", "seed");
    cli_exclude(args, "instance", "seed");
}

static double default_seconds(const cli_args *args) {
    if (cli_given(args, "slowest")) return SLOWEST_SECONDS;
    if (cli_given(args, "cases") || has_given_input(args)) return 0;
    return DEFAULT_SECONDS;
}

/* All that does not depend on the solver. */
static stress_plan read_plan(const cli_args *args) {
    return (stress_plan){
        .tried.limits = cli_solver_options(args).limits,
        .seed = cli_integer(args, "seed", 0, UINT64_MAX, gm_now_ns() % 1000000),
        .first = cli_integer(args, "first", 0, INT64_MAX, 0),
        .cases = cli_integer(args, "cases", 1, INT64_MAX, 0),
        .seconds = cli_real(args, "seconds", 0.001, MAX_SECONDS, default_seconds(args)),
        .needs_extremes = !cli_given(args, "seconds") && !cli_given(args, "cases"),
        .shrink_seconds = cli_real(args, "shrink-seconds", 0, MAX_SECONDS, DEFAULT_SECONDS)};
}

typedef struct stress_command {
    const cli_args *args;
    const gm_problem *problem; /* if one is named */
    const char *save_path;
    held_file *input; /* --input, where several solvers must each read it */
    document *out;
    bool found_fault;
} stress_command;

/* ---- One solver ---- */

/* A giant can only be streamed, and so only to a kernel that runs in this process. */
static case_scope scope_for(const cli_args *args, const solver *tried) {
    const engine *gridmill = solver_engine(tried);
    if (!gridmill) return cli_given(args, "beyond-limits") ? SCOPE_BEYOND : SCOPE_CONTEST;
    return engine_is_own(gridmill) ? SCOPE_GIANTS : SCOPE_ENGINE;
}

static bool complete_plan(const stress_command *self, stress_plan *plan, solver *tried,
                          gm_error *error) {
    const solver_info *about = solver_about(tried);
    if (self->problem && !solver_takes(tried, self->problem))
        return fail(error, GM_BAD_INPUT, "%s solves %s, not %s", about->word, about->problem->name,
                    self->problem->name);
    plan->tried.solver = tried;
    plan->tried.scope = scope_for(self->args, tried);
    plan->name = solver_tries_every_kernel(tried) ? "the kernels" : about->word;
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        const bool is_wanted = !self->problem || self->problem == *problem;
        if (is_wanted && solver_takes(tried, *problem))
            plan->problems[plan->problem_count++] = *problem;
    }
    if (plan->problem_count > 1 && cli_given(self->args, "slowest"))
        return fail(error, GM_BAD_INPUT,
                    "%s may solve any problem: name one, as in 'stress %s --slowest'", about->word,
                    plan->problems[0]->name);
    return true;
}

static void announce(const stress_command *self, const stress_plan *plan) {
    const solver_info *about = solver_about(plan->tried.solver);
    if (*about->language && about->problem)
        notify("%s solves %s in %s", about->word, about->problem->name, about->language);
    if (has_given_input(self->args)) return;
    if (!self->problem) cli_note_both_problems(plan->tried.solver);
    notify("stressing %s with --seed %" PRIu64, plan->name, plan->seed);
}

/* The reader borrows `path`. */
static gm_reader *open_given_input(const stress_command *self, const stress_plan *plan,
                                   const char *const *path) {
    gm_reader_options options = {.problem = plan->problem_count == 1 ? plan->problems[0] : NULL};
    const char *text = cli_text(self->args, "instance", NULL);
    if (text) return gm_reader_open_text("--instance", text, strlen(text), options);
    options.name = file_name_input(*path);
    return gm_reader_open(self->input ? &self->input->path : path, 1, options);
}

static bool conclude_fault(stress_command *self, const stress_plan *plan,
                           const stress_result *result, gm_error *error) {
    const gm_instance *instance = &result->fault.input.instance;
    self->found_fault = true;
    show_finding(self->out, plan->name, &result->fault);
    const bool is_giant = !instance->grid.cells;
    if (self->save_path && is_giant) document_warning(self->out, "It is too large to save.");
    const bool wants_saving = self->save_path && !is_giant;
    const bool saved = wants_saving && saved_cases_add(self->save_path, instance, error);
    show_replay(self->out, self->args, plan, result, saved);
    return saved || !wants_saving;
}

static bool conclude_slowest(stress_command *self, const stress_plan *plan, const slowest *found,
                             double seconds, gm_error *error) {
    show_slowest(self->out, plan->name, found, seconds);
    if (found->family) show_gen_command(self->out, found->family);
    return !self->save_path || saved_cases_add(self->save_path, &found->input.instance, error);
}

static bool conclude_pass(stress_command *self, const stress_plan *plan,
                          const stress_result *result, gm_error *error) {
    if (!result->cases && result->declined.verdict == VERDICT_DECLINED)
        return fail(error, GM_BAD_KERNEL, "nothing was checked: %s", result->declined.detail);
    if (!result->cases) return fail(error, GM_BAD_INPUT, "the input holds no instance");
    const char *seed = plan->input ? "" : keep(" with --seed %" PRIu64, plan->seed);
    document_conclusion(self->out, TONE_GOOD, "No fault found in %s in %.1f s%s%s.", plan->name,
                        result->seconds, seed, interrupted() ? ", until interrupted" : "");
    if (result->left_input_untried)
        document_conclusion(self->out, TONE_NEUTRAL,
                            "The rest of the input was not tried, because of --%s.",
                            plan->cases ? "cases" : "seconds");
    show_coverage(self->out, plan, result);
    return true;
}

static bool search(stress_command *self, const stress_plan *plan, gm_error *error) {
    g_auto(stress_result) result = {0};
    slowest found = {0};
    bool finished;
    if (cli_given(self->args, "slowest"))
        finished = slowest_search(plan, &found, &result, error);
    else
        finished = stress_run(plan, &result, error);

    bool concluded = true;
    if (stress_found_fault(&result))
        concluded = conclude_fault(self, plan, &result, error);
    else if (found.input.cells)
        concluded = conclude_slowest(self, plan, &found, result.seconds, error);
    else if (finished || (interrupted() && result.cases))
        concluded = conclude_pass(self, plan, &result, error);
    instance_clear(&found.input);
    return finished && concluded;
}

static bool stress_solver(stress_command *self, stress_plan plan, solver *tried, gm_error *error) {
    if (!complete_plan(self, &plan, tried, error)) return false;
    announce(self, &plan);
    if (!has_given_input(self->args)) return search(self, &plan, error);
    const char *path = cli_text(self->args, "input", NULL);
    g_autoptr(gm_reader) reader = open_given_input(self, &plan, &path);
    plan.input = gm_reader_feed(reader);
    return search(self, &plan, error);
}

/* ---- The command ---- */

static bool stress_all(stress_command *self, stress_plan plan, gm_error *error) {
    const cli_args *args = self->args;
    const char *path = cli_text(args, "input", NULL);
    if (self->save_path && !saved_cases_check(self->save_path, error)) return false;
    if (path && !file_declare_input(path, error)) return false;

    g_auto(cli_solvers) solvers = cli_solvers_new(args);
    const char *fallback = cli_given(args, "slowest") ? "auto" : "all";
    if (!args->solver_count && !cli_add_kernel(&solvers, fallback, error)) return false;
    const bool opened = cli_open_solvers(&solvers, args, false, error);
    self->found_fault = solvers.broken > 0;
    document_append(self->out, solvers.verdicts);
    if (!opened) return false;

    if (path && solvers.list->len > 1) {
        self->input = held_file_open(path, error);
        if (!self->input) return false;
    }
    for (size_t i = 0; i < solvers.list->len; i++)
        if (!stress_solver(self, plan, solvers.list->pdata[i], error)) return false;
    return true;
}

static int run(const cli_args *args) {
    check_options(args);
    const stress_plan plan = read_plan(args);
    const gm_problem *problem = cli_problem(args, args->operand_count ? args->operands[0] : NULL);
    g_autoptr(document) out = document_new();
    stress_command self = {
        .args = args, .problem = problem, .save_path = cli_text(args, "save", NULL), .out = out};
    gm_error error;
    const bool finished = stress_all(&self, plan, &error);
    held_file_close(self.input);
    document_print(out, FORMAT_TEXT);
    if (!finished && error.status != GM_STOPPED) return complain_of(&error);
    return self.found_fault ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static const cli_option options[] = {
    CLI_SOLVER_OPTION,
    {"kernel", "NAME", "the same as --solver kernel:NAME"},
    {"slowest", NULL, "seek the input on which it takes longest instead"},
    {"seconds", "S", "how long to search (default 10, or 30 for --slowest)"},
    {"cases", "N", "or how many cases to run"},
    {"seed", "N", "picks the cases (default a new one)"},
    {"first", "I", "start at case I"},
    {"input", "FILE", "run the instances in this file instead; - is standard input"},
    {"instance", "TEXT", "run this instance instead"},
    {"save", "FILE", "add the failing or slowest input to a file of JSON instances"},
    {"shrink-seconds", "S", "the longest to spend shrinking it (default 10)"},
    CLI_LIMIT_OPTIONS,
    {"beyond-limits", NULL, "also use inputs outside the contest's limits"},
    {0},
};

const cli_command cli_stress_command = {
    .name = "stress",
    .summary = "Find a small input that breaks the kernels, or your solution",
    .usage = "[PROBLEM] [--solver SOLVER]... [OPTION...]",
    .details = "Without a solver, it tries every kernel. It exits 1 if it finds a fault.\n",
    .examples = "gridmill stress\n"
                "gridmill stress --solver solution.py --save failing.json\n"
                "gridmill stress --solver v1.c --slowest --seconds 5\n"
                "gridmill stress forklift --solver 'cmd:gridmill solve' --cases 100\n",
    .options = options,
    .takes_solvers = true,
    .max_operands = 1,
    .run = run,
};
