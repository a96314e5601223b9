#include "solver/user/stub.h"
#include "light/light.h"
#include "os/debug_info.h"
#include "os/pattern.h"
#include "os/tasks.h"
#include "solver/user/watch.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { START_SECONDS = 60, USUAL_STACK_MIB = 8 };

void stub_stop(stub *self) {
    g_clear_pointer(&self->child, process_close);
}

/* ---- Replies ---- */

/* A line of the form KIND NUMBER TEXT. */
typedef struct reply {
    const char *kind;
    uint64_t number;
    char *text;
} reply;

static char *cut_word(char **text) {
    char *word = strsep(text, " ");
    if (!*text) *text = strchr(word, '\0');
    return word;
}

static reply parse_reply(char *line) {
    const char *kind = cut_word(&line);
    const uint64_t number = strtoull(cut_word(&line), NULL, 10);
    return (reply){.kind = kind, .number = number, .text = line};
}

static bool is(reply said, const char *kind) {
    return g_str_equal(said.kind, kind);
}

/* The user's line at the first of some addresses that has one, or 0. */
static unsigned line_of_frames(const workspace *home, char *addresses) {
    g_autoptr(debug_info) object = debug_info_open(keep("%s/solution.so", home->folder));
    g_autoptr(GString) trace = g_string_new(NULL);
    while (*addresses) {
        const uint64_t address = strtoull(cut_word(&addresses), NULL, 16);
        g_autoptr(GArray) places = debug_info_places(object, address);
        for (unsigned i = 0; i < places->len; i++) {
            const source_place place = g_array_index(places, source_place, i);
            g_string_append_printf(trace, "%s:%u\n", place.file, place.line);
        }
    }
    return workspace_line_in(home, trace->str);
}

static void take_exception(const stub *self, reply said, outcome *result) {
    const language *row = self->home->language;
    g_free(result->exception_type);
    result->exception_type = g_strdup(cut_word(&said.text));
    result->line = (unsigned)said.number;
    result->stack_overflow = list_has(row->stack_overflow, result->exception_type);
    if (list_has(row->out_of_memory, result->exception_type))
        outcome_too_large(result, self->limits.memory_mib);
    else
        outcome_fail(result, VERDICT_EXCEPTION, "%s%s%s", result->exception_type,
                     *said.text ? ": " : "", said.text);
}

/* The state of one exchange. */
typedef struct listener {
    stub *stub;
    watch watched;
    exchange *heard;
    outcome *result;
    uint64_t costs;    /* so far */
    double process_ns; /* that all its threads had used at the start */
} listener;

static void take_cost(listener *self, reply said) {
    outcome cost = {.ns = (double)said.number, .cpu_ns = g_ascii_strtod(said.text, NULL)};
    self->result->ns += cost.ns;
    self->result->cpu_ns += cost.cpu_ns;
    self->costs++;
    if (self->costs > self->heard->calls) return;
    watch_renew(&self->watched);
    if (!self->heard->is_one_by_one) return;
    if (self->heard->each_ns) self->heard->each_ns[self->costs - 1] = cost.ns;
    watch_check_cost(&self->watched, &cost);
    if (cost.verdict) outcome_fail(self->result, cost.verdict, "%s", cost.detail);
    outcome_clear(&cost);
}

/* The stub could only read its own thread's clock. The other threads worked for the solution, if
 * only by collecting its garbage. */
static void add_other_threads(listener *self, double thread_ns) {
    const double all = task_cpu_ns(self->stub->child->pid) - self->process_ns;
    self->result->cpu_ns += fmax(all - (thread_ns - self->stub->thread_ns), 0);
    self->stub->thread_ns = thread_ns;
}

