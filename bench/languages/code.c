#include "languages/parts.h"
#include "languages/text.h"
#include <string.h>

enum { MOST_NARROWINGS = 20 };

/* ---- Reading ---- */

static void drop_tests(code *self) {
    const char *bare = self->bare.data;
    for (range line = {0}; range_size(line = scan_next_line(bare, line.end));) {
        const size_t first = line.start + strspn(bare + line.start, " \t");
        if (bare[first] == '"' ||
            !scan_matches(self->language->scaffolding, self->kept.data, (range){first, line.end}))
            continue;
        const range item = scan_item(bare, line);
        leave_out(self, range_holds(item, self->chosen.at) ? line : item);
        self->had_tests = true;
    }
}

/* Whether the language itself will take the chosen solution, if the whole program loads. The others
 * then stay, since it may call them. */
static bool settles_clashes(const code *self) {
    bool is_last = true;
    EACH_OF (definition, other, self->others) is_last &= other->at < self->chosen.at;
    return (self->is_source || self->is_notebook) && (is_last || self->language->overloads);
}

static gm_status refuse_language(const char *name, gm_error *error) {
    return gm_fail(error, GM_BAD_INPUT,
                   "we cannot run %s: make it a program that reads an instance and prints its "
                   "answer, and pass that as 'cmd:COMMAND'",
                   name);
}

gm_status code_read(code *self, const char *path, unsigned line, gm_error *error) {
    const language *named = language_of_name(path);
    self->is_notebook = pattern_find("\\.ipynb$", path, 0, NULL);
    if (text_load(path, &self->file, error)) return error->status;
    if (named && !named->run) return refuse_language(named->name, error);
    if (!named && !self->is_notebook && pattern_find("\\.[A-Za-z]\\w{0,7}$", path, 0, NULL) &&
        !pattern_find("\\.(txt|TXT|text|md|MD|mdx|markdown|rst)$", path, 0, NULL))
        return refuse_language("a file with this extension", error);
    if (self->is_notebook && text_from_notebook(&self->file, &self->true_lines, error))
        return error->status;
    if (!gm_buffer_append(&self->kept, self->file.data, self->file.size))
        return gm_fail_memory(error);

    /* In a source file, a fence is more often part of a comment. */
    self->is_source =
        named && !scan_matches("^(```|~~~)", self->file.data, scan_next_line(self->file.data, 0));
    const language *hint = self->is_source ? named : find_fences(self);
    if (self->is_fenced && !strstr(self->kept.data, "solution")) {
        memcpy(self->kept.data, self->file.data, self->file.size);
        self->blocks.size = self->is_fenced = false;
    }
    if (!self->is_source) drop_line_numbers(self);
    if (choose_solution(self, named ? named : hint, line, error)) return error->status;
    if (!self->language->run) return refuse_language(self->language->name, error);
    drop_foreign_blocks(self);
    if (!settles_clashes(self)) drop_clashes(self);
    drop_tests(self);
    if (self->language->only_if && !pattern_find(self->language->only_if, self->bare.data, 0, NULL))
        self->language++;
    return self->blocks.failed || self->kept.failed ? gm_fail_memory(error) : GM_OK;
}

/* ---- Narrowing ---- */

static void drop_other_blocks(code *self) {
    EACH_OF (range, block, self->blocks)
        if (!range_holds(*block, self->chosen.at)) leave_out(self, *block);
}

static bool leaves_out_more(code *self, void (*drop)(code *)) {
    const range all = {0, self->bare.size};
    const size_t before = count_letters(self->bare.data, all);
    drop(self);
    return count_letters(self->bare.data, all) < before;
}

/* Plain text is first tried whole. */
static void drop_prose(code *self) {
    self->is_source = false;
    find_runs(self);
    drop_foreign_blocks(self);
    drop_clashes(self);
    self->kept.failed |= self->blocks.failed;
}

bool code_narrow(code *self, const outcome *failure) {
    const char *bare = self->bare.data;
    const size_t at = scan_offset(self->file.data, failure->line);
    const range line = scan_line(bare, at);
    const bool is_syntax = failure->verdict == VERDICT_COMPILE_ERROR && failure->line;
    if (!self->chosen.language) return false;
    if (self->is_source && leaves_out_more(self, drop_clashes)) return true;
    if (self->is_source && !(is_syntax && scan_is_sentence(bare, line))) return false;
    if (!self->blocks.size && leaves_out_more(self, drop_prose)) return true;
    if (++self->narrowings > MOST_NARROWINGS || !failure->line)
        return leaves_out_more(self, drop_other_blocks);
    const range block = block_around(self, at), item = item_around(self, at);
    if (range_size(block) && !range_holds(block, self->chosen.at)) {
        leave_out(self, block);
        return true;
    }
    /* A line of prose next to the code may look like code. */
    if (is_syntax && !self->is_fenced && (item.start == block.start || item.end == block.end) &&
        !range_holds(item, self->chosen.at) && item.start == line.start && item.end == line.end) {
        leave_out(self, item);
        return true;
    }
    return leaves_out_more(self, drop_other_blocks);
}

