/* What the files behind code.h share. */
#ifndef PARTS_H
#define PARTS_H

#include "languages/code.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared */
#define EACH_OF(type, item, buffer)                                                                \
    for (const type *item = (const type *)(buffer).data;                                           \
         (buffer).size && (const char *)(item) < (buffer).data + (buffer).size; (item)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* ---- parts.c ---- */

void leave_out(code *self, range part);
/* Steps through the items at top level, from a zeroed range on. A line of prose counts as one. */
bool next_item(const code *self, range *item);
range item_around(const code *self, size_t at);
/* An empty range if no block holds it. */
range block_around(const code *self, size_t at);
/* The characters that are not blank. */
size_t count_letters(const char *text, range part);
bool same_text(const char *one_text, range one, const char *other_text, range other);

/* ---- prose.c ---- */

/* Keeps what is in Markdown's fences. Returns the language that one with a `solution` is tagged as.
 */
const language *find_fences(code *self);
/* Keeps the runs of code in plain text. */
void find_runs(code *self);
void drop_line_numbers(code *self);
/* Beside the solution's own block, only those that may hold its imports and helpers stay. */
void drop_foreign_blocks(code *self);

/* ---- choose.c ---- */

/* Sets `language`, `bare`, `chosen` and `others` from `kept`. `hint` may be NULL. */
gm_status choose_solution(code *self, const language *hint, unsigned line, gm_error *error);
/* Leaves out the other solutions, and helpers whose names are taken. */
void drop_clashes(code *self);

#endif