/* Takes in a reply, and returns whether more will follow. */
static bool take_reply(listener *self, reply said) {
    outcome *result = self->result;
    if (is(said, "cost")) {
        take_cost(self, said);
    } else if (is(said, "thread")) {
        add_other_threads(self, (double)said.number);
    } else if (is(said, "peak")) {
        result->peak_bytes = said.number;
    } else if (is(said, "at")) {
        self->heard->position = said.number;
    } else if (is(said, "answer")) {
        g_free(self->heard->answer);
        self->heard->answer = g_strdup(said.text);
    } else if (is(said, "exception")) {
        take_exception(self->stub, said, result);
    } else if (is(said, "finding")) {
        outcome_fail(result, VERDICT_CRASH, "%s", said.text);
    } else if (is(said, "frames")) {
        result->stack_overflow = said.number != 0;
        result->line = line_of_frames(self->stub->home, said.text);
    } else if (is(said, "frees")) {
        self->stub->has_freed = true;
    } else if (is(said, "ready")) {
        self->stub->takes = (unsigned)said.number;
        self->stub->parameters = (unsigned)strtoul(said.text, NULL, 10);
    } else if (is(said, "signal")) {
        outcome_crash(result, (int)said.number, 0);
    } else if (is(said, "overflow")) {
        result->stack_overflow = true;
    } else if (is(said, "exit") && !self->heard->answer) {
        outcome_crash(result, 0, (int)said.number);
    }
    return !is(said, "done");
}

static void classify_end(const listener *self) {
    const language *row = self->stub->home->language;
    const process *child = self->stub->child;
    const char *last_words = watch_prints(&self->watched);
    outcome *result = self->result;
    if (child->signal && child->signal == row->out_of_memory_signal)
        outcome_too_large(result, self->stub->limits.memory_mib);
    if (child->exit_code == row->fatal_overflow.exit_code &&
        pattern_matches(row->fatal_overflow.pattern, last_words))
        result->stack_overflow = true;
    outcome_crash(result, child->signal, child->exit_code);
    if (!result->line) result->line = workspace_line_in(self->stub->home, last_words);
}

/* A runtime that serves many cases keeps its heap, so its peak counts from before the first. */
static void check_peak(listener *self) {
    const stub *serving = self->stub;
    if (!self->result->peak_bytes)
        self->result->peak_bytes = task_peak_above(serving->child->pid, serving->idle_bytes);
    watch_check_cost(&self->watched, self->result);
}

/* Listens until the stub is done. False if the machine, not the solution, is why it failed. */
static bool listen_to(listener *self, gm_error *error) {
    outcome *result = self->result;
    for (;;) {
        char *line;
        const process_event event = watch_wait(&self->watched, &line, result);
        if (event == PROCESS_ENDED) classify_end(self);
        if (event != PROCESS_LINE) break;
        const reply said = parse_reply(line);
        if (is(said, "missing"))
            return fail(error, GM_IO_ERROR, "it cannot run on this machine: %s", said.text);
        if (!take_reply(self, said)) break;
    }
    if (self->heard->is_fresh) check_peak(self);
    const char *warning = self->stub->home->warning;
    if (result->verdict == VERDICT_CRASH && warning)
        outcome_fail(result, VERDICT_CRASH, "%s; %s", result->detail, warning);
    const char *type = result->exception_type;
    if (type && list_has(self->stub->home->language->host_failure, type))
        return fail(error, GM_IO_ERROR, "it cannot run on this machine: %s", result->detail);
    return watch_finish(&self->watched, result, error);
}

/* ---- Requests ---- */

static run_limits limits_for(const language *row, run_limits limits) {
    if (!row->is_native) limits.stack_mib = row->stack_mib ? row->stack_mib : USUAL_STACK_MIB;
    return limits;
}

static bool is_limit(verdict kind) {
    return kind == VERDICT_TIME_LIMIT || kind == VERDICT_MEMORY_LIMIT ||
           kind == VERDICT_OUTPUT_LIMIT;
}

