#include "check/checker.h"
#include "check/smaller.h"
#include "solver/engine/protocol.h"
#include "os/program.h"
#include <inttypes.h>
#include <string.h>

/* What a kernel of ours gave for the first so many instances. */
typedef struct expected {
    const gm_kernel *kernel;
    uint64_t instances, digest;
    bool usable; /* it took the instances, and gave answers that are possible */
} expected;

typedef struct check_run {
    checker *checker;
    const gm_kernel *reference;
    solver *solver;
    session *session;
    solver_task task;
    const solver_result *got;
    check *result;
    gm_error *error;
} check_run;

bool check_outcome(check *result, const outcome *got) {
    if (!got->verdict) return false;
    gm_buffer text = {0};
    outcome_describe(got, &text);
    snprintf(result->cause, sizeof result->cause, "%s",
             text.failed ? verdict_name(got->verdict) : text.data);
    gm_buffer_free(&text);
    return result->failed = true;
}

static bool agrees(check *result, uint64_t digest, expected wanted) {
    result->failed = digest != wanted.digest;
    if (result->failed)
        snprintf(result->cause, sizeof result->cause,
                 "digest %016" PRIx64 ", but %s gives %016" PRIx64, digest, wanted.kernel->name,
                 wanted.digest);
    return !result->failed;
}

static void add_checked_by(check *result, const char *name) {
    const size_t used = strlen(result->by);
    if (!names_include(result->by, name))
        snprintf(result->by + used, sizeof result->by - used, "%s%s", used ? "+" : "", name);
}

/* ---- Our kernels' answers ---- */

static gm_status run_once(solver *runner, const input *in, solver_task task, solver_result *got,
                          gm_error *error) {
    session *loaded = solver_load(runner, in);
    const gm_status status = loaded ? solver_run(loaded, task, got, error) : gm_fail_memory(error);
    solver_unload(loaded);
    return status;
}

static gm_status run_kernel(const input *in, expected *answer, gm_error *error) {
    const bool is_reference = answer->kernel == in->problem->kernels;
    solver *ours;
    solver_result got = {0};
    gm_status status =
        solver_open(&ours, "kernel:auto", &(solver_options){.limits = SOLVER_DEFAULT_LIMITS},
                    &got.outcome, error);
    const solver_task task = {TASK_SOLVE, gm_default_threads(), answer->instances,
                              .kernel = answer->kernel->name};
    progress_show("%s: checking with %s", in->name, task.kernel);
    if (status == GM_OK) status = run_once(ours, in, task, &got, error);
    answer->digest = got.digest;
    answer->usable = !got.outcome.verdict && !got.impossible;
    if (status == GM_OK && !answer->usable && is_reference)
        status = gm_fail(error, GM_IO_ERROR, "%s: the reference itself has failed", in->name);
    else if (status == GM_OK && !answer->usable && got.outcome.verdict != VERDICT_DECLINED)
        complain(EXIT_DONE, "warning: our own kernel %s is faulty on %s", task.kernel, in->name);
    solver_result_free(&got);
    solver_close(ours);
    return status;
}

static gm_status ask(const check_run *self, const gm_kernel *kernel, uint64_t instances,
                     expected *answer) {
    gm_buffer *known = &self->checker->known;
    for (size_t at = 0; at < known->size; at += sizeof *answer) {
        memcpy(answer, known->data + at, sizeof *answer);
        if (answer->kernel == kernel && answer->instances == instances) return GM_OK;
    }
    *answer = (expected){kernel, .instances = instances};
    if (run_kernel(self->checker->input, answer, self->error)) return self->error->status;
    return gm_buffer_append(known, answer, sizeof *answer) ? GM_OK : gm_fail_memory(self->error);
}

/* ---- Checking against the reference ---- */

/* As many instances as it solves quickly, or has solved already. */
static uint64_t reference_share(const check_run *self) {
    const gm_buffer *known = &self->checker->known;
    uint64_t share = 0;
    for (size_t at = 0; at < known->size; at += sizeof(expected)) {
        const expected *answer = (const expected *)(known->data + at);
        if (answer->kernel == self->reference && answer->instances <= self->task.instances)
            share = gm_max(share, answer->instances);
    }
    return gm_max(share, gm_min(self->checker->input->easy_count, self->task.instances));
}

static gm_status check_first(const check_run *self, uint64_t instances) {
    expected right;
    if (ask(self, self->reference, instances, &right)) return self->error->status;
    if (instances == self->task.instances) {
        agrees(self->result, self->got->digest, right);
        return GM_OK;
    }
    snprintf(self->result->reference_on, sizeof self->result->reference_on, "the first %" PRIu64,
             instances);
    solver_task task = self->task;
    task.instances = instances;
    solver_result got = {0};
    const gm_status status = solver_run(self->session, task, &got, self->error);
    if (status == GM_OK && !check_outcome(self->result, &got.outcome))
        agrees(self->result, got.digest, right);
    solver_result_free(&got);
    return status;
}

