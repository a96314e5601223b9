/* Which `solution` of a file is meant, and in which language it is. */
#include "languages/parts.h"
#include <string.h>

enum { SHORTEST_BODY = 120, MOST_DEFINITIONS = 1000 };

/* The evidence for a definition. Each kind outweighs all those below it. */
enum { TAKES_LISTS = 16, HAS_NAMES = 8, HAS_TYPES = 4, HAS_BODY = 2, IS_IN_PLACE = 1 };

typedef struct candidate {
    definition is;
    range item;
    unsigned evidence;
} candidate;

static unsigned weigh(const code *self, const definition *found, range item) {
    const char *bare = self->bare.data;
    if (found->lists != 1 && found->lists != 2) return 0;
    const char *names = found->lists == 1 ? "\\bgrid\\b" : "\\b(storage|requests)";
    return TAKES_LISTS + HAS_NAMES * scan_matches(names, bare, found->parameters) +
           HAS_TYPES * scan_matches(found->language->mark, bare, found->head) +
           /* Prose may quote the empty template. */
           HAS_BODY * (self->is_source || count_letters(bare, item) >= SHORTEST_BODY) +
           IS_IN_PLACE * (found->language->overloads && !found->language->is_native
                              ? scan_matches("^Solution$", bare, found->owner)
                              : !range_size(found->owner));
}

/* Adds the definitions that a language sees, unless an earlier one has claimed them. */
static bool collect(code *self, const language *row, bool by_mark, gm_buffer *all) {
    if (!scan_bare(row, self->kept.data, &self->bare)) return false;
    const char *bare = self->bare.data;
    for (definition found = {0};
         all->size < MOST_DEFINITIONS * sizeof(candidate) && scan_definition(row, bare, &found);) {
        bool is_new = !by_mark || scan_matches(row->mark, bare, found.head);
        for (size_t at = 0; at < all->size; at += sizeof(candidate))
            is_new &= ((const candidate *)(all->data + at))->is.at != found.at;
        const range item = scan_item(bare, scan_line(bare, found.at));
        if (is_new)
            gm_buffer_append(all, &(candidate){found, item, weigh(self, &found, item)},
                             sizeof(candidate));
    }
    return !all->failed;
}

/* A post may give the same block twice. */
static bool is_copy(const code *self, const candidate *one, const candidate *other) {
    const range first = block_around(self, one->is.at), second = block_around(self, other->is.at);
    return first.start != second.start &&
           same_text(self->file.data, first, self->file.data, second);
}

/* In a program, a later version replaces an earlier one. In prose, either may be the one meant. */
static bool replaces(const code *self, const candidate *later, const candidate *earlier) {
    return (self->is_source || self->is_notebook) && later->evidence & HAS_NAMES &&
           later->is.lists == earlier->is.lists;
}

static unsigned line_of(const code *self, const candidate *one) {
    return scan_line_number(self->file.data, one->is.at);
}

static gm_status refuse_tie(const code *self, const candidate *all, size_t count,
                            const candidate *best, gm_error *error) {
    gm_buffer lines = {0};
    for (const candidate *one = all; one < all + count && lines.size < 150; one++)
        if (one->evidence == best->evidence)
            gm_buffer_printf(&lines, "%s%u", lines.size ? ", " : "", line_of(self, one));
    const gm_status status =
        lines.failed
            ? gm_fail_memory(error)
            : gm_fail(error, GM_BAD_INPUT,
                      "it has several solutions, at lines %s: pick one, as in 'LINE=%u FILE'",
                      lines.data, line_of(self, best));
    gm_buffer_free(&lines);
    return status;
}

