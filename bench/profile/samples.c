#include "profile/samples.h"
#include "output/table.h"
#include "os/process.h"
#include "os/program.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOTTEST = 12, DEEPEST = 128 };

/* perf is best attached to a process that is already running. When it sees one start, it keeps the
 * parent's mappings too, and may fail to unwind through any file that both have mapped.
 *
 * It records for as long as its own command runs. That is `cat`, which shows by an echo that perf
 * is ready, and ends with its input. */
static gm_status record(const char *folder, sampling plan, gm_status (*work)(void *), void *context,
                        gm_error *error) {
    char target[32], rate[32], *reply;
    snprintf(target, sizeof target, "--pid=%ld", plan.process);
    snprintf(rate, sizeof rate, "--freq=%u", plan.rate);
    /* perf's usual 8 KiB of stack end short of main() in most samples; this is its most. */
    const process_options options = {
        PROCESS_WORDS("perf", "record", "--quiet", "--no-buildid", "--output=perf.data", target,
                      rate, plan.unwind ? "--call-graph=dwarf,65528" : "--call-graph=fp", "--",
                      "cat"),
        .folder = folder};
    process perf;
    if (process_start(&perf, &options, error)) return error->status;
    gm_status status = process_ask(&perf, "ready", &reply, error);
    if (status == GM_OK) status = work(context);
    if (status == GM_OK) {
        const process_event event = process_wait(&perf, 0);
        if (event != PROCESS_ENDED || perf.exit_code) status = process_fail(&perf, event, error);
    }
    process_close(&perf);
    return status;
}

gm_status samples_record(sampling plan, gm_status (*work)(void *), void *context, gm_buffer *script,
                         gm_error *error) {
    gm_buffer folder = {0};
    interrupts_catch(); /* before there is a folder to leave behind */
    gm_status status = folder_make_temporary(&folder, error);
    if (status == GM_OK) {
        status = record(folder.data, plan, work, context, error);
        process_options print = {PROCESS_WORDS("perf", "script", "--input=perf.data",
                                               "--fields=pid,ip,sym,dso", "--no-inline"),
                                 .folder = folder.data};
        if (status == GM_OK) status = process_run(&print, script, error);
        folder_remove(folder.data);
    }
    gm_buffer_free(&folder);
    return status;
}

/* ---- Summing up ---- */

typedef struct entry {
    const char *text;
    size_t count;
} entry;

static int by_text(const void *a, const void *b) {
    return strcmp(((const entry *)a)->text, ((const entry *)b)->text);
}

static int by_count(const void *a, const void *b) {
    const size_t x = ((const entry *)a)->count, y = ((const entry *)b)->count;
    return x != y ? (x < y) - (x > y) : by_text(a, b);
}

/* Merges equal entries, puts the commonest first, and returns how many remain. */
static size_t tally(entry *entries, size_t count) {
    qsort(entries, count, sizeof *entries, by_text);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++)
        if (by_text(&entries[kept - 1], &entries[i]) == 0)
            entries[kept - 1].count += entries[i].count;
        else
            entries[kept++] = entries[i];
    qsort(entries, kept, sizeof *entries, by_count);
    return kept;
}

/* Of "function (file)", appends the function, or "[file]" where perf could not name it. */
static void append_frame(gm_buffer *stacks, const char *frame) {
    const size_t length = strcspn(frame, "\n");
    const char *file = memmem(frame, length, " (", 2), *slash = memrchr(frame, '/', length);
    if (slash && !strncmp(frame, "[unknown]", strlen("[unknown]")))
        gm_buffer_printf(stacks, "[%.*s]", (int)strcspn(slash + 1, ")\n"), slash + 1);
    else
        gm_buffer_append(stacks, frame, file ? (size_t)(file - frame) : length);
}

static bool frame_has(const char *frame, const char *text) {
    return memmem(frame, strcspn(frame, "\n"), text, strlen(text));
}

/* Appends one sample as a string "outer;inner", unless it is not wanted. Returns whether it did. */
static bool append_stack(gm_buffer *stacks, const char *const *frames, size_t depth,
                         const char *object) {
    /* Our own adapter is compiled into a source file's object. */
    while (
        object && depth &&
        (!frame_has(frames[depth - 1], object) || frame_has(frames[depth - 1], "gridmill_call (")))
        depth--;
    for (size_t i = depth; i-- > 0;) {
        append_frame(stacks, frames[i]);
        gm_buffer_append(stacks, i ? ";" : "", 1);
    }
    return depth;
}

/* A sample is a paragraph: its process, then lines "address function (file)", the innermost first.
 * Our own process only feeds the solver, so its samples are left out. */
static size_t fold(const char *script, const char *object, gm_buffer *stacks) {
    size_t count = 0;
    for (const char *line = script; *line; line += *line == '\n') {
        const bool ours = strtol(line, NULL, 10) == getpid();
        const char *frames[DEEPEST];
        size_t depth = 0;
        for (line = strchrnul(line, '\n'); line[0] && line[1] == '\t';
             line = strchrnul(line, '\n')) {
            line += strspn(line, "\n\t ");
            line += strcspn(line, " \n");
            if (depth < DEEPEST) frames[depth++] = line + (*line == ' ');
        }
        count += !ours && append_stack(stacks, frames, depth, object);
    }
    return count;
}

static void show_hottest(const entry *functions, size_t count, size_t samples, gm_buffer *out) {
    table grid = {0};
    table_number_column(&grid, "share");
    table_number_column(&grid, "samples");
    table_text_column(&grid, "function");
    for (size_t i = 0; i < gm_min(count, HOTTEST); i++) {
        table_cell(&grid, "%.1f%%", 100.0 * (double)functions[i].count / (double)samples);
        table_cell(&grid, "%zu", functions[i].count);
        table_cell(&grid, "%s", functions[i].text);
    }
    table_finish(&grid, TABLE_TEXT, out);
}

size_t samples_summarise(const char *script, const char *object, gm_buffer *hottest,
                         gm_buffer *folded) {
    gm_buffer stacks = {0};
    const size_t samples = fold(script, object, &stacks);
    entry *entries = samples && !stacks.failed ? calloc(samples, sizeof *entries) : NULL;
    hottest->failed |= samples && !entries;
    if (entries) {
        const char *text = stacks.data;
        for (size_t i = 0; i < samples; i++, text += strlen(text) + 1)
            entries[i] = (entry){text, 1};
        const size_t count = tally(entries, samples);
        for (entry *stack = entries; stack < entries + count; stack++) {
            gm_buffer_printf(folded, "%s %zu\n", stack->text, stack->count);
            const char *last = strrchr(stack->text, ';');
            if (last) stack->text = last + 1;
        }
        show_hottest(entries, tally(entries, count), samples, hottest);
    }
    free(entries);
    gm_buffer_free(&stacks);
    return samples;
}
