/* A shell command that reads all the instances of an input, and prints one answer a line. */
#include "solver/user/command.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* ---- Checking every line ---- */

typedef struct line_check {
    char *rest; /* of the output */
    uint64_t position;
    outcome *result;
} line_check;

static bool check_next_line(void *context, const gm_instance *instance, gm_error *error) {
    line_check *self = context;
    if (self->result->verdict) return true;
    const char *line = "nothing";
    if (self->rest && *self->rest) line = strsep(&self->rest, "\n");
    command_check_line(self->result, instance, line);
    if (!self->result->verdict) self->position++;
    return check_not_interrupted(error);
}

static void check_end(const line_check *self) {
    if (self->result->verdict || !self->rest || !*g_strstrip(self->rest)) return;
    outcome_fail(self->result, VERDICT_WRONG_ANSWER,
                 "it printed more lines than the %" PRIu64 " instance%s that it was given",
                 self->position, plural(self->position));
}

static bool solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                  gm_error *error) {
    g_autoptr(GString) out = NULL;
    if (!command_ask(self, instance, limits, &out, result, error)) return false;
    line_check check = {.rest = out->str, .result = result};
    if (!check_next_line(&check, instance, error)) return false;
    check_end(&check);
    return true;
}

/* ---- Timing ---- */

/* A session's input, as a file for the command's standard input. */
typedef struct batch {
    const solver *solver;
    held_file *file;
    uint64_t bytes;
    GString *answers; /* as `gridmill solve` would print them */
} batch;

static bool add_instance(void *context, const gm_instance *instance, gm_error *error) {
    batch *self = context;
    g_autofree char *text = command_write_instance(self->solver, instance);
    g_autofree char *answer = answer_as_text(instance->problem, instance->expected);
    g_string_append_c(g_string_append(self->answers, answer), '\n');
    self->bytes += strlen(text);
    return held_file_append(self->file, text, strlen(text), error) && check_not_interrupted(error);
}

static bool write_input(session *timed, gm_error *error) {
    batch *self = g_new(batch, 1);
    *self = (batch){.solver = timed->solver,
                    .file = held_file_new_on_disk(error),
                    .answers = g_string_new(NULL)};
    timed->state = self;
    return self->file && input_visit(timed->plan.input, add_instance, self, error);
}

static bool run_pass(session *timed, double seconds, timing *result, gm_error *error) {
    (void)seconds;
    const batch *self = timed->state;
    const input *in = timed->plan.input;
    const command_job job = {.input_path = self->file->path,
                             .instances = in->count,
                             .input_bytes = self->bytes,
                             .answer_bytes = self->answers->len,
                             .limits = timed->plan.limits};
    g_autoptr(GString) out = NULL;
    g_auto(outcome) got = {0};
    if (!command_run(timed->solver, job, &out, &got, error)) return false;
    if (!got.verdict && !g_string_equal(out, self->answers)) {
        line_check check = {.rest = out->str, .result = &got};
        if (!input_visit(in, check_next_line, &check, error)) return false;
        if (got.verdict) result->position = check.position;
        check_end(&check);
    }
    timing_add(result, &got);
    result->passes++;
    return true;
}

static bool time_batch(session *timed, double seconds, timing *result, gm_error *error) {
    if (!timed->state && !write_input(timed, error)) return false;
    return session_repeat(timed, run_pass, seconds, result, error);
}

static void end_session(session *timed) {
    batch *self = timed->state;
    if (!self) return;
    held_file_close(self->file);
    g_string_free(self->answers, true);
    g_free(self);
}

/* ---- The kind ---- */

static bool claims(const char *target) {
    return g_str_has_prefix(target, "batch:");
}

static bool open_batch(solver *self, const char *target, outcome *loading, gm_error *error) {
    self->info.method = METHOD_BATCH;
    self->info.fresh_method = METHOD_BATCH;
    return command_open(self, target, loading, error);
}

const solver_kind batch_kind = {.claims = claims,
                                .open = open_batch,
                                .close = command_close,
                                .solve = solve,
                                .time = time_batch,
                                .end_session = end_session};
