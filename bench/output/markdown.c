/* A document as GitHub's Markdown. */
#include "output/writers.h"
#include <string.h>

static void write_inline(const char *before, const char *text, const char *after, GString *out) {
    g_string_append(out, before);
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>|&~$#", *at)) g_string_append_c(out, '\\');
        g_string_append_c(out, g_ascii_isspace(*at) ? ' ' : *at);
    }
    g_string_append(out, after);
}

/* A paragraph that began with "- " or "1. " would be a list. */
static void write_prose(const char *lead, const char *text, GString *out) {
    const size_t digits = strspn(text, "0123456789");
    const char *marks = digits ? ".)" : "+-";
    const bool has_mark = text[digits] && strchr(marks, text[digits]);
    g_string_append(out, lead);
    if (has_mark && !g_ascii_isalnum(text[digits + 1])) {
        g_string_append_printf(out, "%.*s\\", (int)digits, text);
        text += digits;
    }
    write_inline("", text, "\n", out);
}

/* The fence is longer than any run of backticks within. */
static void write_code(const char *code, GString *out) {
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(code, fence->str)) g_string_append_c(fence, '`');
    g_string_append_printf(out, "%s\n%s\n%s\n", fence->str, code, fence->str);
}

static void write_table(const table *grid, GString *out) {
    const size_t count = grid->columns->len;
    if (grid->caption) write_inline("**", grid->caption, "**\n\n", out);
    for (size_t i = 0; i < count; i++)
        write_inline("| ", table_column_at(grid, i)->heading, " ", out);
    g_string_append(out, "|\n");
    for (size_t i = 0; i < count; i++)
        g_string_append(out, table_column_at(grid, i)->is_number ? "|--:" : "|---");
    g_string_append(out, "|\n");
    for (size_t row = 0; row < grid->rows; row++) {
        const char *group = table_group_at(grid, row);
        if (group) write_inline("| **", group, "** |\n", out);
        for (size_t i = 0; i < count; i++)
            write_inline("| ", column_text(table_column_at(grid, i), row), " ", out);
        g_string_append(out, "|\n");
    }
}

static void write_block(const document_block *block, const char *link_prefix, GString *out) {
    switch (block->type) {
    case BLOCK_HEADING:
        g_string_append_printf(out, "%.*s", block->level, "######");
        write_inline(" ", block->text, "\n", out);
        break;
    case BLOCK_PARAGRAPH:
        write_prose("", block->text, out);
        break;
    case BLOCK_CONCLUSION:
        write_inline("**", block->text, "**\n", out);
        break;
    case BLOCK_ITEM:
        write_prose("- ", block->text, out);
        break;
    case BLOCK_WARNING:
        write_inline("> **Warning:** ", block->text, "\n", out);
        break;
    case BLOCK_CODE:
        write_code(block->text, out);
        break;
    case BLOCK_TABLE:
        write_table(block->grid, out);
        break;
    case BLOCK_FIGURE:
        write_inline("![", block->text, "]", out);
        g_string_append_printf(out, "(%s%s.svg)\n", link_prefix, block->name);
        break;
    }
}

void write_markdown(const document *self, const char *link_prefix, GString *out) {
    const document_block *before = NULL;
    for (size_t i = 0; i < self->blocks->len; i++) {
        const document_block *block = document_block_at(self, i);
        if (block->type == BLOCK_FIGURE && !link_prefix) continue;
        const bool continues_list =
            before && before->type == BLOCK_ITEM && block->type == BLOCK_ITEM;
        if (before && !continues_list) g_string_append_c(out, '\n');
        write_block(block, link_prefix, out);
        before = block;
    }
}
