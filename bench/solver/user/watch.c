#include "solver/user/watch.h"
#include "os/machine.h"
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <string.h>

enum { PRINTED_KEPT = 4096, STOPPED_NS = 1000000000 };
static const double look_seconds = 0.05;

watch watch_start(process *child, run_limits limits) {
    watch started = {.child = child,
                     .limits = limits,
                     .cpu_seconds = limits.seconds,
                     .printed_before = child->err_total};
    watch_renew(&started);
    return started;
}

void watch_renew(watch *self) {
    self->start = gm_now_ns();
    self->looked_at = self->start;
    self->spent = (time_spent){0};
}

/* ---- Limits ---- */

void time_spent_add(time_spent *self, process_usage usage, double seconds) {
    if (!self->has_looked) {
        self->has_looked = true;
        self->cpu_before = usage.cpu_seconds;
        self->cpu = usage.cpu_seconds;
    }
    const double computed = CLAMP(usage.cpu_seconds - self->cpu, 0, seconds);
    const bool is_awake = usage.is_runnable || computed > 0;
    self->cpu = usage.cpu_seconds;
    self->all += seconds;
    self->own += usage.is_runnable ? computed : seconds;
    self->asleep = is_awake ? 0 : self->asleep + seconds;
}

/* The limit is on processor time. The other two catch a process that sleeps, at once or in naps.
 * None counts the wait for a core, so a busy machine fails nobody. */
bool time_spent_is_over(const time_spent *self, double cpu_seconds, double sleep_seconds) {
    if (fmin(self->cpu - self->cpu_before, self->all) > cpu_seconds) return true;
    if (self->asleep > sleep_seconds + 1) return true;
    return self->own > 10 * (cpu_seconds + 1);
}

static bool is_late(watch *self, process_usage usage) {
    const uint64_t now = gm_now_ns();
    uint64_t elapsed = now - self->looked_at;
    self->looked_at = now;
    if (elapsed > STOPPED_NS) { /* as by Ctrl-Z, which is not its doing */
        self->start += elapsed;
        elapsed = 0;
    }
    time_spent_add(&self->spent, usage, (double)elapsed / 1e9);
    return time_spent_is_over(&self->spent, self->cpu_seconds, self->limits.seconds);
}

static bool check_memory(watch *self, uint64_t bytes, outcome *result) {
    self->is_over_memory = bytes > (self->limits.memory_mib << 20) + self->spare_bytes;
    if (self->is_over_memory) outcome_too_large(result, self->limits.memory_mib);
    return !self->is_over_memory;
}

static bool breaks_limit(watch *self, process_event event, outcome *result) {
    const uint64_t printed = self->child->err_total - self->printed_before;
    if (event == PROCESS_FLOODED || printed > self->limits.output_mib << 20) {
        outcome_fail(result, VERDICT_OUTPUT_LIMIT, "it printed more than %" PRIu64 " MiB",
                     self->limits.output_mib);
        return true;
    }
    if (event != PROCESS_LATE) return false;
    const process_usage usage = process_measure(self->child);
    self->max_resident = MAX(self->max_resident, usage.resident);
    if (!check_memory(self, usage.resident, result)) return true;
    if (!is_late(self, usage)) return false;
    outcome_late(result, self->cpu_seconds);
    return true;
}

process_event watch_wait(watch *self, char **line, outcome *result) {
    for (;;) {
        process_event event;
        if (line)
            event = process_read_line(self->child, look_seconds, line);
        else
            event = process_wait(self->child, look_seconds);
        if (breaks_limit(self, event, result)) return PROCESS_LATE;
        if (event != PROCESS_LATE) return event;
    }
}

void watch_check_cost(watch *self, outcome *result) {
    if (result->verdict || !check_memory(self, result->peak_bytes, result)) return;
    if (fmin(result->ns, result->cpu_ns) > 1e9 * self->cpu_seconds)
        outcome_late(result, self->cpu_seconds);
}

/* ---- Verdicts ---- */

const char *watch_prints(const watch *self) {
    const GString *all = self->child->err;
    return all->str + all->len - MIN(self->child->err_total - self->printed_before, all->len);
}

/* Runtimes reserve far more addresses than they use, and die at once if they are refused them. */
bool mention_ulimit(gm_error *error) {
    if (error->status == GM_IO_ERROR && memory_allowed() != UINT64_MAX)
        g_strlcat(error->cause, "; try without `ulimit -v`", sizeof error->cause);
    return false;
}

/* A fault counts only if the machine gave the solution all that our limits promise. */
static bool check_host(const watch *self, const outcome *result, gm_error *error) {
    if (!check_not_killed(result->signal, error)) return false;
    const bool crashed = result->verdict == VERDICT_CRASH;
    const bool may_be_overflow =
        result->stack_overflow || (self->hides_overflow && result->signal == SIGSEGV);
    if (crashed && may_be_overflow && stack_allowed() < self->limits.stack_mib << 20)
        return fail(error, GM_IO_ERROR,
                    "its stack overflowed, but `ulimit -s` allows only %" PRIu64
                    " KiB of the %" PRIu64 " MiB that it is due",
                    stack_allowed() >> 10, self->limits.stack_mib);

    const uint64_t due =
        ((self->limits.memory_mib + self->limits.stack_mib) << 20) + self->spare_bytes;
    /* Python raises SystemError if it has no memory for a frame. */
    const bool lacks_frame = g_strcmp0(result->exception_type, "SystemError") == 0;
    const bool was_refused = result->verdict == VERDICT_MEMORY_LIMIT && !self->is_over_memory;
    if ((crashed || lacks_frame || was_refused) && memory_allowed() < due)
        return fail(error, GM_NO_MEMORY,
                    "it failed, but `ulimit -v` or `-d` allows it only %" PRIu64
                    " MiB, which is less than --memory-limit and its stack",
                    memory_allowed() >> 20);
    return true;
}

bool watch_finish(const watch *self, outcome *result, gm_error *error) {
    if (!check_not_interrupted(error) || !check_host(self, result, error)) return false;
    /* What a runtime says of its own stack when it runs out of memory would not help. */
    if (result->verdict == VERDICT_MEMORY_LIMIT && self->child->signal) return true;
    const char *prints = watch_prints(self);
    const size_t size = strlen(prints);
    if (size) {
        g_free(result->printed);
        result->printed = g_strdup(prints + size - MIN(size, PRINTED_KEPT));
    }
    return true;
}
