/*
 * gnuplot gives meaning to quotes, backquotes, @, %, ^, _ and more, so it never sees a plot's
 * texts. Its script holds a placeholder of the same width, such as `~3____` for text 3, and the
 * text replaces that in the finished SVG.
 */
#include "output/plot.h"
#include "os/pattern.h"
#include "os/process.h"
#include "os/width.h"
#include "output/figures.h"
#include "output/names.h"
#include <math.h>
#include <stdarg.h>
#include <string.h>

/* In pixels. A plot is narrow enough to be read when a phone scales it down. */
enum { WIDTH = 560, LINE = 18, LETTER = 7, VALUES = 76, AXIS = 56, CURVES = 340 };
/* In letters: the most that a text may take, before it loses its middle. */
enum { MAX_TITLE = 64, MAX_KEY = 52, MAX_LABEL = 32 };

/* Okabe and Ito's, which the colour-blind can tell apart, and a purple. */
static const unsigned colours[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                   0xe69f00, 0x56b4e9, 0x6a3d9a};

struct plot {
    plot_style style;
    GArray *points;             /* their texts are interned, so equal ones are the same pointer */
    GPtrArray *series, *labels; /* each once, by first appearance */
};

// NOLINTBEGIN(bugprone-macro-parentheses): `point` is being declared
#define EACH_POINT(point, chart)                                                                   \
    for (const plot_point *point = (const plot_point *)(chart)->points->data;                      \
         point < (const plot_point *)(chart)->points->data + (chart)->points->len; point++)
// NOLINTEND(bugprone-macro-parentheses)

plot *plot_new(plot_style style) {
    if (!style.figure) style.figure = figure_of;
    plot *chart = g_new(plot, 1);
    *chart = (plot){.style = style,
                    .points = g_array_new(false, false, sizeof(plot_point)),
                    .series = g_ptr_array_new(),
                    .labels = g_ptr_array_new()};
    return chart;
}

void plot_free(plot *chart) {
    if (!chart) return;
    g_array_unref(chart->points);
    g_ptr_array_unref(chart->series);
    g_ptr_array_unref(chart->labels);
    g_free(chart);
}

static const char *add_name(GPtrArray *names, const char *text) {
    g_autofree char *clean = printable(text);
    return add_once(names, clean);
}

static bool fits_axis(double value) {
    return value > 1e-15 && value < 1e15;
}

void plot_add(plot *chart, plot_point point) {
    if (!fits_axis(point.value)) return;
    if (!fits_axis(point.low)) point.low = point.value;
    if (!fits_axis(point.high)) point.high = point.value;
    point.series = add_name(chart->series, point.series);
    point.label = add_name(chart->labels, point.label);

    bool continues_curve = point.position >= 0 && point.position < 1e18;
    EACH_POINT (earlier, chart)
        if (earlier->series == point.series && earlier->position >= point.position)
            continues_curve = false;
    if (!continues_curve) chart->style.position_title = NULL;
    g_array_append_val(chart->points, point);
}

bool plot_is_empty(const plot *chart) {
    return chart->points->len == 0;
}

/* ---- The script ---- */

typedef struct script {
    const plot *chart;
    GString *commands;
    GPtrArray *texts; /* by their placeholders' numbers */
} script;

GM_PRINTF(2) static void put(script *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(out->commands, format, arguments);
    va_end(arguments);
}

/* Free it. */
static char *without_middle(const char *text, size_t max_width) {
    const size_t width = text_width(text), tail = max_width / 3;
    if (width <= max_width) return g_strdup(text);
    const int head_size = (int)(text_skip(text, max_width - tail - 1) - text);
    return g_strdup_printf("%.*s…%s", head_size, text, text_skip(text, width - tail));
}

/* The placeholder for a text, in quotes. */
static const char *quoted(script *out, const char *text, size_t max_width) {
    char *shown = without_middle(text, max_width);
    g_autoptr(GString) placeholder = g_string_new(NULL);
    g_string_printf(placeholder, "~%u", out->texts->len);
    while (placeholder->len < text_width(shown)) g_string_append_c(placeholder, '_');
    g_ptr_array_add(out->texts, shown);
    return keep("'%s'", placeholder->str);
}

static size_t widest_label(const plot *chart) {
    size_t widest = 0;
    EACH_POINT (point, chart) widest = MAX(widest, text_width(point->label));
    return MIN(widest, MAX_LABEL);
}

static void write_start(script *out, size_t height) {
    put(out, "set encoding utf8\n");
    put(out, "set terminal svg size %d,%zu font 'sans-serif,13' noenhanced background 'white'\n",
        WIDTH, height);
    put(out, "set border 3 lc '#555555'\nset tics nomirror scale 0 textcolor '#222222'\n");
    put(out, "set errorbars 0.6\n");
}

