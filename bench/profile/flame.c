/*
 * A flame graph that hangs from its root: a function is a box as wide as its share of the samples,
 * and what it calls lies below it. Widths are percentages and each box clips its own name, so the
 * graph fits any window with its text at full size, and needs no script.
 */
#include "output/figures.h"
#include "profile/stacks.h"
#include <math.h>
#include <string.h>

enum { ROW_PIXELS = 20, TEXT_BASELINE = 14 };
#define MIN_SHARE 0.001 /* a narrower box is not drawn */

/* ---- The tree of calls ---- */

typedef struct call {
    char *function;
    uint64_t count;
    GTree *callees; /* by name */
} call;

static void free_call(void *data) {
    call *self = data;
    g_tree_unref(self->callees);
    g_free(self->function);
    g_free(self);
}

static int by_name(const void *a, const void *b, void *unused) {
    (void)unused;
    return strcmp(a, b);
}

static call *new_call(const char *function) {
    call *self = g_new(call, 1);
    *self = (call){.function = g_strdup(function),
                   .callees = g_tree_new_full(by_name, NULL, NULL, free_call)};
    return self;
}

static void add_calls(call *caller, const tally_entry *stack) {
    g_auto(GStrv) functions = g_strsplit(stack->name, ";", 0);
    for (char **function = functions; *function; function++) {
        call *callee = g_tree_lookup(caller->callees, *function);
        if (!callee) {
            callee = new_call(*function);
            g_tree_insert(caller->callees, callee->function, callee);
        }
        callee->count += stack->count;
        caller = callee;
    }
}

/* ---- Drawing ---- */

typedef struct canvas {
    GString *svg;
    int bottom; /* of all that is drawn */
    const profile_pair *pair;
    const profile *side;
    double largest_change; /* 0 unless boxes are coloured by their change */
} canvas;

static char *as_text(const char *name) {
    g_autofree char *clean = printable(name);
    return g_markup_escape_text(clean, -1);
}

static void draw_caption(canvas *self, const char *weight, const char *caption) {
    g_autofree char *text = as_text(caption);
    g_string_append_printf(self->svg, "<text x=\"2\" y=\"%d\" font-weight=\"%s\">%s</text>\n",
                           self->bottom + TEXT_BASELINE, weight, text);
    self->bottom += ROW_PIXELS;
}

/* From grey to blue or red by the change; otherwise a warm colour that the name picks. */
static const char *colour_of(const canvas *self, const char *function) {
    if (self->largest_change == 0) {
        const unsigned hash = g_str_hash(function);
        return keep("#f9%02x%02x", 150 + hash % 71, 90 + hash % 37);
    }
    const function_change change = profile_change_of(self->pair, function);
    const double strength = sqrt(fabs(change_ns(&change)) / self->largest_change);
    const int high = 228 + (int)(27 * strength);
    const int low = 228 - (int)(118 * strength);
    if (change_ns(&change) > 0) return keep("#%02x%02x%02x", high, low, low);
    return keep("#%02x%02x%02x", low, (low + 228) / 2, high);
}

static char *tooltip_of(const canvas *self, const call *box, double share) {
    g_autoptr(GString) tip = g_string_new(box->function);
    g_string_append_printf(tip, ": %.1f%%, %s an instance", 100 * share,
                           figure_of_time(profile_ns_of(self->side, box->count)));
    if (self->largest_change > 0) {
        const function_change change = profile_change_of(self->pair, box->function);
        g_string_append_printf(tip, "\nWithout what it calls: %s before, %s after",
                               figure_of_time(change.ns[BASE]), figure_of_time(change.ns[NEW]));
    }
    return as_text(tip->str);
}

static double share_of(const canvas *self, const call *box) {
    return (double)box->count / (double)self->side->samples->count;
}

static void draw_box(canvas *self, const call *box, double left, int top) {
    const double share = share_of(self, box);
    g_autofree char *name = as_text(box->function);
    g_autofree char *tooltip = tooltip_of(self, box, share);
    g_string_append_printf(self->svg,
                           "<svg x=\"%.3f%%\" y=\"%d\" width=\"%.3f%%\" height=\"%d\">"
                           "<title>%s</title>"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"%s\" stroke=\"white\"/>"
                           "<text x=\"4\" y=\"%d\">%s</text></svg>\n",
                           100 * left, top, 100 * share, ROW_PIXELS, tooltip,
                           colour_of(self, box->function), TEXT_BASELINE, name);
    self->bottom = MAX(self->bottom, top + ROW_PIXELS);
}

static void draw_callees(canvas *self, const call *caller, double left, int top) {
    for (GTreeNode *node = g_tree_node_first(caller->callees); node;
         node = g_tree_node_next(node)) {
        const call *callee = g_tree_node_value(node);
        if (share_of(self, callee) >= MIN_SHARE) {
            draw_box(self, callee, left, top);
            draw_callees(self, callee, left, top + ROW_PIXELS);
        }
        left += share_of(self, callee);
    }
}

static void draw_side(canvas *self) {
    const profile *side = self->side;
    draw_caption(
        self, "bold",
        keep("%s: %s an instance", side->row->label, figure_of_time(profile_cpu_ns(side))));
    call *root = new_call("");
    g_autoptr(GArray) stacks = tally_sorted(side->samples->stacks);
    for (size_t i = 0; i < stacks->len; i++)
        add_calls(root, &g_array_index(stacks, tally_entry, i));
    draw_callees(self, root, 0, self->bottom);
    free_call(root);
    self->bottom += ROW_PIXELS / 2;
}

static void draw_pair(canvas *self, const profile_pair *pair) {
    self->pair = pair;
    self->largest_change = 0;
    draw_caption(self, "normal", pair->sides[BASE].row->workload);
    if (profile_has_changes(pair)) {
        g_autoptr(GArray) changes = profile_changes(pair);
        self->largest_change = fabs(change_ns(&g_array_index(changes, function_change, 0)));
        draw_caption(self, "normal", "Blue functions got faster, and red ones slower.");
    }
    for (size_t i = 0; i < pair->count; i++) {
        self->side = &pair->sides[i];
        draw_side(self);
    }
}

char *flame_graph(const profile_pair *pairs, size_t count) {
    g_autoptr(GString) boxes = g_string_new(NULL);
    canvas drawn = {.svg = boxes};
    for (size_t i = 0; i < count; i++) draw_pair(&drawn, &pairs[i]);
    return g_strdup_printf(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%d\" "
        "font-family=\"sans-serif\" font-size=\"13\" fill=\"black\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
        drawn.bottom, boxes->str);
}
