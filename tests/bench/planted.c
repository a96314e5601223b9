/*
 * Faults for the harness to catch. The linker puts these functions in front of the engine's in
 * gridmill-planted, a program that only tests and bench/calibrate build. $GRIDMILL_PLANT is one of:
 *
 *   wrong:KERNEL   its answer to instance 1 is off by one
 *   flaky:KERNEL   the same, but only from the second time on
 *   crash:KERNEL   it aborts on instance 1
 *   hang:KERNEL    it never finishes instance 0
 *   starved:KERNEL it runs out of memory above 2^22 cells
 *   killed:KERNEL  it is killed there
 *   shared:all     every tuned kernel gives the same wrong answer, which the invariants allow
 *   large:KERNEL   the same for one kernel, and only above 2^22 cells
 *   long-cycles:all  the tally cuts each cycle longer than 2^24 in two
 *   extra:N        after each batch, N% of its instances are solved again
 */
#include "core/runner.h"
#include "light/tally.h"
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const gm_kernel *__real_gm_kernel_for(const gm_instance *, const char *, gm_error *);
const gm_kernel *__wrap_gm_kernel_for(const gm_instance *, const char *, gm_error *);
gm_status __real_gm_runner_run(gm_runner *, gm_feed *, const gm_run *, gm_totals *);
gm_status __wrap_gm_runner_run(gm_runner *, gm_feed *, const gm_run *, gm_totals *);

void __real_gm_tally_add_long(gm_tally *, gm_tally_entry);
void __wrap_gm_tally_add_long(gm_tally *, gm_tally_entry);

static const char *plant = "", *argument = "";
static gm_kernel faulty; /* in place of the kernel that is named */

static bool planted(const char *fault) {
    return strncmp(plant, fault, strlen(fault)) == 0;
}

static gm_status solve_badly(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    static atomic_int visits;
    while (planted("hang:") && instance->index == 0) pause();
    const bool is_large = instance->rows * instance->cols > 1 << 22;
    if (is_large && planted("starved:")) return GM_NO_MEMORY;
    if (is_large && planted("killed:")) raise(SIGKILL);
    gm_status status = gm_kernel_find(instance->problem, argument)->solve(worker, instance, out);
    if (status != GM_OK || instance->index != 1) return status;
    if (planted("crash:")) abort();
    if (planted("wrong:") || (planted("flaky:") && visits++ > 0))
        ((uint64_t *)(out->data + out->size))[-1]++;
    return GM_OK;
}

/* One cycle through every state, or no container gone. */
static gm_status solve_idly(gm_worker *worker, const gm_instance *instance, gm_buffer *out) {
    (void)worker;
    const gm_problem *problem = instance->problem;
    const bool is_light = problem == &gm_light;
    const uint64_t words[] = {problem->tag, (is_light ? 4 : 1) * instance->rows * instance->cols,
                              1};
    return gm_buffer_append(out, words, (2 + is_light) * sizeof *words) ? GM_OK : GM_NO_MEMORY;
}

/* Each band is taken from the top of the grid. */
static gm_status reduce_top(gm_worker *worker, const gm_instance *instance, gm_span span,
                            gm_buffer *band) {
    return gm_kernel_find(&gm_light, "sweep")
        ->reduce(worker, instance, (gm_span){0, span.count}, band);
}

/* The runner keeps a kernel's address, so each stand-in has a place of its own. */
static gm_kernel idle[2][16];

__attribute__((constructor)) static void read_plant(void) {
    const char *setting = getenv("GRIDMILL_PLANT");
    if (!setting || !strchr(setting, ':')) return;
    plant = setting;
    argument = strchr(setting, ':') + 1;
    faulty = (gm_kernel){.name = argument, .solve = planted("large:") ? solve_idly : solve_badly};
    for (size_t i = 0; i < GM_COUNT(idle); i++)
        for (const gm_kernel *real = gm_problems[i]->kernels; real->name; real++)
            idle[i][real - gm_problems[i]->kernels] = (gm_kernel){
                real->name, .solve = solve_idly, .reduce = real->reduce ? reduce_top : NULL};
}

const gm_kernel *__wrap_gm_kernel_for(const gm_instance *instance, const char *name,
                                      gm_error *error) {
    const gm_kernel *kernel = __real_gm_kernel_for(instance, name, error);
    if (kernel && !kernel->baseline && planted("shared:"))
        return &idle[instance->problem != gm_problems[0]][kernel - instance->problem->kernels];
    if (planted("large:") && instance->rows * instance->cols <= 1 << 22) return kernel;
    return kernel && strcmp(kernel->name, argument) == 0 ? &faulty : kernel;
}

void __wrap_gm_tally_add_long(gm_tally *tally, gm_tally_entry cycles) {
    if (planted("long-cycles:") && cycles.length > 1 << 24) {
        const gm_tally_entry half = {.length = cycles.length / 2, .count = cycles.count};
        __real_gm_tally_add_long(tally, half);
        cycles.length -= half.length;
    }
    __real_gm_tally_add_long(tally, cycles);
}

gm_status __wrap_gm_runner_run(gm_runner *runner, gm_feed *feed, const gm_run *run,
                               gm_totals *totals) {
    const bool extra =
        planted("extra:") && feed->next == gm_feed_array(&(gm_instance){0}, 0).feed.next;
    if (!extra) return __real_gm_runner_run(runner, feed, run, totals);
    gm_array_feed again = *(gm_array_feed *)feed;
    again.end = again.next + ((again.end - again.next) * strtol(argument, NULL, 10) + 50) / 100;
    gm_status status = __real_gm_runner_run(runner, feed, run, totals);
    __real_gm_runner_run(runner, &again.feed, &(gm_run){.kernel = run->kernel}, &(gm_totals){0});
    return status;
}
