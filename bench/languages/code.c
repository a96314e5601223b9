#include "languages/code.h"
#include "languages/syntax.h"
#include "os/pattern.h"
#include "os/width.h"
#include "output/names.h"
#include <string.h>

static passage *passage_at(const code *self, unsigned line) {
    for (unsigned i = 0; i < self->text.passages->len; i++) {
        passage *each = &g_array_index(self->text.passages, passage, i);
        if (each->first <= line && line <= each->last) return each;
    }
    return NULL;
}

static unsigned definition(const code *self, unsigned index) {
    return g_array_index(self->definitions, unsigned, index);
}

static bool is_taken(const code *self, unsigned line) {
    const passage *around = passage_at(self, line);
    return around && around->is_taken && !self->is_dropped[line];
}

static void drop_item(code *self, unsigned first) {
    const unsigned last = item_end(&self->text, first);
    for (unsigned at = first; at <= last; at++) self->is_dropped[at] = true;
}

/* ---- Finding `solution` ---- */

/* A definition, and whether it has the signature that tells its language. */
typedef struct candidate {
    const language *language;
    bool has_signature;
} candidate;

/* Marks the lines on which a language sees a definition, unless an earlier one had a better claim.
 */
static void find_candidates(const code *self, const language *row, candidate *by_line) {
    g_autoptr(GString) all = g_string_new(NULL);
    for (unsigned at = 1; at <= self->text.count; at++)
        g_string_append_printf(all, "%s\n", passage_at(self, at) ? self->text.lines[at] : "");
    g_autofree char *masked = syntax_mask(row, all->str);
    const char *pattern = row->definition ? row->definition : row->signature;
    for (range found = {0}; pattern_find(pattern, masked, found.end, &found);) {
        const char *end = strchrnul(masked + found.end, '\n');
        const char *start = line_start(masked, found.start);
        const char *name = strstr(start, "solution");
        if (!name) break;
        g_autofree char *head = g_strndup(start, (size_t)(MAX(end, strchrnul(name, ')')) - start));
        candidate *place = &by_line[line_at(masked, (size_t)(name - masked))];
        if (place->has_signature) continue;
        if (pattern_matches(row->signature, head))
            *place = (candidate){.language = row, .has_signature = true};
        else if (self->text.form == FORM_SOURCE)
            *place = (candidate){.language = row};
    }
}

static void choose_definition(code *self, const char *path, unsigned line) {
    g_autofree candidate *by_line = g_new0(candidate, self->text.count + 1);
    self->language = language_of_name(path);
    for (const language *row = languages; row->name; row++)
        if (!self->language || row == self->language) find_candidates(self, row, by_line);
    for (unsigned at = 1; at <= self->text.count; at++) {
        if (!by_line[at].language) continue;
        g_array_append_val(self->definitions, at);
        const bool is_picked = !self->chosen && item_end(&self->text, at) >= line;
        const bool replaces = by_line[at].has_signature || !by_line[self->chosen].has_signature;
        const bool is_meant = line ? is_picked : replaces;
        if (is_meant) self->chosen = at;
    }
    if (self->chosen) self->language = by_line[self->chosen].language;
}

/* ---- What is taken first ---- */

/* The first line of the class or function at top level that holds the solution. */
static unsigned outer_start(const code *self) {
    char *const *lines = self->text.lines;
    unsigned first = self->chosen;
    for (unsigned at = first; at >= passage_at(self, self->chosen)->first; at--) {
        const bool opens = pattern_matches("^\\s*[a-z]", lines[at]);
        if (opens && line_indent(lines[at]) < line_indent(lines[first])) first = at;
    }
    return first;
}

/* Within one passage the language chooses among them, unless the user has. */
static void drop_other_solutions(code *self) {
    for (unsigned i = 0; i < self->definitions->len; i++) {
        const unsigned line = definition(self, i);
        const bool is_beside = passage_at(self, line) == passage_at(self, self->chosen);
        if (line != self->chosen && (self->is_picked || !is_beside)) drop_item(self, line);
    }
}

