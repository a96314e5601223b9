#include "search/judge.h"
#include "solver/user/source.h"
#include <math.h>
#include <string.h>

enum { WORST_RUNS = 3 };

#define MAX_RETIMED_NS 2e9 /* a slower case is timed once: noise is nothing beside it */

/* ---- One solver on one problem ---- */

typedef struct case_time {
    double ns; /* the best so far */
    unsigned runs;
} case_time;

typedef struct attempt {
    subject tried;
    double shrink_seconds;
    const fixed_case *cases;
    case_time *times; /* one for each case */
    standing *row;
    double progress, progress_per_case;
} attempt;

static void note_verdict(standing *row, const outcome *result) {
    row->verdict = verdict_name(result->verdict);
    row->detail = outcome_describe(result);
    row->seen = evidence_of(result);
    row->exit_status = EXIT_CHECK_FAILED;
}

/* A fault that was found before the error stands. */
static void note_error(standing *row, const gm_error *error) {
    if (row->exit_status == EXIT_CHECK_FAILED) return;
    row->verdict = NOT_RUN;
    row->detail = g_intern_string(error->cause);
    row->exit_status = exit_status_for(error->status);
}

static bool has_failed(const attempt *self) {
    return *self->row->failed_case;
}

static bool note_failure(attempt *self, const gm_instance *instance, outcome *result,
                         gm_error *error) {
    g_auto(finding) fault = {0};
    const bool finished =
        shrink(self->tried, instance, result, self->shrink_seconds, &fault, error);
    note_verdict(self->row, &fault.result);
    if (is_shown_whole(&fault.input.instance)) {
        g_autofree char *line = instance_as_json(&fault.input.instance);
        self->row->counterexample = g_intern_string(g_strchomp(line));
    }
    return finished;
}

static bool run_case(attempt *self, size_t number, gm_error *error) {
    g_auto(owned_instance) made = {0};
    g_auto(outcome) result = {0};
    if (!instance_from_text(&made, self->cases[number].text, error)) return false;
    if (!subject_try(&self->tried, &made.instance, &result, error)) return false;
    if (result.verdict == VERDICT_DECLINED) return fail(error, GM_BAD_KERNEL, "%s", result.detail);

    case_time *time = &self->times[number];
    if (outcome_is_fault(&result)) {
        if (result.verdict == VERDICT_TIME_LIMIT) time->ns = 1e9 * self->tried.limits.seconds;
        self->row->failed_case = self->cases[number].name;
        self->row->passed = number;
        return note_failure(self, &made.instance, &result, error);
    }
    const double ns = outcome_own_ns(&result);
    time->ns = time->runs ? fmin(time->ns, ns) : ns;
    time->runs++;
    self->row->peak_bytes = MAX(self->row->peak_bytes, result.peak_bytes);
    return true;
}

static size_t slowest_case(const attempt *self) {
    size_t slowest = 0;
    for (size_t i = 1; i < self->row->cases; i++)
        if (self->times[i].ns > self->times[slowest].ns) slowest = i;
    return slowest;
}

/* A case counts with its best time. Whichever is slowest is run again, until one has had its runs.
 */
static bool run_cases(attempt *self, gm_error *error) {
    standing *row = self->row;
    for (size_t number = 0; number < row->cases && !has_failed(self); number++) {
        progress_bar(self->progress + (double)number * self->progress_per_case, row->solver);
        if (!run_case(self, number, error)) return false;
        if (!has_failed(self)) row->passed++;
    }
    while (!has_failed(self)) {
        const size_t slowest = slowest_case(self);
        const case_time time = self->times[slowest];
        if (time.runs == WORST_RUNS || time.ns > MAX_RETIMED_NS) break;
        if (!run_case(self, slowest, error)) return false;
    }
    return true;
}

/* ---- Every solver ---- */

typedef struct contest {
    const judge_plan *plan;
    GArray *standings;
    size_t done, count; /* of the contestants */
} contest;

static void judge_problem(const contest *self, solver *judged, const gm_problem *problem,
                          standing row) {
    const fixed_case *cases = checks_of(problem)->fixed_cases;
    row.problem = problem->name;
    row.cases = fixed_case_count(problem);
    g_autofree case_time *times = g_new0(case_time, row.cases);
    attempt run = {
        .tried = {.solver = judged, .limits = self->plan->options.limits, .scope = SCOPE_CONTEST},
        .shrink_seconds = self->plan->shrink_seconds,
        .cases = cases,
        .times = times,
        .row = &row,
        .progress = (double)self->done / (double)self->count,
        .progress_per_case = 1 / (double)(self->count * row.cases)};
    run.tried.limits.skip_threads = true;
    gm_error error;
    if (!run_cases(&run, &error)) note_error(&row, &error);
    const size_t slowest = slowest_case(&run);
    row.worst_seconds = times[slowest].ns / 1e9;
    if (row.worst_seconds > 0) row.worst_case = cases[slowest].name;
    g_array_append_val(self->standings, row);
}

static void judge_loaded(const contest *self, solver *judged, standing row) {
    const judge_plan *plan = self->plan;
    if (plan->on_open) plan->on_open(judged);
    for (const gm_problem *const *problem = gm_problems; *problem && !interrupted(); problem++) {
        const bool is_wanted = !plan->only || plan->only == *problem;
        if (is_wanted && solver_takes(judged, *problem)) judge_problem(self, judged, *problem, row);
    }
}

static void judge_contestant(const contest *self, contestant entry) {
    const judge_plan *plan = self->plan;
    progress_bar((double)self->done / (double)self->count, entry.word);
    standing row = standing_new(entry.word);
    g_auto(outcome) loading = {0};
    gm_error error;
    g_autoptr(solver) judged = solver_open(entry.word, plan->options, &loading, &error);
    if (judged) row.language = solver_about(judged)->language;

    if (!judged) {
        note_error(&row, &error);
    } else if (outcome_is_fault(&loading)) {
        note_verdict(&row, &loading);
    } else if (plan->only && !solver_takes(judged, plan->only)) {
        if (entry.from_folder) return;
        fail(&error, GM_BAD_INPUT, "it solves %s", solver_about(judged)->problem->name);
        note_error(&row, &error);
        row.problem = plan->only->name;
    } else {
        judge_loaded(self, judged, row);
        return;
    }
    g_array_append_val(self->standings, row);
}

bool judge_all(const judge_plan *plan, const GArray *contestants, GArray *standings,
               gm_error *error) {
    contest self = {.plan = plan, .standings = standings, .count = contestants->len};
    for (; self.done < self.count && !interrupted(); self.done++)
        judge_contestant(&self, g_array_index(contestants, contestant, self.done));
    progress_clear();
    return check_not_interrupted(error);
}

/* ---- Folders ---- */

/* A link to a folder is not followed, since it may lead round in a circle. */
bool contestants_add_folder(GArray *contestants, const char *folder, gm_error *error) {
    g_autoptr(GPtrArray) paths = folder_list(folder, error);
    if (!paths) return false;
    for (size_t i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (basename(path)[0] == '.') continue;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && source_holds_solution(path)) {
            const contestant entry = {.word = g_intern_string(path), .from_folder = true};
            g_array_append_val(contestants, entry);
        }
        const bool is_subfolder =
            g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        if (is_subfolder && !contestants_add_folder(contestants, path, error)) return false;
    }
    return true;
}
