#include "output/plot.h"
#include "output/table.h"
#include "os/process.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* In pixels. A plot is narrow enough to be read when a phone scales it down. */
enum { WIDTH = 560, LINE = 18, LETTER = 7, VALUES = 76, AXIS = 56, CURVES = 340 };
/* In letters: the most that a series' name or another label may take. */
enum { SERIES_LETTERS = 64, LABEL_LETTERS = 32 };

typedef struct plot_point {
    size_t series, label; /* numbers among the plot's names */
    size_t colour;        /* of a row: the same for every row of its label */
    double position;
    estimate value;
} plot_point;

/* Okabe and Ito's, which the colour-blind can tell apart, and a purple. */
static const unsigned colours[] = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                   0xe69f00, 0x56b4e9, 0x6a3d9a};

typedef struct script {
    const plot *chart;
    const plot_point *points, *end;
    size_t series; /* how many there are */
    gm_buffer text;
} script;

static bool starts_series(const script *out, const plot_point *point) {
    const plot_point *first = out->points;
    while (first->series != point->series) first++;
    return first == point;
}

static void write_start(script *out, size_t height) {
    gm_buffer_printf(
        &out->text,
        "set encoding utf8\n"
        "set terminal svg size %d,%zu font 'sans-serif,13' noenhanced background 'white'\n"
        "set border 3 lc '#555555'\nset tics nomirror scale 0 textcolor '#222222'\n"
        "set errorbars 0.6\n",
        WIDTH, height);
}

/* The axis is linear if the values lie close together. Returns whether it is logarithmic. */
static bool write_value_axis(script *out, char axis) {
    double low = INFINITY, high = 0;
    for (const plot_point *point = out->points; point < out->end; point++) {
        const double marked = !out->chart->parity ? NAN : axis == 'x' ? 1 : point->position;
        low = fmin(low, fmin(point->value.low, marked));
        high = fmax(high, fmax(point->value.high, marked));
    }
    const double spread = fmax(high / low, 1.1), margin = pow(spread, 0.06);
    const double from = low / margin, to = high * margin;
    gm_buffer_printf(&out->text,
                     "set %clabel '%s'\nset %crange [%g:%g]\nset grid %ctics lc '#cccccc'\n", axis,
                     out->chart->value_title, axis, from, to, axis);

    /* Some five marks across, as more would run into one another. */
    if (spread < 8) {
        const double least = (to - from) / 6, unit = pow(10, floor(log10(least)));
        gm_buffer_printf(&out->text, "set %ctics %g\n", axis,
                         unit * (least > 5 * unit   ? 10
                                 : least > 2 * unit ? 5
                                                    : 2));
        return false;
    }
    const double decades = log10(to / from);
    const int stride = (int)ceil(decades / (axis == 'x' ? 5 : 10));
    gm_buffer_printf(&out->text, "set logscale %c\nset %ctics ('' %g", axis, axis, from / 2);
    for (int power = stride * (int)floor(log10(from) / stride); power <= log10(to); power += stride)
        for (int digit = 1; digit <= (decades < 2.3 ? 5 : 1); digit += digit == 1 ? 1 : 3) {
            const double mark = digit * pow(10, power);
            figure text = figure_of(mark);
            if (mark < 1000) snprintf(text.text, sizeof text.text, "%g", mark);
            gm_buffer_printf(&out->text, ", '%s' %g", text.text, mark);
        }
    gm_buffer_printf(&out->text, ")\n");
    return true;
}

/* ---- Rows. All text stands clear of the plotted area, so that no line runs through it. ---- */

/* Returns the line after the series. */
static size_t write_row_texts(script *out, size_t series, size_t line) {
    const plot *chart = out->chart;
    gm_buffer_printf(&out->text,
                     "set object rect from screen 0, first %zu - 0.5 to screen 1, first %zu + 0.5 "
                     "front noclip fc '#e9edf3' fs solid noborder\nset label ",
                     line, line);
    labels_quote(&chart->names, series, SERIES_LETTERS, &out->text);
    gm_buffer_printf(&out->text, " at screen 0.01, first %zu front\n", line);
    const size_t heading = line++;
    for (const plot_point *point = out->points; point < out->end; point++) {
        if (point->series != series) continue;
        gm_buffer_printf(&out->text, "set ytics add (");
        labels_quote(&chart->names, point->label, LABEL_LETTERS, &out->text);
        gm_buffer_printf(&out->text, " %zu)\nset label '%s%s' at screen 0.99, first %zu right\n",
                         line, figure_of(point->value.value).text, chart->unit ? chart->unit : "",
                         line);
        line++;
    }
    if (chart->parity)
        gm_buffer_printf(&out->text,
                         "set arrow from 1, %zu + 0.5 to 1, %zu - 0.5 nohead lc '#555555'\n",
                         heading, line);
    return line;
}

