#include "cli/timing.h"
#include "os/process.h"
#include "profile/stacks.h"
#include "profile/tables.h"
#include "report/notes.h"

typedef struct profiling {
    cli_timing *timed;
    profile_plan plan;
    unsigned threads;
    const char *path; /* of --out, or NULL */
    GArray *pairs;    /* a profile_pair for each input that was profiled */
} profiling;

static const profile_pair *pair_at(const profiling *self, size_t position) {
    return &g_array_index(self->pairs, profile_pair, position);
}

/* ---- --out ---- */

static const file_kind *kind_of(const char *path) {
    if (path_has_extension(path, ".html")) return document_file_kind(path);
    if (path_has_extension(path, ".svg")) return &svg_file_kind;
    return &folded_stacks_kind;
}

static bool check_out(const profiling *self, gm_error *error) {
    if (!cli_check_out(self->timed->args, kind_of(self->path), error)) return false;
    if (process_can_start("perf")) return true;
    return fail(error, GM_IO_ERROR, "--out needs perf, which is not installed");
}

static bool save_page(const profiling *self, gm_error *error) {
    g_autoptr(document) page = document_new();
    document_heading(page, 1, "Profile");
    for (size_t i = 0; i < self->pairs->len; i++) show_profile(page, pair_at(self, i), true);
    return document_save(page, self->path, error);
}

static bool save(const profiling *self, gm_error *error) {
    const file_kind *kind = kind_of(self->path);
    if (kind == &svg_file_kind) {
        g_autofree char *svg = flame_graph(pair_at(self, 0), self->pairs->len);
        return svg_save(svg, self->path, error);
    }
    if (kind != &folded_stacks_kind) return save_page(self, error);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < self->pairs->len; i++) write_folded_stacks(pair_at(self, i), text);
    return file_save(self->path, kind, text->str, text->len, error);
}

/* ---- Profiling ---- */

static bool open_solvers(const cli_args *args, cli_solvers *solvers, gm_error *error) {
    if (!args->solver_count) return cli_add_kernel(solvers, "auto", error);
    if (!cli_open_solvers(solvers, args, true, error)) return false;
    if (solvers->list->len + solvers->broken <= SIDES) return true;
    return fail(error, GM_BAD_INPUT, "profile takes one solver, or two to set side by side");
}

static bool profile_one(profiling *self, input *in, gm_error *error) {
    const GPtrArray *solvers = self->timed->solvers.list;
    results *all = self->timed->all;
    row_request requests[SIDES];
    for (size_t i = 0; i < solvers->len; i++) {
        if (!solver_takes(solvers->pdata[i], in->problem)) {
            results_warn(all, "%s is left out: %s solves another problem", in->name,
                         solver_about(solvers->pdata[i])->word);
            return true;
        }
        requests[i] = (row_request){.solver = solvers->pdata[i],
                                    .label = unique_label(solvers, i),
                                    .threads = self->threads};
    }

    profile_pair pair = {0};
    const bool done = profile_input(&self->plan, in, requests, solvers->len, all, &pair, error);
    if (pair.count)
        g_array_append_val(self->pairs, pair);
    else
        profile_pair_clear(&pair);
    return done;
}

static bool profile_all(profiling *self, gm_error *error) {
    cli_timing *timed = self->timed;
    if (self->path && !check_out(self, error)) return false;
    if (!open_solvers(timed->args, &timed->solvers, error)) return false;
    if (timed->solvers.broken) return true;
    const thread_counts threads = {.list = {self->threads}, .count = 1};
    if (!cli_add_inputs(timed, timed->solvers.list, threads, "light-contest", error)) return false;
    for (size_t i = 0; i < timed->inputs.inputs->len; i++)
        if (!profile_one(self, timed->inputs.inputs->pdata[i], error)) return false;
    return true;
}

static void print_findings(const profiling *self) {
    const cli_timing *timed = self->timed;
    g_autoptr(document) shown = document_new();
    document_append(shown, timed->solvers.verdicts);
    show_failures(shown, timed->all);
    show_notes(shown, timed->all);
    cli_show_faults(shown, timed);
    for (size_t i = 0; i < self->pairs->len; i++) show_profile(shown, pair_at(self, i), false);
    document_print(shown, FORMAT_TEXT);
    cli_print_warnings(timed);
}

static perf_use perf_use_of(const cli_args *args) {
    cli_exclude(args, "out", "no-perf");
    if (cli_given(args, "no-perf")) return PERF_NEVER;
    return cli_given(args, "out") ? PERF_REQUIRED : PERF_IF_POSSIBLE;
}

static int run(const cli_args *args) {
    profiling self = {
        .plan = {.write_answers = !cli_chose(args, "output", "digest"), .perf = perf_use_of(args)},
        .threads = cli_threads(args),
        .path = cli_text(args, "out", NULL)};
    g_auto(cli_timing) timed = cli_timing_new(args, 0, RESULTS_BENCH, 1);
    timed.solvers.options.for_perf = self.plan.perf != PERF_NEVER;
    timed.inputs.stream = true;
    timed.plan.max_rounds = 1;
    g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(profile_pair));
    g_array_set_clear_func(pairs, (GDestroyNotify)profile_pair_clear);
    self.timed = &timed;
    self.plan.measuring = timed.plan;
    self.pairs = pairs;

    gm_error error;
    const bool finished = profile_all(&self, &error);
    print_findings(&self);
    if (!finished) return complain_of(&error);
    if (cli_check_failed(&timed)) return EXIT_CHECK_FAILED;
    if (!pairs->len) return complain(EXIT_BAD_INPUT, "nothing could be profiled");
    if (self.path && !save(&self, &error)) return complain_of(&error);
    return EXIT_DONE;
}

const cli_command cli_profile_command = {
    .name = "profile",
    .summary = "Show where the time goes: functions, lines, phases and threads",
    .usage = "[WORKLOAD | --input FILE] [--solver SOLVER [--solver SOLVER]]",
    .details = "Checks the answers, then runs your solver, or what `solve` runs. The default\n"
               "input is the solution's contest workload, or light-contest. With two solvers,\n"
               "it shows each function's time before and after. Functions and lines need perf.\n",
    .examples = "gridmill profile --solver v1.c\n"
                "gridmill profile --solver v1.c --solver v2.c --out change.html\n"
                "gridmill profile light-large --threads 1 --output digest --out flames.svg\n",
    .options =
        (const cli_option[]){
            CLI_SOLVER_OPTION,
            {"input", "FILE", "profile the instances in a file; - is standard input"},
            {"kernel", "NAME", "auto (the default), reference, or one that `kernels` lists"},
            {"threads", "N", "threads to use (default: every available core)"},
            {"output", "answers|digest", "what the write phase makes (default answers)"},
            {"seconds", "S", "repeat for at least so long (default 1)"},
            {"out", "FILE",
             "save a page (.html), a flame graph (.svg) or folded stacks (any other name)"},
            {"no-perf", NULL, "skip the second run, under perf"},
            CLI_FRESH_OPTION,
            CLI_LIMIT_OPTIONS,
            {0}},
    .takes_solvers = true,
    .takes_workload = true,
    .max_operands = 1,
    .run = run,
};
