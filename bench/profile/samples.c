#include "profile/samples.h"
#include <string.h>
#include <unistd.h>

/* ---- Tallies ---- */

struct tally {
    GHashTable *entries; /* by name */
};

tally *tally_new(void) {
    tally *self = g_new(tally, 1);
    self->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

void tally_free(tally *self) {
    g_hash_table_unref(self->entries);
    g_free(self);
}

void tally_add(tally *self, const char *name) {
    tally_entry *entry = g_hash_table_lookup(self->entries, name);
    if (!entry) {
        char *copy = g_strdup(name);
        entry = g_new(tally_entry, 1);
        *entry = (tally_entry){.name = copy};
        g_hash_table_insert(self->entries, copy, entry);
    }
    entry->count++;
}

uint64_t tally_count(const tally *self, const char *name) {
    const tally_entry *entry = g_hash_table_lookup(self->entries, name);
    return entry ? entry->count : 0;
}

static int by_count(const void *a, const void *b) {
    const tally_entry *one = a, *other = b;
    if (one->count == other->count) return strcmp(one->name, other->name);
    return one->count > other->count ? -1 : 1;
}

GArray *tally_sorted(const tally *self) {
    GArray *sorted = g_array_new(false, false, sizeof(tally_entry));
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, self->entries);
    for (void *entry; g_hash_table_iter_next(&walk, NULL, &entry);)
        g_array_append_vals(sorted, entry, 1);
    g_array_sort(sorted, by_count);
    return sorted;
}

/* ---- Samples ---- */

samples *samples_new(const char *object) {
    samples *self = g_new(samples, 1);
    *self = (samples){
        .object = object, .stacks = tally_new(), .functions = tally_new(), .lines = tally_new()};
    return self;
}

void samples_free(samples *self) {
    if (!self) return;
    tally_free(self->stacks);
    tally_free(self->functions);
    tally_free(self->lines);
    g_free(self);
}

/* Our own adapter is compiled into a source file's object. */
static bool is_solutions(const samples *self, const frame *call) {
    const bool is_adapter = g_str_has_prefix(call->function, "gridmill_");
    return g_str_has_suffix(call->object, self->object) && !call->is_library && !is_adapter;
}

/* How many of the innermost frames are the solver's: those from our call of it on. */
static size_t own_depth(const samples *self, const frame *frames, size_t depth) {
    if (!self->object) return depth;
    while (depth && !is_solutions(self, &frames[depth - 1])) depth--;
    return depth;
}

/* A function that calls itself appears once, so that all depths of a recursion add up. */
static void add_stack(samples *self, const frame *frames, size_t depth) {
    g_autoptr(GString) folded = g_string_new(frames[depth - 1].function);
    for (size_t i = depth - 1; i-- > 0;)
        if (!g_str_equal(frames[i].function, frames[i + 1].function))
            g_string_append_printf(folded, ";%s", frames[i].function);
    tally_add(self->stacks, folded->str);
}

static void add_line(samples *self, const frame *frames, size_t depth) {
    const frame *call = frames;
    while (call < frames + depth - 1 && call->is_library) call++;
    if (call->is_library || !call->line) return;
    g_autofree char *line =
        g_strdup_printf("%s:%u in %s", basename(call->source), call->line, call->function);
    tally_add(self->lines, line);
}

void samples_add(void *context, long process, const GArray *stack) {
    samples *self = context;
    const frame *frames = (const frame *)(const void *)stack->data;
    const size_t depth = own_depth(self, frames, stack->len);
    if (!depth || process == getpid()) { /* this process only feeds a command */
        self->left_out++;
        return;
    }
    self->count++;
    tally_add(self->functions, frames[0].function);
    add_stack(self, frames, depth);
    add_line(self, frames, depth);
}