/* A blank line parts the series, so that they are not joined to one another. */
static void write_row_data(script *out) {
    size_t line = 0;
    gm_buffer_printf(&out->text, "$rows << END\n");
    for (const plot_point *first = out->points; first < out->end; first++) {
        if (!starts_series(out, first)) continue;
        line++;
        for (const plot_point *point = first; point < out->end; point++)
            if (point->series == first->series)
                gm_buffer_printf(
                    &out->text, "%g %zu %g %g %u\n", point->value.value, line++, point->value.low,
                    point->value.high,
                    colours[out->chart->joined ? 0 : point->colour % GM_COUNT(colours)]);
        gm_buffer_printf(&out->text, "\n");
    }
    gm_buffer_printf(&out->text, "END\n");
}

static void write_rows(script *out) {
    const size_t lines = out->series + (size_t)(out->end - out->points);
    const size_t height = lines * LINE + AXIS;
    size_t widest = 0;
    for (const plot_point *point = out->points; point < out->end; point++)
        widest = gm_max(widest, labels_width(&out->chart->names, point->label));
    write_start(out, height);
    write_value_axis(out, 'x');
    gm_buffer_printf(&out->text,
                     "set lmargin at screen %g\nset rmargin at screen %g\n"
                     "set tmargin at screen 1\nset bmargin at screen %g\n"
                     "set yrange [%zu - 0.5:-0.5]\nset ytics ('' 0)\nset border 1\n",
                     (double)(gm_min(widest, LABEL_LETTERS) + 3) * LETTER / WIDTH,
                     1 - (double)VALUES / WIDTH, AXIS / (double)height, lines);
    size_t line = 0;
    for (const plot_point *point = out->points; point < out->end; point++)
        if (starts_series(out, point)) line = write_row_texts(out, point->series, line);
    write_row_data(out);
    gm_buffer_printf(
        &out->text,
        "plot $rows using 1:2:3:4:5 with %s lc rgb variable lw 1.5 pt 7 ps 0.6 notitle\n",
        out->chart->joined ? "xerrorlines" : "xerrorbars");
}

/* ---- Curves ---- */

static void write_position_axis(script *out, bool logarithmic_values) {
    double low = INFINITY, high = 0;
    size_t widest = 0;
    for (const plot_point *point = out->points; point < out->end; point++) {
        low = fmin(low, point->position), high = fmax(high, point->position);
        widest = gm_max(widest, labels_width(&out->chart->names, point->label));
    }
    /* The parity line is straight if both axes are alike. */
    const bool logarithmic = low > 0 && (out->chart->parity ? logarithmic_values : high >= 8 * low);
    const double span = fmax(logarithmic ? log(high / low) : high - low, 0.5), margin = span / 20;
    gm_buffer_printf(&out->text, "set xlabel '%s'\n%sset xrange [%.17g:%.17g]\nset xtics ('' %g)\n",
                     out->chart->position_title, logarithmic ? "set logscale x\n" : "",
                     logarithmic ? low / exp(margin) : low - margin,
                     logarithmic ? high * exp(margin) : high + margin, low);

    /* From the left, name each position that has room for its label. */
    const double room = span * (double)(gm_min(widest, LABEL_LETTERS) + 1) * LETTER / (0.7 * WIDTH);
    for (double from = low;;) {
        const plot_point *next = NULL;
        for (const plot_point *point = out->points; point < out->end; point++)
            if (point->position >= from && (!next || point->position < next->position))
                next = point;
        if (!next) break;
        gm_buffer_printf(&out->text, "set xtics add (");
        labels_quote(&out->chart->names, next->label, LABEL_LETTERS, &out->text);
        gm_buffer_printf(&out->text, " %.17g)\n", next->position);
        from = logarithmic ? next->position * exp(room) : next->position + room;
        from = fmax(from, nextafter(next->position, INFINITY));
    }
}