static gm_status pick(code *self, const candidate *all, size_t count, unsigned line,
                      gm_error *error) {
    const candidate *best = NULL;
    for (const candidate *one = all; one < all + count; one++) {
        const bool is_nearer = line && scan_line_number(self->file.data, one->item.end) >= line &&
                               (!best || one->is.at < best->is.at);
        if (line ? is_nearer : !best || one->evidence >= best->evidence) best = one;
    }
    if (line && !best)
        return gm_fail(error, GM_BAD_INPUT, "no `solution` is defined at line %u or after", line);
    for (const candidate *one = all; one < all + count; one++) {
        if (one == best) continue;
        if (!line && one->evidence && one->evidence == best->evidence &&
            !is_copy(self, one, best) && !replaces(self, best, one))
            return refuse_tie(self, all, count, best, error);
        if (!gm_buffer_append(&self->others, &one->is, sizeof one->is))
            return gm_fail_memory(error);
    }
    if (best) self->chosen = best->is, self->language = best->is.language;
    return GM_OK;
}

gm_status choose_solution(code *self, const language *hint, unsigned line, gm_error *error) {
    gm_buffer all = {0};
    bool good = true;
    for (const language *row = languages; row->name && !self->is_source; row++)
        good &= !row->mark || collect(self, row, true, &all);
    if (hint && !all.size) good &= collect(self, hint, false, &all);
    self->language = self->is_source ? hint : NULL;
    const gm_status status =
        good ? pick(self, (const candidate *)all.data, all.size / sizeof(candidate), line, error)
             : gm_fail_memory(error);
    gm_buffer_free(&all);
    if (status) return status;
    if (!self->language)
        return gm_fail(error, GM_BAD_INPUT,
                       "no `solution` in a language that we know is in it; give a source file its "
                       "extension, or run a program as 'cmd:COMMAND'");
    return scan_bare(self->language, self->kept.data, &self->bare) ? GM_OK : gm_fail_memory(error);
}

/* ---- Clashes ---- */

typedef struct named {
    range item, name;
} named;

/* Counts the items within a range that share a name with `one`, and gives its place among them. */
static size_t count_namesakes(const code *self, gm_buffer all, const named *one, range within,
                              size_t *place) {
    size_t count = 0;
    EACH_OF (named, other, all) {
        if (other->item.start == one->item.start) *place = count;
        count += range_holds(within, other->item.start) &&
                 same_text(self->file.data, one->name, self->file.data, other->name);
    }
    return count;
}

/* A fragment such as `sum = 0` loads, but would hide the built-in function that the code calls. */
static bool hides_function(const code *self, const named *one, range own) {
    const char *bare = self->bare.data;
    if (!scan_matches("^\\w+ *= *[-0-9\"[{]", bare, one->item)) return false;
    for (range call = {.end = own.start};
         pattern_find("\\b(\\w+)\\(", bare, call.end, &call) && call.end < own.end;)
        if (same_text(bare, call, bare, one->name)) return true;
    return false;
}

/* The solution's own block wins a name. Within it, programs may follow one another: then the third
 * of three solutions goes with the third of three helpers of one name. */
void drop_clashes(code *self) {
    if (!self->chosen.language || (!self->others.size && !self->blocks.size)) return;
    const size_t at = self->chosen.at;
    const range own = self->blocks.size ? block_around(self, at) : (range){0, self->file.size};
    gm_buffer all = {0};
    named chosen = {0};
    for (named next = {0}; next_item(self, &next.item);) {
        next.name = scan_item_name(self->bare.data, next.item);
        if (range_holds(next.item, at)) chosen = next;
        if (range_size(next.name)) gm_buffer_append(&all, &next, sizeof next);
    }
    size_t own_place = 0, place = 0;
    const size_t programs = count_namesakes(self, all, &chosen, own, &own_place);
    EACH_OF (named, one, all) {
        const size_t count = count_namesakes(self, all, one, own, &place);
        if (range_holds(own, one->item.start) ? count == programs && place != own_place
                                              : count || hides_function(self, one, own))
            leave_out(self, one->item);
    }
    self->kept.failed |= all.failed;
    gm_buffer_free(&all);
}