/* A later program may replace the picked one's helpers, so it becomes a passage apart. */
static void split_after_own(code *self) {
    if (definition(self, self->definitions->len - 1) == self->chosen) return;
    passage *own = passage_at(self, self->chosen);
    const passage rest = {.first = item_end(&self->text, outer_start(self)) + 1, .last = own->last};
    if (rest.first <= self->chosen || rest.first > rest.last) return;
    own->last = rest.first - 1;
    g_array_append_val(self->text.passages, rest);
}

static bool is_prose(const char *line) {
    return line_is_blank(line) || line_is_sentence(line);
}

/* Saves asking the toolchain about each line of a post's title and remarks. */
static void skip_sentences(const code *self, passage *run) {
    while (run->first < self->chosen && is_prose(self->text.lines[run->first])) run->first++;
    while (run->last > self->chosen && is_prose(self->text.lines[run->last])) run->last--;
}

/* Takes the passages that may hold helpers. Returns whether that is any more than before. */
static bool widen(code *self) {
    bool has_grown = false;
    for (unsigned i = 0; i < self->text.passages->len && !self->is_widened; i++) {
        passage *each = &g_array_index(self->text.passages, passage, i);
        if (each->is_taken || (each->tag && each->tag != self->language)) continue;
        each->is_taken = true;
        has_grown = true;
    }
    self->is_widened = true;
    return has_grown;
}

static bool refuse_language(const char *name, gm_error *error) {
    return fail(error, GM_BAD_INPUT,
                "we cannot run %s: make it a program that reads an instance and prints its "
                "answer, and pass that as 'cmd:COMMAND'",
                name);
}

bool code_read(code *self, const char *path, unsigned line, gm_error *error) {
    if (!text_load(&self->text, path, error)) return false;
    if (!language_of_name(path) && !text_may_be_post(path))
        return refuse_language("a file with this extension", error);
    self->definitions = g_array_new(false, false, sizeof(unsigned));
    self->is_dropped = g_new0(bool, self->text.count + 1);
    self->is_picked = line != 0;
    choose_definition(self, path, line);
    if (line && !self->chosen)
        return fail(error, GM_BAD_INPUT, "no `solution` is defined at line %u or after", line);
    if (!self->language)
        return fail(error, GM_BAD_INPUT,
                    "no `solution` in a language that we know is in it; give a source file its "
                    "extension, or run a program as 'cmd:COMMAND'");
    if (!self->language->folders) return refuse_language(self->language->name, error);

    const text_form form = self->text.form;
    if (self->is_picked || form == FORM_MARKDOWN) drop_other_solutions(self);
    if (self->is_picked) split_after_own(self);
    passage *own = passage_at(self, MAX(self->chosen, 1));
    own->is_taken = true;
    if (form == FORM_PLAIN) skip_sentences(self, own);
    if (form == FORM_NOTEBOOK) widen(self);
    return true;
}

void code_clear(code *self) {
    text_clear(&self->text);
    if (self->definitions) g_array_unref(self->definitions);
    g_free(self->is_dropped);
    *self = (code){0};
}

/* ---- Revising ---- */

/* Drops the tests if the failure lies in one. Their framework is seldom installed. */
static bool drop_tests(code *self, unsigned line) {
    g_autofree bool *before = g_memdup2(self->is_dropped, self->text.count + 1);
    for (unsigned at = 1; at <= self->text.count; at++) {
        if (!pattern_matches(self->language->tests, self->text.lines[at])) continue;
        const bool holds_solution = at <= self->chosen && self->chosen <= item_end(&self->text, at);
        if (holds_solution)
            self->is_dropped[at] = true;
        else
            drop_item(self, at);
    }
    if (self->is_dropped[line] && !before[line]) {
        self->had_tests = true;
        return true;
    }
    memcpy(self->is_dropped, before, self->text.count + 1);
    return false;
}

