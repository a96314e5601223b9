#include "solver/user/watch.h"
#include "languages/pattern.h"
#include "os/program.h"
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

enum { PRINTED_KEPT = 4096, STOPPED_NS = 1000000000 };
static const double look_seconds = 0.02;

/* What runtimes say, in an exception or as their last words. */
static const char out_of_memory[] = "^MemoryError|ArrayMemoryError|OutOfMemory|std::bad_alloc|"
                                    "heap out of memory|runtime: out of memory";
/* Mono's first words are lost behind a trace of every frame. */
static const char stack_overflow[] =
    "goroutine stack exceeds|stack-overflow|\\.cs:[0-9]+\n(  at .*\n){20}";
static const char *const uncaught[] = {"^terminate called after throwing an instance of '([^']*)",
                                       "^panic: (.*)"};
static const char machine_lacks[] =
    "attempted relative import.*|^FileNotFoundError.*|^Error: ENOENT.*|"
    "No module named .*|Cannot find (module|package) '[^']*'|error while loading shared lib.*|"
    "cannot open shared object file.*|can't open file .*|Could not find or load main class.*|"
    "UnsupportedClassVersionError.*|Error occurred during initialization of VM|"
    "unable to create native thread|can't start new thread|No space left on device|"
    "Resource temporarily unavailable|Cannot fork|^CPU time limit exceeded|^File size limit "
    "exceeded";

watch watch_start(process *child, solver_limits limits, uint64_t runtime_mib) {
    const uint64_t now = gm_now_ns();
    return (watch){child, limits, runtime_mib, now, child->err_total, .looked_at = now};
}

/* ---- Limits ---- */

/* Waiting for a core is free, so that a busy machine fails nobody. Sleeping for ever is not. */
static bool is_late(watch *self, double cpu) {
    const uint64_t now = gm_now_ns();
    if (now - self->looked_at > STOPPED_NS) { /* as by Ctrl-Z, which is not its doing */
        self->start += now - self->looked_at;
        if (self->busy_at) self->busy_at = now;
    }
    self->looked_at = now;
    if (!self->busy_at) self->cpu_before = cpu;
    if (!self->busy_at || cpu > self->cpu) self->cpu = cpu, self->busy_at = now;
    const double limit = self->limits.seconds, waited = (double)(now - self->start) / 1e9;
    const double asleep = (double)(now - self->busy_at) / 1e9;
    return fmin(self->cpu - self->cpu_before, waited) > limit || asleep > limit + 1 ||
           waited > 10 * limit + 10;
}

static bool is_too_large(const watch *self, uint64_t bytes) {
    return bytes > (self->limits.memory_mib + self->runtime_mib) << 20;
}

static bool breaks_limit(watch *self, process_event event, outcome *result) {
    const process *child = self->child;
    if (child->out.failed || child->err.failed || child->unsent.failed) {
        result->printed.failed = true; /* our lack of memory is no verdict on the solution */
        return true;
    }
    if (event == PROCESS_FLOODED ||
        child->err_total - self->printed_before > self->limits.output_mib << 20) {
        outcome_fail(result, VERDICT_OUTPUT_LIMIT, "it printed more than %" PRIu64 " MiB",
                     self->limits.output_mib);
        return true;
    }
    if (event != PROCESS_LATE) return false;
    const process_usage usage = process_measure(child);
    self->most_resident = gm_max(self->most_resident, usage.resident);
    self->over_memory = is_too_large(self, usage.resident);
    if (self->over_memory)
        result->verdict = VERDICT_MEMORY_LIMIT;
    else if (is_late(self, usage.cpu_seconds))
        outcome_fail(result, VERDICT_TIME_LIMIT, "no answer after %g s", self->limits.seconds);
    else
        return false;
    return true;
}

process_event watch_wait(watch *self, char **line, outcome *result) {
    for (;;) {
        const process_event event = line ? process_read_line(self->child, look_seconds, line)
                                         : process_wait(self->child, look_seconds);
        if (breaks_limit(self, event, result)) return PROCESS_LATE;
        if (event != PROCESS_LATE) return event;
    }
}

/* ---- Verdicts ---- */

const char *watch_prints(const watch *self) {
    const gm_buffer *all = &self->child->err;
    return all->data + all->size - gm_min(self->child->err_total - self->printed_before, all->size);
}

void watch_judge_death(const watch *self, int signal, int exit_code, outcome *result) {
    const char *words = watch_prints(self);
    range found;
    if (result->verdict) return;
    if (pattern_find(out_of_memory, words, 0, NULL)) {
        result->verdict = VERDICT_MEMORY_LIMIT;
    } else if (pattern_find(stack_overflow, words, 0, NULL)) {
        outcome_fail(result, VERDICT_CRASH, "stack overflow");
    } else if (pattern_find(uncaught[0], words, 0, &found) ||
               pattern_find(uncaught[1], words, 0, &found)) {
        outcome_fail(result, VERDICT_EXCEPTION, "%.*s", (int)(found.end - found.start),
                     words + found.start);
    } else if (pattern_find("^SUMMARY: (\\w+Sanitizer: [^ ]+)", words, 0, &found)) {
        outcome_fail(result, VERDICT_CRASH, "%.*s", (int)(found.end - found.start),
                     words + found.start);
    } else if (signal) {
        outcome_fail(result, VERDICT_CRASH, "%s (signal %d)", strsignal(signal), signal);
    } else {
        outcome_fail(result, VERDICT_CRASH, "it exited with status %d", exit_code);
    }
}

