#include "profile/samples.h"
#include <string.h>
#include <unistd.h>

/* ---- Tallies ---- */

struct tally {
    GHashTable *entries; /* by name */
};

static tally *tally_new(void) {
    tally *self = g_new(tally, 1);
    self->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

static void tally_free(tally *self) {
    g_hash_table_unref(self->entries);
    g_free(self);
}

static void tally_add(tally *self, const char *name) {
    tally_entry *entry = g_hash_table_lookup(self->entries, name);
    if (!entry) {
        char *copy = g_strdup(name);
        entry = g_new(tally_entry, 1);
        *entry = (tally_entry){.name = copy};
        g_hash_table_insert(self->entries, copy, entry);
    }
    entry->count++;
}

bool tally_is_empty(const tally *self) {
    return g_hash_table_size(self->entries) == 0;
}

uint64_t tally_count(const tally *self, const char *name) {
    const tally_entry *entry = g_hash_table_lookup(self->entries, name);
    return entry ? entry->count : 0;
}

static int by_count(const void *a, const void *b) {
    const tally_entry *one = a, *other = b;
    const int order = compare_numbers((double)other->count, (double)one->count);
    return order ? order : strcmp(one->name, other->name);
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

samples *samples_new(sampled_code code) {
    samples *self = g_new(samples, 1);
    *self = (samples){.code = code,
                      .stacks = tally_new(),
                      .functions = tally_new(),
                      .hosts = tally_new(),
                      .lines = tally_new()};
    return self;
}

void samples_free(samples *self) {
    if (!self) return;
    tally_free(self->stacks);
    tally_free(self->functions);
    tally_free(self->hosts);
    tally_free(self->lines);
    g_free(self);
}

static const frame *frame_at(const GArray *stack, size_t position) {
    return &g_array_index(stack, frame, position);
}

static bool is_users(const samples *self, const frame *call) {
    const char *object = self->code.object;
    if (object && !g_str_has_suffix(call->object, object)) return false;
    return call->owner == OWNER_USER;
}

static bool has_stub_frame(const GArray *stack) {
    for (size_t i = 0; i < stack->len; i++)
        if (frame_at(stack, i)->owner == OWNER_STUB) return true;
    return false;
}

/* What an interpreter or a garbage collector does for a function counts as that function. */
static void drop_runtime_frames(GArray *stack) {
    for (unsigned i = stack->len; i-- > 0;)
        if (!frame_at(stack, i)->is_named_by_runtime) g_array_remove_index(stack, i);
}

/* Frame pointers skip the caller of a function that has no frame, such as a search of a string.
 * The stubs' gridmillEnter calls only `solution`, so that is the caller that is missing under it.
 */
static void restore_skipped_solution(GArray *stack) {
    if (stack->len < 2) return;
    const frame *callee = frame_at(stack, 0);
    frame caller = *frame_at(stack, 1);
    const char *entry = strstr(caller.function, "gridmillEnter");
    const bool is_runtimes = caller.is_named_by_runtime && !callee->is_named_by_runtime;
    if (!entry || (callee->owner != OWNER_LIBRARY && !is_runtimes)) return;
    caller.function = keep("%.*ssolution", (int)(entry - caller.function), caller.function);
    caller.owner = OWNER_USER;
    caller.line = 0;
    g_array_insert_val(stack, 1, caller);
}

/* Leaves what lies within our stub's call of the solution, which may be nothing. */
static void trim_to_call(samples *self, GArray *stack) {
    static const frame runtime = {
        .function = "[runtime]", .object = "", .source = "", .owner = OWNER_LIBRARY};
    restore_skipped_solution(stack);
    if (self->code.is_named_by_runtime) drop_runtime_frames(stack);
    unsigned depth = stack->len;
    while (depth && !is_users(self, frame_at(stack, depth - 1))) depth--;
    if (depth) self->named++;
    const bool is_runtimes = !depth && self->code.has_runtime_threads && !has_stub_frame(stack);
    if (!is_runtimes) {
        g_array_set_size(stack, depth);
        return;
    }
    drop_runtime_frames(stack);
    if (!stack->len) g_array_append_val(stack, runtime);
}

static bool is_openmp(const frame *call) {
    return strstr(call->object, "/libgomp.") || strstr(call->object, "/libomp.");
}

/* Each thread enters a parallel region by its own way. Without those, their work adds up. */
static void trim_to_region(GArray *stack) {
    unsigned depth = stack->len;
    while (depth && !is_openmp(frame_at(stack, depth - 1))) depth--;
    while (depth && is_openmp(frame_at(stack, depth - 1))) depth--;
    if (depth) g_array_set_size(stack, depth);
}

char *folded_name(const char *name) {
    return g_strdelimit(g_strdup(name), ";\n", ':');
}

/* A function that calls itself appears once, so that all depths of a recursion add up. */
static void add_stack(samples *self, const frame *frames, size_t depth) {
    g_autoptr(GString) folded = g_string_new(NULL);
    for (size_t i = depth; i-- > 0;) {
        const bool is_outermost = i == depth - 1;
        if (!is_outermost && g_str_equal(frames[i].function, frames[i + 1].function)) continue;
        g_autofree char *name = folded_name(frames[i].function);
        g_string_append_printf(folded, "%s%s", is_outermost ? "" : ";", name);
    }
    tally_add(self->stacks, folded->str);
}

static void add_line(samples *self, const frame *frames, size_t depth) {
    const frame *call = frames;
    while (call < frames + depth - 1 && call->owner == OWNER_LIBRARY) call++;
    if (call->owner == OWNER_LIBRARY || !call->line) return;
    const char *file = basename(call->source);
    if (g_str_has_prefix(file, "gridmill_code.") && self->code.file)
        file = self->code.file; /* our copy of it */
    g_autofree char *line = g_strdup_printf("%s:%u in %s", file, call->line, call->function);
    tally_add(self->lines, line);
}

void samples_add(void *context, long process, GArray *stack) {
    samples *self = context;
    /* perf ends a stack so where it could follow it no further. */
    if (stack->len > 1 && g_str_equal(frame_at(stack, stack->len - 1)->function, "[unknown]"))
        g_array_set_size(stack, stack->len - 1);
    if (self->code.is_called)
        trim_to_call(self, stack);
    else
        trim_to_region(stack);
    if (!stack->len || process == getpid()) {
        self->left_out++;
        return;
    }
    self->count++;
    tally_add(self->functions, frame_at(stack, 0)->function);
    size_t host = 0;
    while (host + 1 < stack->len && frame_at(stack, host)->is_inlined) host++;
    tally_add(self->hosts, frame_at(stack, host)->function);
    add_stack(self, frame_at(stack, 0), stack->len);
    add_line(self, frame_at(stack, 0), stack->len);
}
