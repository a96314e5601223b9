/* What a benchmark comes to, in a sentence or two. */
#include "output/figures.h"
#include "report/bench.h"
#include "report/notes.h"
#include "report/words.h"
#include <math.h>

static const char *subject_for(const char *label) {
    return g_str_equal(label, "auto") ? "gridmill" : label;
}

/* The solvers that the user most wants to hear of: their own if they have several, and baselines
 * only if there is nothing else. */
static GPtrArray *find_contenders(const results *all) {
    g_autoptr(GPtrArray) solutions = g_ptr_array_new(), tested = g_ptr_array_new();
    g_autoptr(GPtrArray) baselines = g_ptr_array_new();
    EACH_ROW (row, rows_in(all->rows)) {
        if (!row_is_timed(row)) continue;
        if (row->role == ROLE_SOLUTION) add_once(solutions, row->label);
        if (row->role == ROLE_BASELINE) add_once(baselines, row->label);
        if (is_under_test(row)) add_once(tested, row->label);
    }
    if (solutions->len > 1) return g_steal_pointer(&solutions);
    if (tested->len) return g_steal_pointer(&tested);
    return g_steal_pointer(&baselines);
}

/* Two solvers, each on its fewest threads, on every input that both were timed on. */
typedef struct duel {
    gain_range gains;
    bool is_clear; /* on some input */
} duel;

/* However few the repetitions are: a slow reference may have only one. */
static bool is_clear(estimate gain) {
    const double negligible = 0.03; /* the layout of the code alone can do as much */
    gain.sure = true;
    return change_is_clear(change_of(gain, negligible));
}

static duel duel_of(const results *all, const char *label, const char *base_label) {
    duel found = {0};
    EACH_INPUT (peers, all) {
        const result_row *row = find_solver(peers, label), *base = find_solver(peers, base_label);
        if (!row || !base || row == base) continue;
        const estimate gain = row_speedup(row, base);
        gain_range_add(&found.gains, gain.value, row, base);
        if (is_clear(gain)) found.is_clear = true;
    }
    return found;
}

static const char *describe_duel(duel found, const char *base) {
    if (found.is_clear || found.gains.mixes_methods) return describe_gains(found.gains, base);
    return keep("within the noise of %s", base);
}

/* ---- One solver ---- */

static const char *describe_times(const results *all, const char *label) {
    double least = INFINITY, greatest = 0;
    EACH_INPUT (peers, all) {
        const result_row *row = find_solver(peers, label);
        if (!row) continue;
        least = fmin(least, 1e9 / row->instances_per_second);
        greatest = fmax(greatest, 1e9 / row->instances_per_second);
    }
    return span_of(figure_of_time(least), figure_of_time(greatest));
}

/* Said only where the table also has the solver on more threads. */
static const char *describe_fewest_threads(const results *all, const char *label) {
    EACH_INPUT (peers, all)
        EACH_ROW (row, peers) {
            const result_row *first = with_fewer_threads(peers, row);
            if (first && first->threads == 1 && g_str_equal(row->label, label))
                return " on one thread";
        }
    return "";
}

static const char *describe_alone(const results *all, const char *label) {
    const char *threads = describe_fewest_threads(all, label);
    const duel found = duel_of(all, label, "reference");
    if (!found.gains.count)
        return keep("%s takes %s an instance%s.", subject_for(label), describe_times(all, label),
                    threads);
    return keep("%s%s is %s.", subject_for(label), threads,
                describe_duel(found, "the naive reference"));
}

/* ---- Several solvers ---- */

/* NULL unless at least two of them were timed on this input. */
static const result_row *winner_of(row_list peers, const GPtrArray *contenders) {
    const result_row *best = NULL;
    size_t timed = 0;
    for (size_t i = 0; i < contenders->len; i++) {
        const result_row *row = find_solver(peers, contenders->pdata[i]);
        if (!row) continue;
        timed++;
        best = faster_of(best, row);
    }
    return timed > 1 ? best : NULL;
}

static bool leads_clearly(row_list peers, const GPtrArray *contenders, const result_row *winner) {
    for (size_t i = 0; i < contenders->len; i++) {
        const result_row *row = find_solver(peers, contenders->pdata[i]);
        if (row && row != winner && !is_clear(row_speedup(winner, row))) return false;
    }
    return true;
}

typedef struct wins {
    size_t all, clear;
} wins;

static wins count_wins(const results *all, const GPtrArray *contenders, const char *label) {
    wins count = {0};
    EACH_INPUT (peers, all) {
        const result_row *winner = winner_of(peers, contenders);
        if (!winner || !g_str_equal(winner->label, label)) continue;
        count.all++;
        if (leads_clearly(peers, contenders, winner)) count.clear++;
    }
    return count;
}

static const char *describe_sole_winner(const results *all, const GPtrArray *contenders,
                                        const char *winner) {
    enum { MAX_NAMED = 3 };
    g_autoptr(GPtrArray) phrases = g_ptr_array_new();
    const char *closest = "";
    double least = INFINITY;
    for (size_t i = 0; i < contenders->len; i++) {
        const duel found = duel_of(all, winner, contenders->pdata[i]);
        if (!found.gains.count) continue;
        const char *phrase = describe_duel(found, subject_for(contenders->pdata[i]));
        add_once(phrases, phrase);
        if (found.gains.least < least) closest = phrase;
        least = fmin(least, found.gains.least);
    }
    if (phrases->len <= MAX_NAMED)
        return keep("%s is %s.", subject_for(winner), join_names(phrases));
    return keep("%s leads %u other solvers. It is %s, the next.", subject_for(winner), phrases->len,
                closest);
}

/* "" if no two of them met on any input. */
static const char *describe_contest(const results *all, const GPtrArray *contenders) {
    g_autoptr(GPtrArray) scores = g_ptr_array_new();
    g_autoptr(GPtrArray) winners = g_ptr_array_new();
    for (size_t i = 0; i < contenders->len; i++) {
        const char *label = contenders->pdata[i];
        const wins count = count_wins(all, contenders, label);
        if (count.all) add_once(winners, label);
        if (count.clear)
            add_once(scores, keep("%s on %zu workload%s", label, count.clear, plural(count.clear)));
    }
    if (!winners->len) return "";
    if (winners->len == 1) return describe_sole_winner(all, contenders, winners->pdata[0]);
    if (!scores->len) return "No solver is clearly the fastest on any workload.";
    return keep("The fastest is %s.", join_names(scores));
}

void show_bench_conclusion(document *out, const results *all) {
    show_failures(out, all);
    g_autoptr(GPtrArray) contenders = find_contenders(all);
    if (!contenders->len && !results_have_failure(all))
        document_conclusion(out, TONE_NEUTRAL, "Nothing was timed.");
    const char *contest = describe_contest(all, contenders);
    if (*contest) {
        document_conclusion(out, TONE_NEUTRAL, "%s", contest);
        return;
    }
    for (size_t i = 0; i < contenders->len; i++)
        document_conclusion(out, TONE_NEUTRAL, "%s", describe_alone(all, contenders->pdata[i]));
}
