/* Documents as files, and how we know such a file again. */
#include "os/pattern.h"
#include "output/names.h"
#include "output/writers.h"
#include <string.h>

/* ---- Kinds of file. Those that 1.1.0 wrote have no mark, and are known by how they start. ---- */

static bool is_our_html(const char *content, size_t size) {
    (void)size;
    return g_str_has_prefix(content, "<!DOCTYPE html>\n" GENERATED_MARK) ||
           pattern_matches("\\A<!DOCTYPE html>\n(.*\n){4}<title>gridmill results</title>\n<style>\n"
                           "body \\{ max-width: ",
                           content);
}

static bool is_our_markdown(const char *content, size_t size) {
    (void)size;
    return g_str_has_prefix(content, GENERATED_MARK) ||
           pattern_matches("\\A# gridmill results\n\n(## .*\n\n)?From .*, measured at ", content);
}

/* gnuplot by itself writes an XML declaration first, and nothing before the canvas's id. */
static bool is_our_svg(const char *content, size_t size) {
    (void)size;
    return g_str_has_prefix(content, GENERATED_MARK) ||
           pattern_matches("\\A<svg\\s[^>]*>\\s*<title>Gnuplot</title>\\s*<desc>.*</desc>\\s*"
                           "<g id=\"[a-z0-9-]+-gnuplot_canvas\">",
                           content);
}

static const file_kind html_kind = {.name = "a web page that gridmill wrote",
                                    .matches = is_our_html};
static const file_kind markdown_kind = {.name = "a Markdown page that gridmill wrote",
                                        .matches = is_our_markdown};
const file_kind svg_file_kind = {.name = "a figure that gridmill drew", .matches = is_our_svg};

const file_kind *document_file_kind(const char *path) {
    return path_has_extension(path, ".md") ? &markdown_kind : &html_kind;
}

/* ---- Saving ---- */

bool svg_save(const char *svg, const char *path, gm_error *error) {
    g_autofree char *marked = g_strconcat(GENERATED_MARK, svg, NULL);
    return file_save(path, &svg_file_kind, marked, strlen(marked), error);
}

/* The figures, each drawn and with a name of its own. */
static GPtrArray *draw_figures(document *self, gm_error *error) {
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < self->blocks->len; i++) {
        document_block *block = document_block_at(self, i);
        if (block->type != BLOCK_FIGURE) continue;
        block->name = add_numbered(names, block->name, "-");
        if (!block->svg) block->svg = plot_draw(block->chart, block->name, error);
        if (!block->svg) return NULL;
        g_ptr_array_add(figures, block);
    }
    return g_steal_pointer(&figures);
}

/* What the paths of a page's figures start with, so that they differ from any other page's: a.md
 * has a.speedup.svg. A folder's README.md has plain speedup.svg. */
static const char *figure_prefix(const char *path) {
    const char *file = basename(path);
    const char *dropped = g_str_equal(file, "README.md") ? file : "md";
    return keep("%.*s", (int)(strlen(path) - strlen(dropped)), path);
}

static const char *figure_path(const char *page_path, const document_block *figure) {
    return keep("%s%s.svg", figure_prefix(page_path), figure->name);
}

static bool save_markdown(const document *self, const GPtrArray *figures, const char *path,
                          gm_error *error) {
    if (!file_check_output(path, &markdown_kind, error)) return false;
    for (size_t i = 0; i < figures->len; i++)
        if (!file_check_output(figure_path(path, figures->pdata[i]), &svg_file_kind, error))
            return false;
    for (size_t i = 0; i < figures->len; i++) {
        const document_block *figure = figures->pdata[i];
        if (!svg_save(figure->svg, figure_path(path, figure), error)) return false;
    }

    g_autofree char *link_prefix = g_uri_escape_string(basename(figure_prefix(path)), NULL, false);
    g_autoptr(GString) page = g_string_new(GENERATED_MARK "\n");
    write_markdown(self, link_prefix, page);
    return file_save(path, &markdown_kind, page->str, page->len, error);
}

bool document_save(document *self, const char *path, gm_error *error) {
    g_autoptr(GPtrArray) figures = draw_figures(self, error);
    if (!figures) return false;
    if (path_has_extension(path, ".md")) return save_markdown(self, figures, path, error);
    g_autoptr(GString) page = g_string_new(NULL);
    write_html(self, page);
    return file_save(path, &html_kind, page->str, page->len, error);
}
