#include "measure/peer.h"
#include <math.h>
#include <signal.h>
#include <string.h>

enum { GREETING_SECONDS = 30, FASTEST_GROWTH = 16 };

/* SIGKILL is left out: it is how the system answers a lack of memory. */
static bool is_crash(int number) {
    return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
           number == SIGABRT || number == SIGTRAP;
}

static gm_status fail_silent(peer *other, process_event event, gm_error *error) {
    other->late = event == PROCESS_LATE;
    other->crashed = event == PROCESS_ENDED && is_crash(other->child.signal);
    if (event == PROCESS_ENDED && other->child.signal == SIGKILL)
        return gm_fail(error, GM_NO_MEMORY, "a timed process was killed, as when out of memory");
    snprintf(other->child.name, sizeof other->child.name, "a timed process");
    return process_fail(&other->child, event, error);
}

/* Takes over `request`, and gives a reply to release, or NULL. */
static json_t *ask(peer *other, const char *verb, json_t *request, double limit, gm_error *error) {
    gm_buffer text = {0};
    json_finish(json_with(request, "do", json_string(verb)), JSON_COMPACT, &text);
    const bool written = !text.failed;
    if (written) process_send(&other->child, text.data, text.size);
    gm_buffer_free(&text);
    if (!written) return gm_fail_memory(error), NULL;

    char *line;
    process_event event = process_read_line(&other->child, limit, &line);
    if (event != PROCESS_LINE) return fail_silent(other, event, error), NULL;
    json_t *reply = json_parse(line, strlen(line), "a reply", error);
    if (!reply && error->status == GM_NO_MEMORY) return NULL;
    if (!reply) return gm_fail(error, GM_IO_ERROR, "a timed process printed: %s", line), NULL;
    const char *cause = json_string_value(json_object_get(reply, "error"));
    if (!cause) return reply;
    json_int_t status = json_integer_value(json_object_get(reply, "status"));
    gm_fail(error, status > GM_OK && status < GM_STOPPED ? (gm_status)status : GM_IO_ERROR, "%s",
            cause);
    json_decref(reply);
    return NULL;
}

static gm_status read_greeting(peer *other, gm_error *error) {
    char *line;
    process_event event = process_read_line(&other->child, GREETING_SECONDS, &line);
    /* A gridmill without the command calls it bad usage; any other failure is the system's. */
    const process *child = &other->child;
    if (event == PROCESS_INTERRUPTED || child->signal || child->exit_code > 2 || child->out.failed)
        return fail_silent(other, event, error);
    if (event != PROCESS_LINE) line = "";
    json_t *greeting = json_parse(line, strlen(line), "a greeting", error);
    if (!greeting && error->status == GM_NO_MEMORY) return GM_NO_MEMORY;
    gm_status status =
        json_integer_value(json_object_get(greeting, PROTOCOL_KEY)) >= PROTOCOL_VERSION
            ? fields_read(greeting, build_fields, &other->build, other->texts, error)
            : gm_fail(error, GM_BAD_INPUT,
                      "not a gridmill, or too old to be paired: it has no `block` command");
    json_decref(greeting);
    return status;
}

gm_status peer_open(peer *other, const char *program, gm_arena *texts, gm_error *error) {
    *other = (peer){.texts = texts};
    process_options options = {.argv = PROCESS_WORDS(program, "block")};
    gm_status status = process_start(&other->child, &options, error);
    return status == GM_OK ? read_greeting(other, error) : status;
}

gm_status peer_load(peer *other, const block_source *source, gm_error *error) {
    json_t *reply =
        ask(other, "load", fields_write(json_object(), source_fields, source), 0, error);
    if (!reply) return error->status;
    json_decref(reply);
    return GM_OK;
}

void peer_close(peer *other) {
    process_close(&other->child);
}

gm_status peer_solve(peer *other, const block_task *task, double limit, block_answer *answer,
                     gm_error *error) {
    json_t *reply =
        ask(other, "solve", fields_write(json_object(), task_fields, task), limit, error);
    if (!reply) return error->status;
    gm_status status = fields_read(reply, answer_fields, answer, other->texts, error);
    json_decref(reply);
    return status;
}

/* It grows in steps, because a few cold instances say little about the speed of many. */
gm_status peer_fit(peer *other, block_task *task, double seconds, double limit,
                   block_answer *answer, gm_error *error) {
    const uint64_t most = task->instances;
    task->instances = gm_min(task->threads, most);
    for (;;) {
        gm_status status = peer_solve(other, task, limit, answer, error);
        if (status != GM_OK || task->instances == most) return status;
        double growth = fmin(seconds * 1e9 / answer->ns, FASTEST_GROWTH);
        uint64_t next = (uint64_t)((double)task->instances * growth);
        if (next < most && growth < 2) return GM_OK;
        task->instances = next < most ? next - next % task->threads : most;
    }
}

gm_status peer_time(peer *other, const char *verb, const block_task *task, block_pace pace,
                    block_timing *timing, gm_error *error) {
    json_t *request = fields_write(json_object(), task_fields, task);
    json_t *reply = ask(other, verb, fields_write(request, pace_fields, &pace), 0, error);
    if (!reply) return error->status;
    gm_status status = fields_read(reply, timing_fields, timing, other->texts, error);
    const json_t *laps = json_object_get(reply, "laps");
    for (size_t i = 0; i < pace.laps && status == GM_OK; i++)
        status = fields_read(json_array_get(laps, i), lap_fields, &timing->laps[i], NULL, error);
    json_decref(reply);
    return status;
}