/* Moves an end of a plain text's run of lines past one that the toolchain refused. An indented line
 * is inside some other code, so a fault there is the code's own. */
static bool trim(const code *self, passage *run, unsigned line) {
    char *const *lines = self->text.lines;
    const bool is_inside =
        line_indent(lines[line]) > line_indent(lines[run->first]) && !line_is_sentence(lines[line]);
    const bool is_own = line >= self->chosen && line <= item_end(&self->text, self->chosen);
    if (is_inside || is_own) return false;
    if (line > self->chosen)
        run->last = line - 1;
    else if (line == run->first)
        run->first++;
    else
        run->first = line; /* the fault may lie with the prose before it */
    skip_sentences(self, run);
    return true;
}

bool code_revise(code *self, load_failure failure, unsigned line) {
    if (!is_taken(self, line)) return widen(self);
    if (drop_tests(self, line)) return true;
    passage *around = passage_at(self, line);
    if (self->chosen && around != passage_at(self, self->chosen)) {
        around->is_taken = false;
        return true;
    }
    /* A lone word, or a remark such as O(n), compiles and then fails as a name. */
    const bool is_remark = failure == FAILED_ON_NAME && !strpbrk(self->text.lines[line], "=.");
    const bool may_be_prose = failure == FAILED_TO_COMPILE || is_remark;
    const bool may_trim = self->text.form == FORM_PLAIN || (self->is_picked && code_is_cut(self));
    if (may_trim && may_be_prose && trim(self, around, line)) return true;
    return widen(self);
}

/* ---- What is taken ---- */

static bool is_left_out(const code *self, unsigned line) {
    return !is_taken(self, line) && !line_is_blank(self->text.lines[line]);
}

bool code_is_cut(const code *self) {
    if (self->text.form == FORM_NOTEBOOK) return true;
    for (unsigned at = 1; at <= self->text.count; at++)
        if (is_left_out(self, at)) return true;
    return false;
}

/* A post may indent all of a passage. */
static size_t margin_of(const code *self, const passage *around) {
    if (self->text.form == FORM_SOURCE) return 0;
    unsigned at = around->first;
    while (at < around->last && line_is_blank(self->text.lines[at])) at++;
    return line_indent(self->text.lines[at]);
}

char *code_text(const code *self) {
    GString *out = g_string_new(NULL);
    for (unsigned at = 1; at <= self->text.count; at++) {
        const char *line = self->text.lines[at];
        if (is_taken(self, at)) {
            const size_t margin = margin_of(self, passage_at(self, at));
            g_string_append(out, line + MIN(margin, line_indent(line)));
        }
        g_string_append_c(out, '\n');
    }
    return g_string_free(out, false);
}

char *code_describe_taken(const code *self) {
    GString *out = g_string_new("lines");
    const char *separator = " ";
    for (unsigned at = 1, first = 0, last = 0; at <= self->text.count + 1; at++) {
        if (at <= self->text.count && !is_left_out(self, at)) {
            if (line_is_blank(self->text.lines[at])) continue;
            if (!first) first = at;
            last = at;
        } else if (first) {
            g_string_append_printf(out, "%s%u", separator, first);
            if (last > first) g_string_append_printf(out, "-%u", last);
            separator = ", ";
            first = 0;
        }
    }
    if (self->text.is_renumbered) g_string_append(out, " of its cells put together");
    g_string_append_printf(out, " as %s", self->language->name);
    if (self->had_tests) g_string_append(out, ", without its tests");
    return g_string_free(out, false);
}

char *code_describe_definitions(const code *self) {
    enum { MAX_LISTED = 12 };
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    for (unsigned i = 0; i < MIN(self->definitions->len, MAX_LISTED); i++)
        add_once(lines, keep("%u", definition(self, i)));
    return g_strconcat(list_names(lines), self->definitions->len > MAX_LISTED ? " and more" : "",
                       NULL);
}