static void write_curves(script *out) {
    write_start(out, CURVES + LINE * (out->series + out->chart->parity));
    write_position_axis(out, write_value_axis(out, 'y'));
    for (const plot_point *first = out->points; first < out->end; first++) {
        if (!starts_series(out, first)) continue;
        gm_buffer_printf(&out->text, "$series%zu << END\n", first->series);
        for (const plot_point *point = first; point < out->end; point++)
            if (point->series == first->series)
                gm_buffer_printf(&out->text, "%.17g %g %g %g\n", point->position,
                                 point->value.value, point->value.low, point->value.high);
        gm_buffer_printf(&out->text, "END\n");
    }
    gm_buffer_printf(&out->text, "set key above left vertical Left reverse samplen 2\nplot %s",
                     out->chart->parity ? "x title 'ideal' lc '#555555' dt 2, " : "");
    size_t drawn = 0;
    for (const plot_point *first = out->points; first < out->end; first++) {
        if (!starts_series(out, first)) continue;
        gm_buffer_printf(&out->text,
                         "%s$series%zu using 1:2:3:4 with yerrorlines lc '#%06x' lw 1.5 pt %zu "
                         "ps 0.6 title ",
                         drawn ? ", " : "", first->series, colours[drawn % GM_COUNT(colours)],
                         5 + 2 * ((drawn + 1) % 5));
        labels_quote(&out->chart->names, first->series, SERIES_LETTERS - 12, &out->text);
        drawn++;
    }
    gm_buffer_printf(&out->text, "\n");
}

/* ---- Drawing ---- */

void plot_add(plot *chart, const char *series, const char *label, double position, estimate value) {
    if (!(value.low > 1e-15 && value.high < 1e15 && value.low <= value.high)) return;
    if (!value.sure) value.low = value.high = value.value; /* a bar is always a 95% interval */
    plot_point added = {
        .series = labels_add(&chart->names, series), .position = position, .value = value};
    added.label = labels_add(&chart->names, label);
    const plot_point *points = (const plot_point *)chart->points.data;
    for (size_t i = 0; i < chart->points.size / sizeof added; i++) {
        const bool same = points[i].label == added.label;
        added.colour = same ? points[i].colour : gm_max(added.colour, points[i].colour + 1);
        if (same) break;
    }
    gm_buffer_append(&chart->points, &added, sizeof added);
}

/* Copies gnuplot's SVG with the texts put in, and with ids that are unique within a page. */
static void finish_svg(const plot *chart, const char *name, const char *drawn, gm_buffer *svg) {
    static const char *const before_id[] = {" id='", " id=\"", "href='#", "url(#"};
    while (*drawn) {
        if (*drawn == '~') {
            drawn = labels_replace(&chart->names, drawn, svg);
            continue;
        }
        size_t prefix = 0;
        for (size_t i = 0; i < GM_COUNT(before_id); i++)
            if (!strncmp(drawn, before_id[i], strlen(before_id[i]))) prefix = strlen(before_id[i]);
        gm_buffer_append(svg, drawn, gm_max(prefix, 1));
        if (prefix) gm_buffer_printf(svg, "%s-", name);
        drawn += gm_max(prefix, 1);
    }
}

static gm_status draw(const plot *chart, const char *name, gm_buffer *svg, gm_error *error) {
    const plot_point *points = (const plot_point *)chart->points.data;
    script input = {chart, points, .end = points + chart->points.size / sizeof *points};
    for (const plot_point *point = points; point < input.end; point++)
        input.series += starts_series(&input, point);
    (chart->position_title ? write_curves : write_rows)(&input);
    gm_buffer drawn = {0};
    process_options gnuplot = {PROCESS_WORDS("gnuplot", "--default-settings", "/dev/stdin"),
                               .input = input.text.data};
    gm_status status =
        input.text.failed ? gm_fail_memory(error) : process_run(&gnuplot, &drawn, error);
    const char *element = drawn.size ? strstr(drawn.data, "<svg") : NULL;
    if (!status && !element) status = gm_fail(error, GM_IO_ERROR, "gnuplot wrote no SVG");
    if (!status && element) finish_svg(chart, name, element, svg);
    gm_buffer_free(&input.text);
    gm_buffer_free(&drawn);
    return status;
}

gm_status plot_finish(plot *chart, const char *name, gm_buffer *svg, gm_error *error) {
    const bool failed = chart->points.failed || chart->names.texts.failed;
    gm_status status = failed || !chart->points.size ? GM_OK : draw(chart, name, svg, error);
    gm_buffer_free(&chart->points);
    gm_buffer_free(&chart->names.texts);
    return failed || svg->failed ? gm_fail_memory(error) : status;
}
