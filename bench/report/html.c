#include "report/html.h"
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>gridmill results</title>\n<style>\n"
    "body { max-width: 62rem; margin: 0 auto; padding: 1rem 1rem 4rem; color: #1c2330;\n"
    "       background: #fff; font: 16px/1.5 system-ui, sans-serif }\n"
    "h1, h2, h3, p { max-width: 46rem; overflow-wrap: anywhere }\n"
    "h2 { max-width: none; margin-top: 2.5rem; border-bottom: 1px solid #d5d9e0 }\n"
    ".warning { padding: .5rem .75rem; background: #fff4dc; border-left: 4px solid #e69f00 }\n"
    ".wide { margin: 1rem 0; overflow-x: auto }\n"
    "svg { display: block; width: 100%; max-width: 800px; height: auto }\n"
    "table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .2rem .6rem; text-align: left; white-space: nowrap }\n"
    "th { border-bottom: 1px solid #8a93a3; vertical-align: bottom; white-space: normal }\n"
    "tr:nth-child(odd) td { background: #f3f5f8 }\n"
    ".number { text-align: right }\n"
    "@media (max-width: 30rem) { table { font-size: 12px } th, td { padding: .2rem .3rem } }\n"
    "</style>\n</head>\n<body>\n";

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

/* Writes text up to the end of the line or an unescaped `stop`, and returns that place. */
static const char *write_text(gm_buffer *out, const char *text, char stop) {
    for (; *text != '\n' && *text != stop; text++) {
        text += *text == '\\';
        html_escape(out, text, 1);
    }
    return text;
}

static const char *next_line(const char *text) {
    return strchr(text, '\n') + 1;
}

/* Each of these starts at its block's first line, and returns its last. */

static const char *write_table(gm_buffer *out, const char *line) {
    const char *rule = next_line(line);
    gm_buffer_printf(out, "<div class=\"wide\" tabindex=\"0\"><table>\n");
    for (const char *tag = "th";; tag = "td", line = next_line(line)) {
        gm_buffer_printf(out, "<tr>");
        for (const char *cell = line, *edge = rule; cell[1] != '\n';) {
            edge = strchr(edge + 1, '|');
            gm_buffer_printf(out, "<%s%s>", tag, edge[-1] == ':' ? " class=\"number\"" : "");
            cell = write_text(out, cell + 1, '|');
            gm_buffer_printf(out, "</%s>", tag);
        }
        gm_buffer_printf(out, "</tr>\n");
        if (line < rule) line = rule;
        if (*next_line(line) != '|') break;
    }
    gm_buffer_printf(out, "</table></div>\n");
    return line;
}

static const char *write_image(gm_buffer *out, const char *line, const char **svgs) {
    gm_buffer_printf(out, "<div class=\"wide\" role=\"img\" aria-label=\"");
    write_text(out, line + strlen("!["), ']');
    gm_buffer_printf(out, "\">\n%s</div>\n", *svgs);
    *svgs += strlen(*svgs) + 1;
    return line;
}

static const char *write_prose(gm_buffer *out, const char *line) {
    int level = (int)strspn(line, "#");
    char tag[] = {level ? 'h' : 'p', (char)(level ? '0' + level : 0), 0};
    bool warns = !strncmp(line, "Warning:", strlen("Warning:"));
    gm_buffer_printf(out, "<%s%s>", tag, warns ? " class=\"warning\"" : "");
    write_text(out, level ? line + level + 1 : line, '\n');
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
