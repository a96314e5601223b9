/* A report as it is written: Markdown and its plots, saved as they are or as one web page. */
#ifndef PAGE_H
#define PAGE_H

#include "output/plot.h"
#include "output/table.h"

/* Set `path` and zero the rest. After a failure it draws no more, and page_save() reports it. */
typedef struct page {
    const char *path;
    gm_buffer text;
    gm_buffer svgs, svg_names; /* each ends in a NUL */
    int depth;                 /* how far headings are demoted */
    gm_error error;
} page;

/* In both, all that is formatted is shown as plain text. */
GM_PRINTF(3) void page_heading(page *report, int level, const char *format, ...);
GM_PRINTF(2) void page_say(page *report, const char *format, ...);
/* Both free what they are given. `name` ends the plot's file name, with a number if taken. */
void page_table(page *report, table *grid);
void page_plot(page *report, plot *chart, const char *name, const char *description);

/* A path that ends in .md gets Markdown, with the plots as SVG files beside it; any other gets
 * HTML. Frees the page. */
gm_status page_save(page *report, gm_error *error);

#endif