/* ---- Writing ---- */

void code_describe(const code *self, gm_buffer *out) {
    const char *text = self->file.data;
    if (!self->others.size && !strcmp(text, self->kept.data)) return;
    gm_buffer_printf(out, "took lines");
    unsigned number = 1, first = 0, last = 0, count = 0;
    for (size_t at = 0; at <= self->file.size; number++) {
        const range line = scan_line(text, at);
        const bool has_code = strspn(self->kept.data + at, " \t") < range_size(line);
        /* A line with only its margin, a number or a quotation's mark, is as good as blank. */
        const bool is_kept = has_code || strspn(text + at, " \t>0123456789") >= range_size(line);
        if (has_code &&
            (first || self->is_source || strspn(self->bare.data + at, " \t\n") < range_size(line)))
            first = first ? first : number, last = number;
        at = line.end + 1;
        if (!first || (is_kept && at <= self->file.size)) continue;
        gm_buffer_printf(out, first < last ? "%s %u-%u" : "%s %u", count++ ? "," : "", first, last);
        first = 0;
    }
    if (self->is_notebook && !self->true_lines) gm_buffer_printf(out, " of its cells put together");
    gm_buffer_printf(out, " as %s", self->language->name);
    if (self->had_tests) gm_buffer_printf(out, ", without its tests");
    if (self->others.size)
        gm_buffer_printf(
            out, "; of its %zu solutions, the one at line %u is run (LINE=N picks another)",
            self->others.size / sizeof(definition) + 1, scan_line_number(text, self->chosen.at));
}

/* Copies up to an offset, without the indentation that a whole block has. */
static void write_up_to(const code *self, size_t *at, size_t end, gm_buffer *out) {
    const char *text = self->kept.data;
    while (*at < end) {
        const range block = block_around(self, *at);
        if (range_size(block) && (!*at || text[*at - 1] == '\n')) {
            const size_t indent =
                strspn(text + scan_next_line(self->bare.data, block.start).start, " \t");
            *at += gm_min(gm_min(indent, strspn(text + *at, " \t")), end - *at);
        }
        const size_t size = gm_min(strcspn(text + *at, "\n") + 1, end - *at);
        gm_buffer_append(out, text + *at, size);
        *at += size;
    }
}

void code_write(const code *self, bool is_retry, gm_buffer *out) {
    const language *row = self->language;
    const char *bare = self->bare.data;
    size_t at = 0;
    range found;
    gm_buffer_printf(out, "%s", row->header ? row->header : "");
    const bool wraps =
        is_retry && row->retry_class && self->chosen.language && !range_size(self->chosen.owner);
    if (is_retry && row->retry_header) {
        while (pattern_find("(\\s*(package|import|using)\\s[^;]*;)", bare, at, &found) &&
               found.start == at)
            write_up_to(self, &at, found.end, out);
        gm_buffer_printf(out, "%s%s", row->retry_header, wraps ? row->retry_class : "");
    }
    for (;;) {
        range next = {self->kept.size, self->kept.size};
        const char *replacement = NULL;
        for (const edit *each = row->edits; each < row->edits + GM_COUNT(row->edits); each++)
            if (pattern_find(each->pattern, bare, at, &found) && found.start < next.start)
                next = found, replacement = each->replacement;
        write_up_to(self, &at, next.start, out);
        if (!replacement) break;
        gm_buffer_printf(out, "%s", replacement);
        at = next.end;
    }
    gm_buffer_printf(out, wraps ? "\n}" : "\n");
}

/* ---- Helpers in other files ---- */

static bool defines(const code *self, const char *text, range name) {
    for (range item = {0}; range_size(name) && next_item(self, &item);)
        if (same_text(text, name, self->file.data, scan_item_name(self->bare.data, item)))
            return true;
    return false;
}

bool code_read_helpers(code *self, const char *path, const code *user, const char *name) {
    gm_error ignored;
    *self = (code){user->language, .is_source = true};
    if (text_load(path, &self->file, &ignored) || !strstr(self->file.data, name) ||
        !gm_buffer_append(&self->kept, self->file.data, self->file.size) ||
        !scan_bare(self->language, self->kept.data, &self->bare))
        return false;
    self->chosen.at = SIZE_MAX;
    for (range item = {0}; next_item(self, &item);)
        if (defines(user, self->file.data, scan_item_name(self->bare.data, item)))
            leave_out(self, item);
    drop_tests(self);
    return defines(self, name, (range){0, strlen(name)});
}

void code_free(code *self) {
    gm_buffer *const all[] = {&self->file, &self->kept, &self->bare, &self->others, &self->blocks};
    for (size_t i = 0; i < GM_COUNT(all); i++) gm_buffer_free(all[i]);
    *self = (code){0};
}