static uint64_t memory_allowed(void) {
    struct rlimit space = {RLIM_INFINITY, RLIM_INFINITY}, data = space;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return gm_min(space.rlim_cur, data.rlim_cur);
}

/* Runtimes reserve far more addresses than they use, and die at once if they are refused them. */
gm_status watch_name_limits(gm_status status, gm_error *error) {
    const size_t used = strlen(error->cause);
    if (status == GM_IO_ERROR && memory_allowed() != RLIM_INFINITY)
        snprintf(error->cause + used, sizeof error->cause - used, "; try without `ulimit -v`");
    return status;
}

uint64_t stack_allowed_kib(uint64_t wanted_mib) {
    struct rlimit limit = {0, RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &limit);
    return gm_min(wanted_mib << 10, limit.rlim_max >> 10);
}

static bool is_signal(const char *detail, int number) {
    return !strncmp(detail, strsignal(number), strlen(strsignal(number)));
}

/* A fault counts only if the machine gave the solution all that our limits promise. */
static gm_status blame_machine(const watch *self, const outcome *result, gm_error *error) {
    const bool crashed = result->verdict == VERDICT_CRASH;
    const char *detail = result->detail.data;
    const char *words =
        pattern_find(machine_lacks, detail, 0, NULL) || !crashed ? detail : watch_prints(self);
    range found;
    if (pattern_find(machine_lacks, words, 0, &found)) {
        while (found.start && words[found.start - 1] != '\n') found.start--;
        return gm_fail(error, GM_IO_ERROR, "it cannot run on this machine: %.*s",
                       (int)strcspn(words + found.start, "\n"), words + found.start);
    }
    if (crashed && is_signal(detail, SIGKILL))
        return gm_fail(error, GM_NO_MEMORY,
                       "the system killed it, as when out of memory or past `ulimit -t`");
    const uint64_t stack_kib = stack_allowed_kib(self->limits.stack_mib);
    if (crashed && stack_kib < self->limits.stack_mib << 10 &&
        (outcome_overflowed(result) || (self->hides_overflow && is_signal(detail, SIGSEGV))))
        return gm_fail(error, GM_IO_ERROR,
                       "its stack overflowed, but `ulimit -s` allows only %" PRIu64
                       " KiB of the %" PRIu64 " MiB that it is due",
                       stack_kib, self->limits.stack_mib);
    const uint64_t room = memory_allowed() >> 20;
    const bool may_be_starved =
        crashed || result->verdict == VERDICT_MEMORY_LIMIT ||
        strstr(detail, "SystemError"); /* which Python gives if it has no room for a frame */
    if (may_be_starved && !self->over_memory &&
        room < self->limits.memory_mib + self->limits.stack_mib + self->runtime_mib)
        return gm_fail(error, GM_NO_MEMORY,
                       "it failed, but `ulimit -v` or `-d` allows it only %" PRIu64
                       " MiB, which is less than --memory-limit and its stack",
                       room);
    return GM_OK;
}

gm_status watch_finish(const watch *self, outcome *result, gm_error *error) {
    if (interrupted()) return gm_fail(error, GM_STOPPED, "interrupted");
    if (outcome_status(result, error)) return error->status;
    if (result->verdict == VERDICT_EXCEPTION &&
        pattern_find(out_of_memory, result->detail.data, 0, NULL))
        result->verdict = VERDICT_MEMORY_LIMIT;
    if (result->verdict > VERDICT_WRONG_ORDER && blame_machine(self, result, error))
        return error->status;
    /* What happened between two looks. */
    if (!result->verdict && is_too_large(self, result->peak_bytes))
        result->verdict = VERDICT_MEMORY_LIMIT;
    if (!result->verdict && fmin(result->ns, result->cpu_ns) > 1e9 * self->limits.seconds)
        outcome_fail(result, VERDICT_TIME_LIMIT, "no answer after %g s", self->limits.seconds);

    const gm_buffer *all = &self->child->err;
    size_t size = gm_min((size_t)(all->data + all->size - watch_prints(self)), PRINTED_KEPT);
    if (result->verdict == VERDICT_MEMORY_LIMIT) {
        gm_buffer_clear(&result->detail);
        gm_buffer_printf(&result->detail, "it needs more than %" PRIu64 " MiB",
                         self->limits.memory_mib);
        if (self->child->signal) size = 0; /* the runtime's own stack would not help */
    }
    gm_buffer_append(&result->printed, all->data + all->size - size, size);
    return patterns_failed() ? gm_fail_memory(error) : outcome_status(result, error);
}
