#include "output/html.h"
#include <string.h>

/* Where a table would not fit, each row becomes a block, and each cell shows its own heading. */
#define STACK(width, table)                                                                        \
    "@media (max-width: " width ") {\n"                                                            \
    "  " table " tr { display: flex; flex-wrap: wrap; padding: .25rem 0 }\n"                       \
    "  " table " tr:first-child, " table " td:empty { display: none }\n"                           \
    "  " table " td { text-align: left; overflow-wrap: anywhere }\n"                               \
    "  " table " td:first-child { width: 100%; font-weight: 600 }\n"                               \
    "  " table " td + td::before { content: attr(data-heading); display: block;\n"                 \
    "      color: #5a6373; font-size: 11px } }\n"

// clang-format off
static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>gridmill results</title>\n<style>\n"
    "body { max-width: 72rem; margin: 0 auto; padding: 1rem 1rem 4rem; color: #1c2330;\n"
    "       background: #fff; font: 16px/1.5 system-ui, sans-serif }\n"
    "h1, h2, h3, p { max-width: 46rem; overflow-wrap: anywhere }\n"
    "h2 { max-width: none; margin-top: 2.5rem; border-bottom: 1px solid #d5d9e0 }\n"
    ".warning { padding: .5rem .75rem; background: #fff4dc; border-left: 4px solid #e69f00 }\n"
    "div { margin: 1rem 0; overflow-x: auto }\n"
    "svg { display: block; width: 100%; max-width: 700px; height: auto }\n"
    "table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .2rem .5rem; text-align: left; vertical-align: top }\n"
    "th { border-bottom: 1px solid #8a93a3; vertical-align: bottom }\n"
    "tr:nth-child(2n + 3) { background: #f3f5f8 }\n"
    ".number { text-align: right }\n"
    "td.number { white-space: nowrap }\n"
    ".long { overflow-wrap: anywhere; min-width: 7em }\n"
    "small { display: block; color: #5a6373 }\n"
    STACK("66rem", ".many")
    STACK("44rem", ".several")
    "@media (max-width: 30rem) { [role=img] { margin: 1rem -1rem } }\n"
    "</style>\n</head>\n<body>\n";
// clang-format on

void html_escape(gm_buffer *out, const char *text, size_t size) {
    static const char special[] = "<>&\"", *const names[] = {"lt", "gt", "amp", "quot"};
    for (const char *end = text + size; text < end; text++) {
        const char *found = memchr(special, *text, GM_COUNT(names));
        if (found)
            gm_buffer_printf(out, "&%s;", names[found - special]);
        else
            gm_buffer_append(out, text, 1);
    }
}

/* Undoes Markdown's escapes. */
static void write_text(gm_buffer *out, const char *text, const char *end) {
    for (; text < end; text++) {
        text += *text == '\\';
        html_escape(out, text, 1);
    }
}

static const char *next_line(const char *text) {
    return strchr(text, '\n') + 1;
}

/* A cell is `| text `. Returns the `|` after it. */
static const char *end_of_cell(const char *cell) {
    for (cell++; *cell != '|'; cell++) cell += *cell == '\\';
    return cell;
}

/* A figure's interval gets a line of its own, and a list such as a+b may break after a plus. */
static void write_cell_text(gm_buffer *out, const char *text, const char *end, bool is_figure) {
    bool in_interval = false;
    for (; text < end; text++) {
        const bool opens = is_figure && *text == '(' && !in_interval;
        if (opens) gm_buffer_printf(out, "<small>");
        in_interval |= opens;
        text += *text == '\\';
        html_escape(out, text, 1);
        if (*text == '+' && !is_figure) gm_buffer_printf(out, "<wbr>");
    }
    if (in_interval) gm_buffer_printf(out, "</small>");
}

static void write_cell(gm_buffer *out, const char *cell, const char *heading, bool is_number) {
    enum { LONG = 24 }; /* a shorter cell is never broken within a word */
    const char *tag = cell == heading ? "th" : "td", *text = cell + 2, *end = end_of_cell(cell) - 1;
    gm_buffer_printf(out, "<%s class=\"%s%s\" data-heading=\"", tag, is_number ? "number" : "text",
                     end - text > LONG ? " long" : "");
    write_text(out, heading + 2, end_of_cell(heading) - 1);
    gm_buffer_printf(out, "\">");
    write_cell_text(out, text, end, is_number && cell != heading);
    gm_buffer_printf(out, "</%s>", tag);
}

/* Each of these starts at its block's first line, and returns its last. */

static const char *write_table(gm_buffer *out, const char *line) {
    const char *headings = line, *rule = next_line(line);
    size_t columns = 0;
    for (const char *cell = rule; cell[1] != '\n'; cell = end_of_cell(cell)) columns++;
    gm_buffer_printf(out, "<div tabindex=\"0\"><table class=\"%s\">\n",
                     columns > 6   ? "many"
                     : columns > 3 ? "several"
                                   : "few");
    for (;; line = next_line(line)) {
        gm_buffer_printf(out, "<tr>");
        for (const char *cell = line, *heading = headings, *edge = rule; cell[1] != '\n';
             cell = end_of_cell(cell), heading = end_of_cell(heading)) {
            edge = end_of_cell(edge);
            write_cell(out, cell, heading, edge[-1] == ':');
        }
        gm_buffer_printf(out, "</tr>\n");
        if (line < rule) line = rule;
        if (*next_line(line) != '|') break;
    }
    gm_buffer_printf(out, "</table></div>\n");
    return line;
}

static const char *write_image(gm_buffer *out, const char *line, const char **svgs) {
    gm_buffer_printf(out, "<div role=\"img\" aria-label=\"");
    write_text(out, line + strlen("!["), strchr(line, ']'));
    gm_buffer_printf(out, "\">\n%s</div>\n", *svgs);
    *svgs += strlen(*svgs) + 1;
    return line;
}

static const char *write_prose(gm_buffer *out, const char *line) {
    int level = (int)strspn(line, "#");
    char tag[] = {level ? 'h' : 'p', (char)(level ? '0' + level : 0), 0};
    bool warns = !strncmp(line, "Warning:", strlen("Warning:"));
    gm_buffer_printf(out, "<%s%s>", tag, warns ? " class=\"warning\"" : "");
    write_text(out, level ? line + level + 1 : line, strchr(line, '\n'));
    gm_buffer_printf(out, "</%s>\n", tag);
    return line;
}

void html_from_markdown(gm_buffer *out, const char *markdown, const char *svgs) {
    gm_buffer_printf(out, "%s", head);
    for (const char *line = markdown; *line; line = next_line(line)) {
        if (*line == '|')
            line = write_table(out, line);
        else if (!strncmp(line, "![", 2))
            line = write_image(out, line, &svgs);
        else if (*line != '\n')
            line = write_prose(out, line);
    }
    gm_buffer_printf(out, "</body>\n</html>\n");
}
