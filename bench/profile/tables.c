#include "profile/tables.h"
#include "output/figures.h"
#include "output/names.h"
#include "profile/stacks.h"
#include "report/notes.h"
#include "report/words.h"
#include <inttypes.h>
#include <math.h>

enum { MAX_ROWS = 10, FEW_SAMPLES = 100 };
#define MIN_SHARE 0.005 /* a function or a line with less gets no row */

static double solved_instances(const profile *self) {
    return (double)self->instances * (double)self->timed.passes;
}

static const char *time_an_instance(const profile *self) {
    return figure_of_time(outcome_own_ns(&self->timed.outcome) / (double)self->instances);
}

/* ---- Functions and lines ---- */

static void show_hottest(document *out, const profile *self, const tally *counted,
                         const char *heading) {
    g_autoptr(GArray) entries = tally_sorted(counted);
    table *grid = table_new();
    for (size_t i = 0; i < MIN(entries->len, MAX_ROWS); i++) {
        const tally_entry entry = g_array_index(entries, tally_entry, i);
        const double share = (double)entry.count / (double)self->samples->count;
        if (i > 0 && share < MIN_SHARE) break;
        table_add_row(grid);
        table_number(grid, "share", "%.1f%%", 100 * share);
        table_number(grid, "time", "%s", figure_of_time(profile_ns_of(self, entry.count)));
        table_text(grid, heading, "%s", entry.name);
    }
    document_table(out, grid);
}

static const char *time_or_dash(double ns) {
    if (ns == 0) return "-";
    return figure_of_time(ns);
}

static void show_changes(document *out, const profile_pair *pair) {
    g_autoptr(GArray) changes = profile_changes(pair);
    const double whole = MAX(profile_cpu_ns(&pair->sides[BASE]), profile_cpu_ns(&pair->sides[NEW]));
    table *grid = table_new();
    for (size_t i = 0; i < MIN(changes->len, MAX_ROWS); i++) {
        const function_change *change = &g_array_index(changes, function_change, i);
        const double ns = change_ns(change);
        if (i > 0 && MAX(change->ns[BASE], change->ns[NEW]) < MIN_SHARE * whole) continue;
        table_add_row(grid);
        table_text(grid, "function", "%s", change->function);
        table_number(grid, "before", "%s", time_or_dash(change->ns[BASE]));
        table_number(grid, "after", "%s", time_or_dash(change->ns[NEW]));
        table_number(grid, "change", "%c%s", ns < 0 ? '-' : '+', figure_of_time(fabs(ns)));
        table_tone(grid, "change", ns < 0 ? TONE_GOOD : TONE_BAD);
    }
    document_table(out, grid);
}

static void show_samples(document *out, const profile *self, bool with_functions) {
    const samples *taken = self->samples;
    if (self->no_samples) document_paragraph(out, "No hottest functions: %s", self->no_samples);
    if (!taken) return;
    if (with_functions) show_hottest(out, self, taken->functions, "function");
    if (!tally_is_empty(taken->lines))
        show_hottest(out, self, taken->lines, "line");
    else if (!taken->code.is_named_by_runtime)
        document_paragraph(out, "It was built without -g, so it has no lines, and an inlined "
                                "function counts as its caller.");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Each is the processor time for one instance, from %s sample%s.",
                    figure_of_count(taken->count), plural(taken->count));
    if (taken->left_out)
        g_string_append_printf(
            text, " Left out: %s more (%.1f%% of all), which fell outside its calls.",
            figure_of_count(taken->left_out),
            100 * (double)taken->left_out / (double)(taken->count + taken->left_out));
    document_paragraph(out, "%s", text->str);
    if (taken->count < FEW_SAMPLES)
        document_warning(out, "so few samples give only rough shares; try more --seconds.");
}

/* ---- A gridmill's phases and threads ---- */

static double wall_ns(const profile *self) {
    return self->timed.outcome.ns * (double)self->timed.passes;
}

static double busy_ns(const GArray *clocks, size_t thread) {
    return (double)gm_phase_busy_ns(&g_array_index(clocks, gm_phase_clock, thread));
}

static void add_phase(table *grid, const profile *self, const char *name, double ns) {
    const double cells = (double)self->cells * (double)self->timed.passes;
    table_add_row(grid);
    table_number(grid, "share", "%.1f%%",
                 100 * ns / (wall_ns(self) * self->timed.phases.clocks->len));
    table_number(grid, "time", "%s", figure_of_time(ns / solved_instances(self)));
    table_number(grid, "ns/cell", "%.3f", ns / cells);
    table_text(grid, "phase", "%s", name);
}

static void show_phases(document *out, const profile *self) {
    const char *const names[GM_PHASES] = {[GM_PHASE_READ] =
                                              self->is_generated ? "generate" : "read",
                                          [GM_PHASE_PACK] = "pack",
                                          [GM_PHASE_SOLVE] = "solve",
                                          [GM_PHASE_FINISH] = "finish",
                                          [GM_PHASE_WRITE] = "write"};
    const GArray *clocks = self->timed.phases.clocks;
    table *grid = table_new();
    double idle_ns = wall_ns(self) * clocks->len;
    for (gm_phase phase = GM_PHASE_READ; phase < GM_PHASES; phase++) {
        double ns = 0;
        for (size_t i = 0; i < clocks->len; i++)
            ns += (double)g_array_index(clocks, gm_phase_clock, i).ns[phase];
        add_phase(grid, self, names[phase], ns);
        idle_ns -= ns;
    }
    add_phase(grid, self, "idle", MAX(idle_ns, 0));
    table_caption(grid, keep("Phases of one instance by the wall clock, summed over %u thread%s:",
                             clocks->len, plural(clocks->len)));
    document_table(out, grid);
}

