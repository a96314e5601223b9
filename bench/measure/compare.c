#include "measure/compare.h"
#include "measure/peer.h"
#include "measure/revision.h"
#include <string.h>
#include <sys/stat.h>

#define KERNEL_PREFIX "kernel:"

change_verdict change_judge(estimate ratio, double threshold) {
    const double above = 1 + threshold, below = 1 / above;
    if (!ratio.sure) return CHANGE_TOO_NOISY;
    if (ratio.low > 1 && ratio.value > above) return CHANGE_SLOWER;
    if (ratio.high < 1 && ratio.value < below) return CHANGE_FASTER;
    return ratio.low >= below && ratio.high <= above ? CHANGE_NONE : CHANGE_TOO_NOISY;
}

/* ---- Sides ---- */

/* The executable bit alone would not do: some file systems give it to every file. */
static bool is_executable(const char *path) {
    FILE *file = process_can_start(path) ? fopen(path, "re") : NULL;
    const int first = file ? fgetc(file) : EOF;
    if (file) fclose(file);
    return first == 0x7F || first == '#';
}

/* Leaves `side->program` empty for a result file. */
static gm_status locate(contender *side, const char *name, gm_error *error) {
    gm_buffer *program = &side->program;
    struct stat info;
    const char *suffix = strrchr(name, '.');
    if (!strncmp(name, KERNEL_PREFIX, strlen(KERNEL_PREFIX))) {
        side->kernel = name + strlen(KERNEL_PREFIX);
        gm_buffer_printf(program, "%s", THIS_PROGRAM);
    } else if (stat(name, &info) == 0 && !S_ISDIR(info.st_mode)) {
        gm_buffer_printf(program, "%s%s", strchr(name, '/') ? "" : "./", name);
        if (!program->failed && !is_executable(program->data)) gm_buffer_clear(program);
    } else if (!strcmp(name, "gridmill") && process_can_start(name)) {
        gm_buffer_printf(program, "%s", name);
    } else if (!suffix || strcmp(suffix, ".json") != 0) {
        return revision_build(name, program, error);
    }
    return program->failed ? gm_fail_memory(error) : GM_OK;
}

static gm_status introduce(comparison *self, contender *side, const char *name, gm_error *error) {
    if (!side->program.size) {
        gm_status status = results_load(&side->timed, name, error);
        if (status == GM_OK && side->timed.kind != RESULTS_BENCH)
            return gm_fail(error, GM_BAD_INPUT, "this is a comparison; give a file from `bench`");
        if (status == GM_OK && !side->timed.complete)
            results_warn(&self->all, "%s is from a run that did not finish", name);
        return status;
    }
    peer other;
    results_start(&side->timed, RESULTS_BENCH);
    gm_status status = peer_open(&other, side->program.data, &side->timed.texts, error);
    side->timed.build = other.build;
    peer_close(&other);
    return status;
}

gm_status comparison_open_side(comparison *self, size_t side, const char *name, const char *kernel,
                               gm_error *error) {
    contender *opened = &self->sides[side];
    opened->kernel = kernel;
    gm_status status = locate(opened, name, error);
    if (status == GM_OK) status = introduce(self, opened, name, error);
    if (status != GM_OK && status != GM_STOPPED && !error->place.file) error->place.file = name;
    opened->kernel = results_keep(&self->all, opened->kernel);
    self->all.sides[side] = (compare_side){results_keep(&self->all, name), opened->timed.build};
    return status;
}

void comparison_prepare(comparison *self) {
    const contender *sides = self->sides;
    self->all.paired = sides[BASE].program.size && sides[NEW].program.size;
    self->all.machine = sides[NEW].timed.machine;
    thread_counts *threads = &self->threads;
    if (threads->count) return;
    for (unsigned n = 1; n <= GM_MAX_THREADS && threads->count < MAX_THREAD_COUNTS; n++) {
        const results *saved = &sides[sides[BASE].program.size ? NEW : BASE].timed;
        bool used = false;
        for (size_t i = 0; i < saved->count; i++)
            used |= saved->rows[i].threads == n && saved->rows[i].group == GROUP_WORKLOADS;
        if (used) threads->list[threads->count++] = n;
    }
    if (!threads->count) *threads = (thread_counts){{1}, 1};
}

/* ---- Running ---- */

static void warn_if_unlike(results *all, const char *what, const char *base, const char *next) {
    if (strcmp(base, next) != 0) results_warn(all, "the %s differ: %s, then %s", what, base, next);
}

gm_status comparison_run(comparison *self, gm_error *error) {
    results *all = &self->all;
    const results *base = &self->sides[BASE].timed, *next = &self->sides[NEW].timed;
    warn_if_unlike(all, "machines' CPUs", base->machine.cpu, next->machine.cpu);
    warn_if_unlike(all, "machines' cores", figure_of_count(base->machine.cores).text,
                   figure_of_count(next->machine.cores).text);
    warn_if_unlike(all, "machines' systems", base->machine.system, next->machine.system);
    warn_if_unlike(all, "compilers", base->build.compiler, next->build.compiler);
    warn_if_unlike(all, "compiler flags", base->build.flags, next->build.flags);

    gm_status status = all->paired ? compare_paired(self, error) : compare_unpaired(self, error);
    size_t noisy = 0;
    for (size_t i = 0; i < all->count; i++) noisy += all->changes[i].verdict == CHANGE_TOO_NOISY;
    if (noisy)
        results_warn(all, "too noisy to tell in %zu of %zu rows; %s may settle it", noisy,
                     all->count, all->paired ? "more --seconds" : "pairing two live sides");
    return status == GM_OK && all->failed ? gm_fail_memory(error) : status;
}

void comparison_free(comparison *self) {
    for (size_t side = 0; side < SIDES; side++) {
        gm_buffer_free(&self->sides[side].program);
        results_free(&self->sides[side].timed);
    }
    subjects_free(&self->todo);
    results_free(&self->all);
}