/* Some five marks across, as more would run into one another. */
static void write_linear_marks(script *out, char axis, double from, double to) {
    const double least = (to - from) / 6, unit = pow(10, floor(log10(least)));
    double step = 2 * unit;
    if (least > 2 * unit) step = 5 * unit;
    if (least > 5 * unit) step = 10 * unit;
    put(out, "set %ctics %g\n", axis, step);
}

/* At powers of ten, and where there are few of those also at two and five times each. */
static void write_logarithmic_marks(script *out, char axis, double from, double to) {
    static const int digits[] = {1, 2, 5};
    const double decades = log10(to / from);
    const size_t digit_count = decades < 2.3 ? GM_COUNT(digits) : 1;
    const int stride = (int)ceil(decades / (axis == 'x' ? 5 : 10));
    put(out, "set logscale %c\nset %ctics ('' %g)\n", axis, axis, from / 2);
    for (int power = stride * (int)floor(log10(from) / stride); power <= log10(to); power += stride)
        for (size_t i = 0; i < digit_count; i++) {
            const double mark = digits[i] * pow(10, power);
            const char *text = mark < 1000 ? keep("%g", mark) : figure_of(mark);
            put(out, "set %ctics add ('%s' %g)\n", axis, text, mark);
        }
}

/* The axis is linear if the values lie close together. Returns whether it is logarithmic. */
static bool write_value_axis(script *out, char axis) {
    double low = INFINITY, high = 0;
    EACH_POINT (point, out->chart) {
        const double parity = axis == 'x' ? 1 : point->position;
        const double also_shown = out->chart->style.parity ? parity : point->value;
        low = fmin(low, fmin(point->low, also_shown));
        high = fmax(high, fmax(point->high, also_shown));
    }
    const double spread = fmax(high / low, 1.1), margin = pow(spread, 0.06);
    const double from = low / margin, to = high * margin;
    put(out, "set %clabel %s\n", axis, quoted(out, out->chart->style.value_title, MAX_TITLE));
    put(out, "set %crange [%g:%g]\nset grid %ctics lc '#cccccc'\n", axis, from, to, axis);
    const bool is_logarithmic = spread >= 8;
    if (is_logarithmic)
        write_logarithmic_marks(out, axis, from, to);
    else
        write_linear_marks(out, axis, from, to);
    return is_logarithmic;
}

/* ---- Rows. All text stands clear of the plotted area, so that no line runs through it. ---- */

/* Rows of the same label have the same colour. */
static unsigned row_colour(const plot *chart, const plot_point *point) {
    unsigned position = 0;
    if (!chart->style.joined) g_ptr_array_find(chart->labels, point->label, &position);
    return colours[position % GM_COUNT(colours)];
}

/* Its heading goes on line `heading`, and its points into `data`. Returns the next free line. */
static size_t write_row_series(script *out, const char *series, size_t heading, GString *data) {
    const plot *chart = out->chart;
    put(out,
        "set object rect from screen 0, first %zu - 0.5 to screen 1, first %zu + 0.5 "
        "front noclip fc '#e9edf3' fs solid noborder\n",
        heading, heading);
    put(out, "set label %s at screen 0.01, first %zu front\n", quoted(out, series, MAX_TITLE),
        heading);
    size_t line = heading + 1;
    EACH_POINT (point, chart) {
        if (point->series != series) continue;
        put(out, "set ytics add (%s %zu)\n", quoted(out, point->label, MAX_LABEL), line);
        put(out, "set label %s at screen 0.99, first %zu right\n",
            quoted(out, chart->style.figure(point->value), MAX_LABEL), line);
        g_string_append_printf(data, "%g %zu %g %g %u\n", point->value, line, point->low,
                               point->high, row_colour(chart, point));
        line++;
    }
    g_string_append_c(data, '\n'); /* so that it is not joined to the next series */
    if (chart->style.parity)
        put(out, "set arrow from 1, %zu + 0.5 to 1, %zu - 0.5 nohead lc '#555555'\n", heading,
            line);
    return line;
}

static void write_rows(script *out) {
    const plot *chart = out->chart;
    const size_t lines = chart->series->len + chart->points->len, height = lines * LINE + AXIS;
    write_start(out, height);
    write_value_axis(out, 'x');
    put(out, "set lmargin at screen %g\n", (double)(widest_label(chart) + 3) * LETTER / WIDTH);
    put(out, "set rmargin at screen %g\n", 1 - (double)VALUES / WIDTH);
    put(out, "set tmargin at screen 1\nset bmargin at screen %g\n", AXIS / (double)height);
    put(out, "set yrange [%zu - 0.5:-0.5]\nset ytics ('' 0)\nset border 1\n", lines);

    g_autoptr(GString) data = g_string_new(NULL);
    size_t line = 0;
    for (size_t i = 0; i < chart->series->len; i++)
        line = write_row_series(out, chart->series->pdata[i], line, data);
    put(out, "$rows << END\n%sEND\n", data->str);
    put(out, "plot $rows using 1:2:3:4:5 with %s lc rgb variable lw 1.5 pt 7 ps 0.6 notitle\n",
        chart->style.joined ? "xerrorlines" : "xerrorbars");
}