static void show_threads(document *out, const profile *self) {
    const GArray *clocks = self->timed.phases.clocks;
    if (clocks->len < 2) return;
    g_autoptr(GPtrArray) shares = g_ptr_array_new();
    for (size_t i = 0; i < clocks->len; i++) {
        const double busy = busy_ns(clocks, i) / wall_ns(self);
        g_ptr_array_add(shares, (void *)keep("%.1f%%", 100 * busy));
    }
    document_item(out, "Threads busy: %s.", list_names(shares));
}

/* Amdahl's law. The threads' busy time stands for the time that one thread would need. */
static void show_serial_share(document *out, const profile *self) {
    const GArray *clocks = self->timed.phases.clocks;
    if (!self->timed.phases.in_turn_ns) return;
    double all_ns = 0;
    for (size_t i = 0; i < clocks->len; i++) all_ns += busy_ns(clocks, i);
    const double share = (double)self->timed.phases.in_turn_ns / all_ns;
    document_item(out,
                  "Serial share: %s%% of the work runs on one thread at a time. So no number of "
                  "cores could gain more than %s (computed, not measured).",
                  figure_of(100 * share), figure_of_factor(1 / share));
}

/* ---- Memory, counters and method ---- */

static void show_memory(document *out, const profile *self) {
    const uint64_t peak = self->timed.outcome.peak_bytes;
    if (peak) document_item(out, "Peak memory: %s.", figure_of_bytes((double)peak));
    if (self->timed.phases.clocks)
        document_item(out, "Page faults: %s minor, %s major.",
                      figure_of_count(self->timed.phases.minor_faults),
                      figure_of_count(self->timed.phases.major_faults));
}

static void show_counters(document *out, const profile *self) {
    const counted_event *events = self->events;
    if (events[CYCLES].failure) {
        document_item(out, "No hardware counters: %s.", events[CYCLES].failure);
        return;
    }
    for (size_t i = 0; i < COUNTED_EVENTS; i++) {
        if (events[i].failure)
            document_item(out, "%s: not counted: %s.", events[i].name, events[i].failure);
        else
            document_item(out, "%s: %s an instance.", events[i].name,
                          figure_of(events[i].count / solved_instances(self)));
    }
    if (!events[INSTRUCTIONS].failure && events[CYCLES].count > 0)
        document_item(out, "Instructions a cycle: %.2f.",
                      events[INSTRUCTIONS].count / events[CYCLES].count);
}

static void show_method(document *out, const profile *self) {
    const timing *timed = &self->timed;
    const char *build = describe_build(self->row->build);
    document_item(out, "Solved: %s instance%s, %s time%s, on %u thread%s, %s.",
                  figure_of_count(self->instances), plural(self->instances),
                  figure_of_count(timed->passes), plural(timed->passes), timed->threads,
                  plural(timed->threads), describe_method(self->method));
    if (self->timed.phases.clocks) document_item(out, "Kernels: %s.", timed->kernels);
    document_item(
        out,
        "The whole input's answers were checked by %s. Digest of those solved: %016" PRIx64 ".",
        describe_checkers(self->row), self->digest);
    if (*build) document_item(out, "Build: %s", build);
}

static void show_details(document *out, const profile *self) {
    if (self->timed.phases.clocks) {
        show_phases(out, self);
        show_threads(out, self);
        show_serial_share(out, self);
    }
    document_item(out, "An instance: %s of processor time, %s by the wall clock.",
                  figure_of_time(profile_cpu_ns(self)),
                  figure_of_time(self->timed.outcome.ns / (double)self->instances));
    show_memory(out, self);
    show_counters(out, self);
    show_method(out, self);
}

/* ---- The whole ---- */

static const char *finding_of(const profile_pair *pair) {
    if (profile_has_changes(pair)) {
        g_autoptr(GArray) changes = profile_changes(pair);
        return keep(" The largest change is in %s.",
                    g_array_index(changes, function_change, 0).function);
    }
    const samples *taken = pair->sides[BASE].samples;
    if (pair->count == SIDES || !taken) return "";
    g_autoptr(GArray) functions = tally_sorted(taken->functions);
    const tally_entry hottest = g_array_index(functions, tally_entry, 0);
    return keep(" It spends %.0f%% of its time in %s.",
                100 * (double)hottest.count / (double)taken->count, hottest.name);
}

static void show_conclusion(document *out, const profile_pair *pair) {
    const profile *base = &pair->sides[BASE];
    const profile *changed = &pair->sides[NEW];
    const char *other = "";
    if (pair->count == SIDES)
        other = keep(", and %s takes %s", changed->row->label, time_an_instance(changed));
    const char *included = "";
    if (base->timed.phases.clocks)
        included =
            base->is_generated ? " That includes generating it." : " That includes reading it.";
    document_conclusion(out, TONE_NEUTRAL, "%s takes %s an instance of %s%s.%s%s", base->row->label,
                        time_an_instance(base), base->row->workload, other, included,
                        finding_of(pair));
}

void show_profile(document *out, const profile_pair *pair, bool with_graph) {
    show_conclusion(out, pair);
    if (with_graph) {
        g_autofree char *svg = flame_graph(pair, 1);
        document_svg(out, svg, "flame-graph", "A flame graph of the call stacks");
    }
    const bool has_changes = profile_has_changes(pair);
    if (has_changes) show_changes(out, pair);
    for (size_t i = 0; i < pair->count; i++) {
        const profile *side = &pair->sides[i];
        if (pair->count == SIDES)
            document_heading(out, 2, "%s: %s", i == BASE ? "Before" : "After", side->row->label);
        show_samples(out, side, !has_changes);
        show_details(out, side);
    }
}
