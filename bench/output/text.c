/* A document for a terminal. */
#include "os/width.h"
#include "output/writers.h"
#include <string.h>

enum { GAP = 2 };

/* The parameters of a terminal's "select graphic rendition". */
#define PLAIN ""
#define BOLD "1"
#define UNDERLINED "4"
#define YELLOW "33"
static const char *const cell_styles[] = {
    [TONE_NEUTRAL] = PLAIN, [TONE_GOOD] = "32", [TONE_BAD] = "31"};
static const char *const conclusion_styles[] = {
    [TONE_NEUTRAL] = BOLD, [TONE_GOOD] = "1;32", [TONE_BAD] = "1;31"};

typedef struct terminal {
    GString *out;
    bool in_colour;
    size_t spaces; /* written only before more text, so that no line ends in them */
} terminal;

static void put(terminal *screen, const char *style, const char *text) {
    if (!*text) return;
    g_string_append_printf(screen->out, "%*s", (int)screen->spaces, "");
    screen->spaces = 0;
    if (screen->in_colour && *style)
        g_string_append_printf(screen->out, "\033[%sm%s\033[0m", style, text);
    else
        g_string_append(screen->out, text);
}

static void end_line(terminal *screen) {
    g_string_append_c(screen->out, '\n');
    screen->spaces = 0;
}

/* Lines after the first are indented as far as `lead` reaches. */
static void write_prose(terminal *screen, const char *style, const char *lead, const char *text) {
    g_auto(GStrv) lines = text_wrap(text, PAGE_WIDTH - strlen(lead));
    put(screen, style, lead);
    for (size_t i = 0; lines[i]; i++) {
        if (i > 0) screen->spaces = strlen(lead);
        put(screen, style, lines[i]);
        end_line(screen);
    }
}

/* ---- The widths of a table's columns ---- */

/* A table that is too wide gives up these in turn, until it fits. */
typedef enum squeeze {
    WRAP_NOTHING,
    WRAP_HEADINGS,
    WRAP_LONG_CELLS,
    WRAP_ALL,
    BREAK_WORDS
} squeeze;

enum { SHORT_CELL = 18, LONG_WORD = 24, NARROWEST = 6 };

static size_t widest_word(const char *text) {
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n", -1);
    size_t widest = 0;
    for (char **word = words; *word; word++) widest = MAX(widest, text_width(*word));
    return widest;
}

static size_t least_cell_width(const char *text, bool is_number, squeeze stage) {
    const size_t whole = text_width(text);
    const bool is_short = whole <= SHORT_CELL;
    if (stage <= WRAP_HEADINGS || (stage == WRAP_LONG_CELLS && is_short)) return whole;
    if (is_number) return widest_word(text);
    return MIN(widest_word(text), stage == BREAK_WORDS ? NARROWEST : LONG_WORD);
}

static size_t least_width(const table_column *column, squeeze stage) {
    size_t least = text_width(column->heading);
    if (stage > WRAP_NOTHING)
        least = least_cell_width(column->heading, false, MAX(stage, WRAP_ALL));
    for (size_t row = 0; row < column->cells->len; row++) {
        const bool is_number = column_cell(column, row)->is_number;
        least = MAX(least, least_cell_width(column_text(column, row), is_number, stage));
    }
    return least;
}

/* Narrows the widest of the columns that this stage lets shrink, until `excess` is gone. Returns
 * what is left of it. */
static size_t narrow(const table *grid, squeeze stage, size_t excess, size_t *widths) {
    const size_t count = grid->columns->len;
    g_autofree size_t *least = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) least[i] = least_width(table_column_at(grid, i), stage);
    for (; excess > 0; excess--) {
        size_t *widest = NULL;
        for (size_t i = 0; i < count; i++) {
            const bool is_wider = !widest || widths[i] > *widest;
            if (is_wider && widths[i] > least[i]) widest = &widths[i];
        }
        if (!widest) break;
        --*widest;
    }
    return excess;
}

static size_t wrapped_width(const char *text, size_t width) {
    g_auto(GStrv) lines = text_wrap(text, width);
    size_t widest = 0;
    for (char **line = lines; *line; line++) widest = MAX(widest, text_width(*line));
    return widest;
}

/* Wrapped lines seldom fill all that they were given. */
static size_t used_width(const table_column *column, size_t width) {
    size_t used = wrapped_width(column->heading, width);
    for (size_t row = 0; row < column->cells->len; row++)
        used = MAX(used, wrapped_width(column_text(column, row), width));
    return used;
}

