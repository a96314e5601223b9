/* Blocks of code inside prose. */
#include "languages/parts.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The language that the opening fence on this line is tagged as, or NULL. */
static const language *language_of_fence(const char *text, size_t at) {
    const char *tag = text + scan_line(text, at).start;
    tag += strspn(tag, " >`~{%<.");
    if (!strncmp(tag, "highlight ", strlen("highlight "))) tag += strlen("highlight ");
    return language_of_tag(tag, strcspn(tag, " }\n"));
}

/* A fence inside a quotation has its mark on every line. */
static void drop_quotes(code *self, range block) {
    for (range mark = {.end = block.start};
         pattern_find("^ *>", self->file.data, mark.end, &mark) && mark.start < block.end;)
        leave_out(self, mark);
}

/* Jekyll and Hugo have fences of their own, such as {% highlight java %}. */
const language *find_fences(code *self) {
    const char *text = self->file.data;
    const language *hint = NULL;
    range opening, closing = {0};
    while (pattern_find("^[ >]*(```+|~~~+|\\{[{%< ]+highlight)[^`\n]*$", text, closing.end,
                        &opening)) {
        const size_t start = scan_line(text, opening.end).end;
        leave_out(self, (range){closing.start, start});
        closing.end = start;
        do {
            if (!pattern_find("(```+|~~~+|\\{[{%< ]+(end|/ *)highlight.*) *$", text, closing.end,
                              &closing))
                closing = (range){self->file.size, self->file.size};
        } while (range_size(closing) && text[closing.start] != text[opening.start]);
        gm_buffer_append(&self->blocks, &(range){start, closing.start}, sizeof(range));
        if (scan_matches("^>", text, scan_line(text, start)))
            drop_quotes(self, (range){start, closing.start});
        const language *tagged = language_of_fence(text, start);
        if (tagged && memmem(text + start, closing.start - start, "solution", strlen("solution")))
            hint = tagged;
        self->is_fenced = true;
    }
    if (self->is_fenced) leave_out(self, (range){closing.start, self->file.size});
    return hint;
}

/* A web page may number the lines of its code. The numbers count up from 1, and end in one column.
 */
void drop_line_numbers(code *self) {
    const char *text = self->kept.data;
    for (range first = {0}; pattern_find("^( *0*1)[^0-9]", text, first.end, &first);) {
        size_t ends[2] = {first.end, 0}, count = 1;
        for (size_t at = scan_line(text, first.start).end; text[at];
             at = scan_line(text, at + 1).end) {
            char *end;
            if (!isdigit((unsigned char)text[at + 1 + strspn(text + at + 1, " ")]) ||
                strtoul(text + at + 1, &end, 10) != count + 1)
                break;
            ends[1] = (size_t)(end - text), count++;
        }
        const range numbered = {first.start, scan_line(text, gm_max(ends[0], ends[1])).end};
        if (count < 3 ||
            !memmem(text + numbered.start, range_size(numbered), "solution", strlen("solution")) ||
            text[first.end] == '.')
            continue;
        for (size_t at = numbered.start; at < numbered.end; at = scan_line(text, at).end + 1) {
            const size_t start = at + strspn(text + at, " ");
            leave_out(self, (range){start, start + strspn(text + start, "0123456789")});
        }
    }
}

void find_runs(code *self) {
    range run = {0}, item = {0};
    for (bool more = true; more;) {
        more = next_item(self, &item);
        if (more && (scan_is_code(self->bare.data, scan_line(self->bare.data, item.start)) ||
                     range_holds(item, self->chosen.at))) {
            run = (range){range_size(run) ? run.start : item.start, item.end};
            continue;
        }
        if (range_size(run)) gm_buffer_append(&self->blocks, &run, sizeof run);
        run = (range){0};
        leave_out(self, item);
    }
}

void drop_foreign_blocks(code *self) {
    const char *text = self->file.data;
    EACH_OF (range, block, self->blocks) {
        const language *tagged = self->is_fenced ? language_of_fence(text, block->start) : NULL;
        const range first = scan_next_line(self->bare.data, block->start);
        bool is_foreign = (tagged && strcmp(tagged->name, self->language->name) != 0) ||
                          (!self->is_notebook && !scan_is_code(self->bare.data, first));
        EACH_OF (definition, other, self->others)
            is_foreign |=
                other->language != self->chosen.language && range_holds(*block, other->at);
        if (is_foreign && !range_holds(*block, self->chosen.at)) leave_out(self, *block);
    }
}
