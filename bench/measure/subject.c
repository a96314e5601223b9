#include "measure/subject.h"
#include "measure/block.h"
#include "system/system.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CELLS_A_THREAD = 5000000, /* far more branches than a predictor can learn */
    SMALLEST_INSTANCE = 256,  /* what even one cell costs, in cells */
    MOST_CELLS = 1 << 29,     /* unless one instance has more */
    SWEEP_FROM = 16,
    SWEEP_TO = 16384
};

static const char *const quick_suite[] = {"light-small",      "light-contest", "light-large",
                                          "forklift-contest", "forklift-few",  "forklift-holes"};

/* Takes over the buffer. NULL if out of memory. */
static const char *keep(subjects *all, gm_buffer *text) {
    const char *copy = text->failed ? NULL : text_keep(&all->texts, text->data);
    gm_buffer_free(text);
    return copy;
}

static gm_status add(subjects *all, subject next, gm_error *error) {
    if (!next.name || !next.source.workload || !next.source.file) return gm_fail_memory(error);
    for (size_t i = 0; i < all->count; i++)
        if (all->list[i].group == next.group && !strcmp(all->list[i].name, next.name)) return GM_OK;
    if (all->count == MAX_SUBJECTS)
        return gm_fail(error, GM_BAD_INPUT, "at most %d workloads can be timed", MAX_SUBJECTS);
    all->list[all->count++] = next;
    return GM_OK;
}

/* ---- Workloads ---- */

/* The same number for each thread, and at least two, so that the threads finish together. */
uint64_t workload_enough(const gm_workload *workload, unsigned threads) {
    size_t size = gm_max(workload->rows * workload->cols + workload->requests, SMALLEST_INSTANCE);
    size_t each = gm_max(gm_ceil_div(CELLS_A_THREAD, size), 2);
    size_t fitting = gm_max(MOST_CELLS / (workload->rows * workload->cols), 1);
    if (fitting >= threads) fitting -= fitting % threads;
    return gm_min(each * threads, fitting);
}

static const char *describe(subjects *all, const gm_workload *workload) {
    gm_buffer words = {0};
    gm_workload_describe(workload, &words);
    return keep(all, &words);
}

static gm_status add_to_group(subjects *all, row_group group, gm_workload workload,
                              unsigned threads, gm_error *error) {
    subject next = {describe(all, &workload), group,
                    workload.problem,         .seed = workload.seed,
                    .rows = workload.rows,    .cols = workload.cols};
    if (!workload.count_given) workload.count = workload_enough(&workload, threads);
    next.count = workload.count;
    next.source = (block_source){describe(all, &workload), "", workload.problem->name};
    /* Asking for the memory would succeed, and touching it would bring the machine down. */
    double bytes = (double)workload.count * (double)(workload.rows * workload.cols +
                                                     workload.requests + sizeof(gm_instance));
    if (bytes > (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE))
        return gm_fail(error, GM_NO_MEMORY, "out of memory: the instances to be timed take %s",
                       figure_of_bytes(bytes).text);
    next.cells = workload.count * workload.rows * workload.cols;
    return add(all, next, error);
}

gm_status subjects_add_workload(subjects *all, gm_workload workload, unsigned threads,
                                gm_error *error) {
    return add_to_group(all, GROUP_WORKLOADS, workload, threads, error);
}

/* ---- Suites ---- */

typedef struct suite_entry {
    row_group group;
    bool alone; /* a block of just one instance */
    const char *name;
    size_t side; /* if set, the size of a square */
} suite_entry;

static gm_status add_entry(subjects *all, suite_entry entry, uint64_t seed, unsigned threads,
                           gm_error *error) {
    char size[48];
    snprintf(size, sizeof size, "%zux%zu", entry.side, entry.side);
    gm_workload workload;
    gm_status status =
        gm_workload_make(&workload, entry.name, &(gm_setting){"size", size}, entry.side > 0, error);
    if (status != GM_OK) return status;
    workload.seed = seed;
    workload.count_given = entry.alone;
    return add_to_group(all, entry.group, workload, threads, error);
}