/* `auto` might pick another kernel for a smaller grid, so the ones that it ran are named. */
static gm_status check_smaller(const check_run *self) {
    checker *owner = self->checker;
    expected right = {self->reference, 1, owner->smaller_digest, true};
    if (!owner->smaller.count && (inputs_add_smaller(&owner->smaller, owner->input, self->error) ||
                                  run_kernel(owner->smaller.list, &right, self->error)))
        return self->error->status;
    owner->smaller_digest = right.digest;
    const input *small = owner->smaller.list;
    snprintf(self->result->reference_on, sizeof self->result->reference_on,
             "one of %" PRIu64 "x%" PRIu64, small->rows, small->cols);

    solver_result got = {0};
    gm_status status;
    const char *names = solver_about(self->solver)->kernel ? self->got->kernels : "";
    do {
        char kernel[64];
        snprintf(kernel, sizeof kernel, "%.*s", (int)strcspn(names, "+"), names);
        names += strcspn(names, "+");
        solver_task task = {TASK_SOLVE, self->task.threads, 1, .kernel = kernel};
        status = run_once(self->solver, small, task, &got, self->error);
        task.kernel = NULL;
        if (status == GM_OK && got.outcome.verdict == VERDICT_DECLINED)
            status = run_once(self->solver, small, task, &got, self->error);
        if (status == GM_OK && !check_outcome(self->result, &got.outcome))
            agrees(self->result, got.digest, right);
    } while (status == GM_OK && !self->result->failed && *names++);
    solver_result_free(&got);
    return status;
}

/* ---- All the instances ---- */

/* Whether some kernel that ran hands parts of a grid to this one. */
static bool is_part(const gm_kernel *part, const char *ran, const gm_problem *problem) {
    for (const gm_kernel *kernel = problem->kernels; kernel->name; kernel++)
        if (kernel->parts && names_include(ran, kernel->name) &&
            names_include(kernel->parts, part->name))
            return true;
    return false;
}

static gm_status settle_dispute(const check_run *self, expected other) {
    const input *in = self->checker->input;
    if (in->reference_seconds * (double)self->task.instances / (double)in->count >
        DISPUTE_SECONDS) {
        agrees(self->result, self->got->digest, other);
        return GM_OK;
    }
    *self->result->reference_on = '\0';
    if (check_first(self, self->task.instances)) return self->error->status;
    if (!self->result->failed)
        complain(EXIT_DONE, "warning: our own kernel %s is wrong on %s", other.kernel->name,
                 in->name);
    return GM_OK;
}

/* A table of kernels runs from the plainest to the most tuned. */
static gm_status check_rest(const check_run *self) {
    enum { BYTES_A_CELL = 16 }; /* what a kernel that cannot stream may need */
    const input *in = self->checker->input;
    const bool fits =
        in->cells / in->count < memory_installed() / BYTES_A_CELL / gm_default_threads();
    bool screened = self->got->screened;
    for (const gm_kernel *kernel = self->reference + 1; kernel->name; kernel++) {
        if (names_include(self->got->kernels, kernel->name) || !gm_kernel_runs_here(kernel) ||
            !(fits || kernel->reduce))
            continue;
        expected other;
        if (ask(self, kernel, self->task.instances, &other)) return self->error->status;
        if (!other.usable) continue;
        if (other.digest != self->got->digest) return settle_dispute(self, other);
        add_checked_by(self->result, kernel->name);
        screened = true;
        if (!is_part(kernel, self->got->kernels, in->problem)) break;
    }
    if (screened) add_checked_by(self->result, "invariants");
    return GM_OK;
}

gm_status checker_check(checker *self, solver *under_test, session *loaded, solver_task task,
                        const solver_result *got, check *result, gm_error *error) {
    *result = (check){0};
    if (check_outcome(result, &got->outcome)) return GM_OK;
    const check_run about = {
        self, self->input->problem->kernels, under_test, loaded, task, got, result, error};
    const bool is_reference =
        solver_about(under_test)->is_own && !strcmp(got->kernels, about.reference->name);
    const expected own = {about.reference, task.instances, got->digest, true};
    if (is_reference && !gm_buffer_append(&self->known, &own, sizeof own))
        return gm_fail_memory(error);

    const uint64_t share = reference_share(&about);
    add_checked_by(result, about.reference->name);
    gm_status status = share ? check_first(&about, share) : check_smaller(&about);
    if (status == GM_OK && !result->failed && (share < task.instances || is_reference))
        status = check_rest(&about);
    if (status != GM_OK || result->failed) return status;
    result->failed = got->impossible || got->unexpected_line;
    if (got->impossible)
        snprintf(result->cause, sizeof result->cause,
                 "an answer that no grid of its size can have");
    else if (got->unexpected_line)
        snprintf(result->cause, sizeof result->cause,
                 "not the answer that line %" PRIu64 " expects", got->unexpected_line);
    return GM_OK;
}

void checker_free(checker *self) {
    gm_buffer_free(&self->known);
    inputs_free(&self->smaller);
}
