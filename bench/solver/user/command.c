/* A shell command, run once for each instance. Its start-up is part of its time. */
#include "input/reader.h"
#include "solver/kind.h"
#include "solver/user/watch.h"
#include "os/program.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "cmd:"

typedef struct command {
    const char *text;
    const char *environment[MAX_SETTINGS + 2];
    gm_buffer folder; /* its $TMPDIR */
    gm_buffer question;
} command;

static bool claims(const char *target) {
    return !strncmp(target, PREFIX, strlen(PREFIX));
}

/* Any word may name a file that it reads, such as its script. */
static gm_status declare_files(solver *self, const char *text, gm_error *error) {
    static const char separators[] = " \t\n;|&<>()=`";
    while (*(text += strspn(text, separators))) {
        gm_buffer word = {0};
        for (char quote = 0; *text && (quote || !strchr(separators, *text)); text++)
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? 0 : *text);
            else
                gm_buffer_append(&word, text += !quote && *text == '\\' && text[1], 1);
        const char *path = word.size ? word.data : "", *home = getenv("HOME");
        if (home && !strncmp(path, "~/", 2)) path = solver_keep(self, "%s%s", home, path + 1);
        const gm_status status = word.failed         ? gm_fail_memory(error)
                                 : strcmp(path, "-") ? file_declare_input(path, error)
                                                     : GM_OK;
        gm_buffer_free(&word);
        if (status) return status;
    }
    return GM_OK;
}

static gm_status open_command(solver *self, const char *target, outcome *loading, gm_error *error) {
    (void)loading;
    command *state = self->state = calloc(1, sizeof *state);
    if (!state) return gm_fail_memory(error);
    state->text = target + strlen(PREFIX);
    if (!state->text[strspn(state->text, " ")])
        return gm_fail(error, GM_BAD_INPUT, "the command is empty");
    self->info.is_native = self->info.is_command = true;
    interrupts_catch();
    if (declare_files(self, state->text, error) || folder_make_temporary(&state->folder, error))
        return error->status;
    size_t count = 0;
    for (; self->settings[count]; count++) state->environment[count] = self->settings[count];
    if (!solver_setting(self, "TMPDIR"))
        state->environment[count] = solver_keep(self, "TMPDIR=%s", state->folder.data);
    return GM_OK;
}

static void close_command(solver *self) {
    command *state = self->state;
    if (!state) return;
    if (state->folder.size) folder_remove(state->folder.data);
    gm_buffer_free(&state->folder);
    gm_buffer_free(&state->question);
    free(state);
}

/* The answer is the last line; those before it are prints. A list needs no brackets. */
static void take_answer(const gm_buffer *out, outcome *result) {
    size_t end = out->size;
    while (end && strchr(" \t\r\n", out->data[end - 1])) end--;
    const char *newline = memrchr(out->data, '\n', end);
    const char *start = newline ? newline + 1 : out->data;
    const size_t size = (size_t)(out->data + end - start);
    const bool is_list = *result->expected.data == '[';
    const bool bare = is_list && size && strspn(start, "0123456789, \t") >= size;
    gm_buffer_append(&result->actual, "[", bare);
    gm_buffer_append(&result->actual, start, size);
    gm_buffer_append(&result->actual, "]", bare);
    outcome_compare(result);
}

static gm_status solve(solver *self, const gm_instance *instance, outcome *result,
                       gm_error *error) {
    enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127, SHELL_SIGNALS = 128 };
    command *state = self->state;
    gm_instance unanswered = *instance;
    unanswered.expected = (gm_answer){0};
    gm_buffer_clear(&state->question);
    (self->options.json ? gm_write_json : gm_write_text)(&state->question, &unanswered);
    if (!gm_buffer_append(&state->question, "", 0) || state->question.failed)
        return gm_fail_memory(error);

    solver_limits limits = self->options.limits;
    limits.stack_mib = 0; /* it keeps the shell's */
    const process_options options = {.environment = state->environment,
                                     .input = state->question.data,
                                     .max_output = limits.output_mib << 20};
    process child;
    if (process_start_command(&child, state->text, options, error)) return error->status;
    watch watched = watch_start(&child, limits, 0);
    const process_event event = watch_wait(&watched, NULL, result);
    result->ns = (double)(gm_now_ns() - watched.start);
    result->cpu_ns = child.cpu_ns;
    result->peak_bytes = gm_max(child.peak_bytes, watched.most_resident);

    const int code = child.exit_code, relayed = code - SHELL_SIGNALS;
    if (event == PROCESS_ENDED && (code || child.signal))
        watch_judge_death(&watched, relayed > 0 && relayed < SIGRTMIN ? relayed : child.signal,
                          code, result);
    else if (event == PROCESS_ENDED)
        take_answer(&child.out, result);
    const gm_status status = code == SHELL_CANNOT_RUN || code == SHELL_NOT_FOUND
                                 ? process_fail(&child, event, error)
                                 : watch_finish(&watched, result, error);
    process_close(&child);
    if (status && status != GM_STOPPED) error->place.file = self->info.word;
    return status;
}

const solver_kind command_kind = {claims, open_command, close_command, solve, .run = calls_run};