gm_status subjects_add_suite(subjects *all, const char *suite, uint64_t seed, unsigned threads,
                             gm_error *error) {
    const bool quick = !strcmp(suite, "quick");
    gm_status status = GM_OK;
    for (size_t i = 0; !status && (quick ? i < GM_COUNT(quick_suite) : !!gm_workload_name(i));
         i++) {
        suite_entry entry = {.name = quick ? quick_suite[i] : gm_workload_name(i)};
        status = add_entry(all, entry, seed, threads, error);
    }
    return status;
}

gm_status subjects_add_sweeps(subjects *all, uint64_t seed, unsigned threads, gm_error *error) {
    static const char *const by_size[] = {"light-large", "forklift-peel"};
    static const suite_entry by_threads[] = {
        {GROUP_THREAD_SWEEP, .name = "light-contest"},
        {GROUP_THREAD_SWEEP, .name = "light-large", .side = SWEEP_TO, .alone = true},
        {GROUP_THREAD_SWEEP, .name = "forklift-contest"},
        {GROUP_THREAD_SWEEP, .name = "forklift-large"},
    };
    gm_status status = GM_OK;
    for (size_t i = 0; i < GM_COUNT(by_size); i++)
        for (size_t side = SWEEP_FROM; !status && side <= SWEEP_TO; side *= 2)
            status =
                add_entry(all, (suite_entry){GROUP_SIZE_SWEEP, side == SWEEP_TO, by_size[i], side},
                          seed, 1, error);
    for (size_t i = 0; !status && i < GM_COUNT(by_threads); i++)
        status = add_entry(all, by_threads[i], seed, threads, error);
    return status;
}

/* ---- Files ---- */

/* What cannot be read twice is first copied to a file in memory. */
static gm_status hold_open(subjects *all, const char *path, gm_error *error) {
    struct stat info;
    const bool standard = !strcmp(path, "-");
    if (!standard && stat(path, &info) == 0 && S_ISREG(info.st_mode) &&
        (all->input = fopen(path, "re")))
        return GM_OK;
    gm_buffer text = {0};
    gm_status status = file_load(standard ? "/dev/stdin" : path, &text, error);
    if (status == GM_OK &&
        (!(all->input = fdopen(memfd_create("input", MFD_CLOEXEC), "w")) ||
         (text.size && !fwrite(text.data, text.size, 1, all->input)) || fflush(all->input)))
        status = gm_fail(error, GM_IO_ERROR, "cannot keep the input: %s", strerror(errno));
    gm_buffer_free(&text);
    return status;
}

static gm_status count_instance(void *context, const gm_instance *instance, gm_error *error) {
    (void)error;
    subject *found = context;
    while (found->problem && found->problem != instance->problem) found++;
    const bool alike =
        !found->count++ || (found->rows == instance->rows && found->cols == instance->cols);
    found->problem = instance->problem;
    found->rows = alike ? instance->rows : 0;
    found->cols = alike ? instance->cols : 0;
    found->cells += instance->rows * instance->cols;
    return GM_OK;
}

gm_status subjects_add_file(subjects *all, const char *path, gm_error *error) {
    gm_status status = hold_open(all, path, error);
    if (status != GM_OK) return status;
    gm_buffer text = {0};
    gm_buffer_printf(&text, "/proc/%ld/fd/%d", (long)getpid(), fileno(all->input));
    const char *held = keep(all, &text), *name = strcmp(path, "-") ? path : "standard input";
    if (!held) return gm_fail_memory(error);

    subject found[MAX_SUBJECTS] = {0};
    status = each_instance(held, count_instance, found, error);
    if (status == GM_OK && !found->problem)
        status = gm_fail(error, GM_BAD_INPUT, "there is no instance to time");
    if (status != GM_OK) error->place.file = name;
    for (subject *next = found; status == GM_OK && next->problem; next++) {
        gm_buffer_printf(&text, found[1].problem ? "%s (%s)" : "%s", name, next->problem->name);
        next->name = keep(all, &text);
        next->source = (block_source){"", held, next->problem->name};
        status = add(all, *next, error);
    }
    return status;
}

void subjects_free(subjects *all) {
    gm_arena_free(&all->texts);
    if (all->input) fclose(all->input);
}