/* ---- Curves ---- */

static const plot_point *leftmost_after(const plot *chart, double position) {
    const plot_point *found = NULL;
    EACH_POINT (point, chart) {
        const bool is_further_left = !found || point->position < found->position;
        if (point->position > position && is_further_left) found = point;
    }
    return found;
}

static void write_position_axis(script *out, bool values_are_logarithmic) {
    const plot *chart = out->chart;
    double low = INFINITY, high = 0;
    EACH_POINT (point, chart) {
        low = fmin(low, point->position);
        high = fmax(high, point->position);
    }
    /* The parity line is straight if both axes are alike. */
    const bool wants_logarithm = chart->style.parity ? values_are_logarithmic : high >= 8 * low;
    const bool is_logarithmic = wants_logarithm && low > 0;
    const double span = fmax(is_logarithmic ? log(high / low) : high - low, 0.5);
    const double margin = span / 20;
    put(out, "set xlabel %s\n", quoted(out, chart->style.position_title, MAX_TITLE));
    if (is_logarithmic)
        put(out, "set logscale x\nset xrange [%.17g:%.17g]\n", low / exp(margin),
            high * exp(margin));
    else
        put(out, "set xrange [%.17g:%.17g]\n", low - margin, high + margin);

    /* From the left, name each position that has room for its label. */
    const double room = span * (double)(widest_label(chart) + 1) * LETTER / (0.7 * WIDTH);
    put(out, "set xtics ('' %g)\n", low);
    for (const plot_point *point = leftmost_after(chart, -1); point;) {
        const double at = point->position;
        put(out, "set xtics add (%s %.17g)\n", quoted(out, point->label, MAX_LABEL), at);
        point = leftmost_after(chart, is_logarithmic ? at * exp(room) : at + room);
    }
}

static void write_curves(script *out) {
    const plot *chart = out->chart;
    const size_t count = chart->series->len, keys = chart->style.parity ? count + 1 : count;
    write_start(out, CURVES + LINE * keys);
    write_position_axis(out, write_value_axis(out, 'y'));
    for (size_t i = 0; i < count; i++) {
        put(out, "$series%zu << END\n", i);
        EACH_POINT (point, chart)
            if (point->series == chart->series->pdata[i])
                put(out, "%.17g %g %g %g\n", point->position, point->value, point->low,
                    point->high);
        put(out, "END\n");
    }
    put(out, "set key above left vertical Left reverse samplen 2\nplot ");
    if (chart->style.parity) put(out, "x title 'ideal' lc '#555555' dt 2, ");
    for (size_t i = 0; i < count; i++) {
        const size_t filled_shape = 5 + 2 * ((i + 1) % 5);
        put(out, "$series%zu using 1:2:3:4 with yerrorlines lc '#%06x' lw 1.5 pt %zu ps 0.6 ", i,
            colours[i % GM_COUNT(colours)], filled_shape);
        put(out, "title %s%s", quoted(out, chart->series->pdata[i], MAX_KEY),
            i + 1 < count ? ", " : "\n");
    }
}

/* ---- Drawing ---- */

/* Makes the ids unique within a page, and puts in the texts. */
static char *finish_svg(const char *drawn, const char *name, const GPtrArray *texts) {
    GString *svg = g_string_new(drawn);
    range found = {0};
    while (pattern_find(" id=['\"]|href='#|url\\(#", svg->str, found.end, &found))
        g_string_insert(svg, (gssize)found.end, keep("%s-", name));
    for (size_t from = 0; pattern_find("~[0-9]+_*", svg->str, from, &found);) {
        const size_t number = g_ascii_strtoull(svg->str + found.start + strlen("~"), NULL, 10);
        g_autofree char *escaped = g_markup_escape_text(texts->pdata[number], -1);
        range_replace(svg, found, escaped);
        from = found.start + strlen(escaped);
    }
    return g_string_free(svg, false);
}

char *plot_draw(const plot *chart, const char *name, gm_error *error) {
    if (!process_can_start("gnuplot")) {
        fail(error, GM_IO_ERROR,
             "gnuplot draws the plots, and it is not in $PATH; on Debian or Ubuntu, install "
             "gnuplot-nox");
        return NULL;
    }
    g_autoptr(GString) commands = g_string_new(NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    script out = {.chart = chart, .commands = commands, .texts = texts};
    if (chart->style.position_title)
        write_curves(&out);
    else
        write_rows(&out);

    const process_options gnuplot = {
        .argv = PROCESS_WORDS("gnuplot", "--default-settings", "/dev/stdin"),
        .input = commands->str};
    g_autoptr(GString) drawn = g_string_new(NULL);
    if (!process_run(&gnuplot, drawn, error)) return NULL;
    const char *element = strstr(drawn->str, "<svg");
    if (element) return finish_svg(element, name, texts);
    fail(error, GM_IO_ERROR, "gnuplot wrote no SVG");
    return NULL;
}
