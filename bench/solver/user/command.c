/* A shell command, run once for each instance. Its start-up is part of its time. */
#include "solver/user/command.h"
#include "os/width.h"
#include "solver/user/watch.h"
#include <math.h>
#include <signal.h>
#include <string.h>

/* Any word may name a file that it reads, such as its script. */
static bool declare_files(const char *text, gm_error *error) {
    g_autofree char *spaced = g_strdelimit(g_strdup(text), ";|&<>()=`", ' ');
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(spaced, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        const bool is_at_home = g_str_has_prefix(*word, "~/");
        const char *path =
            is_at_home ? keep("%s%s", g_get_home_dir(), *word + 1) : keep("%s", *word);
        if (!g_str_equal(path, "-") && !file_declare_input(path, error)) return false;
    }
    return true;
}

bool command_open(solver *self, const char *target, outcome *loading, gm_error *error) {
    (void)loading;
    command *state = g_new0(command, 1);
    self->state = state;
    state->text = keep("%s", strchr(target, ':') + 1);
    if (!state->text[strspn(state->text, " ")])
        return fail(error, GM_BAD_INPUT, "the command is empty");
    if (!declare_files(state->text, error)) return false;
    state->folder = folder_make_temporary(error);
    if (!state->folder) return false;
    char **environment = environment_with(NULL, "TMPDIR", state->folder);
    state->environment = solver_apply_settings(self, environment);
    return true;
}

void command_close(solver *self) {
    command *state = self->state;
    if (state->folder) folder_remove(state->folder);
    g_free(state->folder);
    g_strfreev(state->environment);
    g_free(state);
}

char *command_write_instance(const solver *self, const gm_instance *instance) {
    gm_instance unanswered = *instance;
    unanswered.expected = (gm_answer){0};
    if (self->options.json) return instance_as_json(&unanswered);
    return instance_as_text(&unanswered);
}

/* A shell says in its own status how the program that it ran has ended. */
static bool classify_shell_exit(const process *child, outcome *result, gm_error *error) {
    enum { SIGNALS = 128 };
    if (process_succeeded(child)) return true;
    if (process_could_not_run(child)) return process_fail(child, PROCESS_ENDED, error);
    const int relayed = child->exit_code - SIGNALS;
    const bool is_relayed = relayed > 0 && relayed < SIGRTMIN;
    outcome_crash(result, is_relayed ? relayed : child->signal, child->exit_code);
    return true;
}

/* A NUL would hide what follows it. */
static void show_nuls(GString *out) {
    for (size_t at = strlen(out->str); at < out->len; at++)
        if (!out->str[at]) out->str[at] = '?';
}

bool command_run(const solver *self, command_job job, GString **out, outcome *result,
                 gm_error *error) {
    enum { MAX_BATCH_SECONDS = 600, SPACING = 4 };
    const command *state = self->state;
    g_autofree char *quoted = job.input_path ? g_shell_quote(job.input_path) : NULL;
    g_autofree char *text =
        quoted ? g_strdup_printf("exec <%s; %s", quoted, state->text) : g_strdup(state->text);
    const process_options options = {.environment = state->environment,
                                     .input = job.input,
                                     .cores = job.limits.cores,
                                     .max_output = (job.limits.output_mib << 20) +
                                                   SPACING * job.answer_bytes};
    g_autoptr(process) child = process_start_command(text, options, error);
    if (!child) return false;
    pipe_enlarge(child->output);

    job.limits.stack_mib = 0; /* it keeps the shell's */
    watch watched = watch_start(child, job.limits);
    watched.spare_bytes = 2 * job.input_bytes;
    watched.cpu_seconds = fmin(job.limits.seconds * (double)job.instances,
                               fmax(job.limits.seconds, MAX_BATCH_SECONDS));
    const process_event event = watch_wait(&watched, NULL, result);
    result->ns = (double)(gm_now_ns() - watched.start);
    result->cpu_ns = child->cpu_ns;
    result->peak_bytes = MAX(child->peak_bytes, watched.max_resident);
    if (event == PROCESS_ENDED && !classify_shell_exit(child, result, error)) return false;
    watch_check_cost(&watched, result);
    show_nuls(child->out);
    *out = child->out;
    child->out = g_string_new(NULL);
    return watch_finish(&watched, result, error);
}

void command_check_line(outcome *result, const gm_instance *instance, const char *line) {
    const bool is_list = !instance->problem->has_requests;
    const bool is_bare = *line && !line[numbers_span(line)];
    g_autofree char *answer =
        is_list && is_bare ? g_strconcat("[", line, "]", NULL) : g_strdup(line);
    outcome_check_answer(result, instance, answer);
}

bool command_ask(const solver *self, const gm_instance *instance, run_limits limits, GString **out,
                 outcome *result, gm_error *error) {
    g_autofree char *question = command_write_instance(self, instance);
    const command_job job = {.input = question, .instances = 1, .limits = limits};
    return command_run(self, job, out, result, error);
}

/* The answer is the last line; those before it are prints. */
static bool solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                  gm_error *error) {
    g_autoptr(GString) out = NULL;
    if (!command_ask(self, instance, limits, &out, result, error)) return false;
    if (result->verdict) return true;
    const char *printed = g_strchomp(out->str);
    command_check_line(result, instance, line_start(printed, strlen(printed)));
    return true;
}

static bool call(session *timed, const gm_instance *instance, outcome *result, gm_error *error) {
    return solve(timed->solver, instance, timed->plan.limits, result, error);
}

static bool time_command(session *timed, double seconds, timing *result, gm_error *error) {
    return session_time_calls(timed, call, seconds, result, error);
}

static bool claims(const char *target) {
    return g_str_has_prefix(target, "cmd:");
}

const solver_kind command_kind = {.claims = claims,
                                  .open = command_open,
                                  .close = command_close,
                                  .solve = solve,
                                  .time = time_command};