bool stub_ask(stub *self, const GString *request, run_limits limits, exchange *heard,
              outcome *result, gm_error *error) {
    const language *row = self->home->language;
    limits = limits_for(row, limits);
    limits.output_mib *= MAX(heard->calls, 1);
    heard->position = NO_POSITION;
    listener talk = {.stub = self,
                     .watched = watch_start(self->child, limits),
                     .heard = heard,
                     .result = result,
                     .process_ns = task_cpu_ns(self->child->pid)};
    talk.watched.spare_bytes = self->spare_bytes + ((uint64_t)row->runtime_mib << 20);
    talk.watched.hides_overflow = !row->is_native;
    if (request) process_send(self->child, request->str, request->len);
    const bool went_well = listen_to(&talk, error);
    const bool has_died = result->verdict && self->child->ended;
    if (!went_well || has_died || is_limit(result->verdict)) stub_stop(self);
    return went_well;
}

static bool await_loading(stub *self, outcome *result, gm_error *error) {
    char *line;
    const process_event event = process_read_line(self->child, START_SECONDS, &line);
    if (event != PROCESS_LINE) {
        self->child->name = keep("the %s runtime did not start: it", self->home->language->name);
        process_fail(self->child, event, error);
        stub_stop(self);
        return mention_ulimit(error);
    }
    run_limits limits = self->limits;
    limits.seconds = fmax(limits.seconds, 1);
    exchange heard = {0};
    if (!stub_ask(self, NULL, limits, &heard, result, error)) return false;
    g_free(heard.answer);
    result->cpu_ns = 0;
    if (self->child && !result->verdict) {
        self->idle_bytes = task_reset_peak(self->child->pid);
        return true;
    }
    stub_stop(self);
    outcome_fail(result, result->verdict, "%s, while loading", result->detail);
    return true;
}

bool stub_start(stub *self, run_limits limits, outcome *result, gm_error *error) {
    stub_stop(self);
    self->limits = limits_for(self->home->language, limits);
    self->thread_ns = 0;
    run_limits with_spare = self->limits;
    with_spare.memory_mib += self->spare_bytes >> 20;
    self->child = workspace_start_run(self->home, with_spare, error);
    return self->child && await_loading(self, result, error);
}

bool stub_restart(stub *self, outcome *result, gm_error *error) {
    process_send(self->child, "restart\n", strlen("restart\n"));
    return await_loading(self, result, error);
}

void stub_write_case(GString *out, const char *verb, const char *numbers,
                     const gm_instance *instance) {
    g_autofree char *rows = rows_as_text(instance, " ");
    g_string_append_printf(out, "%s %s|%s", verb, numbers, rows);
    if (instance->problem->has_requests) {
        g_autofree char *requests = requests_as_text(instance, " ");
        g_string_append_printf(out, "|%s", requests);
    }
    g_string_append_c(out, '\n');
}

/* ---- From fresh state ---- */

static bool can_serve(const stub *self, run_limits limits) {
    if (!self->child) return false;
    limits = limits_for(self->home->language, limits);
    return limits.stack_mib == self->limits.stack_mib &&
           limits.memory_mib == self->limits.memory_mib && limits.cores == self->limits.cores;
}

bool stub_solve(stub *self, const gm_instance *instance, run_limits limits, outcome *result,
                gm_error *error) {
    const language *row = self->home->language;
    if (!can_serve(self, limits) && !stub_start(self, limits, result, error)) return false;
    if (!self->child) return true; /* with a verdict */

    /* A C function cannot say how long its list is. */
    g_autofree char *length = g_strdup_printf("%" PRIu64, gm_light_cycles(instance->expected));
    g_autoptr(GString) request = g_string_new(NULL);
    stub_write_case(request, "solve", length, instance);
    exchange heard = {.calls = 1, .is_one_by_one = true, .is_fresh = true};
    const bool went_well = stub_ask(self, request, limits, &heard, result, error);
    g_autofree char *answer = heard.answer;
    if (!went_well) return false;

    if (row->serves_one_case) stub_stop(self);
    if (!result->verdict) outcome_check_answer(result, instance, answer ? answer : "nothing");
    return true;
}