/* Free them. */
static size_t *column_widths(const table *grid) {
    const size_t count = grid->columns->len;
    size_t *widths = g_new(size_t, count);
    size_t total = GAP * (count - 1);
    for (size_t i = 0; i < count; i++) {
        widths[i] = least_width(table_column_at(grid, i), WRAP_NOTHING);
        total += widths[i];
    }
    if (grid->may_be_wide || total <= PAGE_WIDTH) return widths;
    size_t excess = total - PAGE_WIDTH;
    for (squeeze stage = WRAP_HEADINGS; stage <= BREAK_WORDS; stage++)
        excess = narrow(grid, stage, excess, widths);
    for (size_t i = 0; i < count; i++) widths[i] = used_width(table_column_at(grid, i), widths[i]);
    return widths;
}

/* ---- Tables ---- */

#define HEADINGS SIZE_MAX /* in place of a row's number */

static void put_cell(terminal *screen, const table_column *column, size_t width, const char *style,
                     const char *text) {
    const size_t padding = width - MIN(width, text_width(text));
    if (column->is_number) screen->spaces += padding;
    put(screen, style, text);
    if (!column->is_number) screen->spaces += padding;
    screen->spaces += GAP;
}

/* Wrapped cells hang from the row's first line, and wrapped headings stand on the last. */
static void write_row(terminal *screen, const table *grid, const size_t *widths, size_t row) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    size_t height = 0;
    for (size_t i = 0; i < grid->columns->len; i++) {
        const table_column *column = table_column_at(grid, i);
        const char *text = row == HEADINGS ? column->heading : column_text(column, row);
        char **lines = text_wrap(text, widths[i]);
        height = MAX(height, g_strv_length(lines));
        g_ptr_array_add(cells, lines);
    }
    for (size_t line = 0; line < height; line++) {
        for (size_t i = 0; i < grid->columns->len; i++) {
            const table_column *column = table_column_at(grid, i);
            char **lines = g_ptr_array_index(cells, i);
            const size_t count = g_strv_length(lines);
            const size_t top = row == HEADINGS ? height - count : 0;
            const bool has_text = line >= top && line < top + count;
            const char *style =
                row == HEADINGS ? BOLD : cell_styles[column_cell(column, row)->mood];
            put_cell(screen, column, widths[i], style, has_text ? lines[line - top] : "");
        }
        end_line(screen);
    }
}

static void write_table(terminal *screen, const table *grid) {
    g_autofree size_t *widths = column_widths(grid);
    if (grid->caption) write_prose(screen, PLAIN, "", grid->caption);
    write_row(screen, grid, widths, HEADINGS);
    for (size_t row = 0; row < grid->rows; row++) {
        const char *group = table_group_at(grid, row);
        if (group && row > 0) end_line(screen);
        if (group) write_prose(screen, UNDERLINED, "", group);
        write_row(screen, grid, widths, row);
    }
}

/* ---- Blocks ---- */

static void write_block(terminal *screen, const document_block *block) {
    switch (block->type) {
    case BLOCK_HEADING:
        write_prose(screen, BOLD, "", block->text);
        break;
    case BLOCK_PARAGRAPH:
        write_prose(screen, PLAIN, "", block->text);
        break;
    case BLOCK_CONCLUSION:
        write_prose(screen, conclusion_styles[block->mood], "", block->text);
        break;
    case BLOCK_ITEM:
        write_prose(screen, PLAIN, "- ", block->text);
        break;
    case BLOCK_WARNING:
        write_prose(screen, YELLOW, "Warning: ", block->text);
        break;
    case BLOCK_CODE:
        put(screen, PLAIN, block->text);
        end_line(screen);
        break;
    case BLOCK_TABLE:
        write_table(screen, block->grid);
        break;
    case BLOCK_FIGURE:
        break;
    }
}

/* A blank line parts blocks, but for those that belong to the one before. */
static bool follows_closely(const document_block *before, const document_block *block) {
    if (before->type == BLOCK_HEADING) return block->type != BLOCK_HEADING;
    if (block->type == BLOCK_ITEM && before->type == BLOCK_ITEM) return true;
    const bool can_be_introduced = block->type == BLOCK_CODE || block->type == BLOCK_ITEM;
    return can_be_introduced && g_str_has_suffix(before->text, ":");
}

void write_text(const document *self, bool in_colour, GString *out) {
    terminal screen = {.out = out, .in_colour = in_colour};
    const document_block *before = NULL;
    for (size_t i = 0; i < self->blocks->len; i++) {
        const document_block *block = document_block_at(self, i);
        if (block->type == BLOCK_FIGURE) continue;
        if (before && !follows_closely(before, block)) end_line(&screen);
        write_block(&screen, block);
        before = block;
    }
}
