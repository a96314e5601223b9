/*
 * Two live programs, timed in turn on the same instances.
 *
 * Noise comes at two scales. The machine drifts from moment to moment, so the sides alternate in
 * quartets, ABBA or BAAB at random, which cancel a steady drift. And a process is steadily a little
 * fast or slow by where its memory fell, which no amount of timing it would reveal. So each round
 * starts a fresh pair of processes and yields one ratio, and the interval is over the rounds.
 *
 * A trial round checks the answers and fixes the number of rounds; its times are thrown away.
 */
#include "measure/compare.h"
#include "measure/peer.h"
#include "measure/witness.h"
#include "random.h"
#include "system/system.h"
#include <math.h>
#include <sched.h>
#include <stdlib.h>

enum { MOST_ROUNDS = 40, PASSES_A_ROW = 200 /* at least: a slower side gets fewer instances */ };

#define SHORTEST_LAP_SECONDS 0.001

typedef struct duel {
    comparison *owner;
    const subject *about;
    witnesses *heard;
    double risk;
    gm_random *random;
    gm_error *error;

    peer peers[SIDES];
    block_task tasks[SIDES];
    block_answer answers[SIDES];
    block_pace pace;
    compare_row row;
} duel;

static uint64_t elapsed(uint64_t since) {
    return gm_max(gm_now_ns() - since, 1);
}

/* Makes the row a wrong one, and returns a status that ends it. */
static gm_status condemn(duel *d, size_t side, const char *cause) {
    complain(EXIT_CHECK_FAILED, "%s: %s failed its check: %s", d->about->name,
             d->owner->all.sides[side].name, cause);
    d->row.verdict = CHANGE_WRONG;
    return GM_STOPPED;
}

static gm_status blame(duel *d, size_t side, gm_status status) {
    if (d->peers[side].crashed) return condemn(d, side, d->error->cause);
    if (status && status != GM_STOPPED) d->error->place.file = d->owner->all.sides[side].name;
    return status;
}

/* ---- A round ---- */

/* Single-threaded sides share one core, so that they also share its neighbours. */
static gm_status start_pair(duel *d) {
    cpu_set_t ours, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    const bool pinned = d->row.threads == 1 && !sched_getaffinity(0, sizeof ours, &ours) &&
                        !sched_setaffinity(0, sizeof one, &one);
    gm_status status = GM_OK;
    for (size_t turn = 0, side = gm_random_below(d->random, SIDES); turn < SIDES && !status;
         turn++, side = !side) {
        status = peer_open(&d->peers[side], d->owner->sides[side].program.data,
                           &d->owner->all.texts, d->error);
        if (status == GM_OK) status = peer_load(&d->peers[side], &d->about->source, d->error);
        status = blame(d, side, status);
    }
    if (pinned) sched_setaffinity(0, sizeof ours, &ours);
    return status;
}

static void close_pair(duel *d) {
    for (size_t side = 0; side < SIDES; side++) peer_close(&d->peers[side]);
}

/* One thread never waits, so any time that it spent off the CPU went to other programs. */
static double cost_of(lap timed, uint64_t threads) {
    return threads == 1 && timed.cpu_ns > 0 ? fmin(timed.cpu_ns, timed.ns) : timed.ns;
}

/* Runs the sides in an order such as "ABBA", a coin deciding which is A, and adds up their times.
 */
static gm_status alternate(duel *d, const char *order, double ns[SIDES]) {
    const size_t a = gm_random_below(d->random, SIDES);
    for (; *order; order++) {
        const size_t side = *order == 'A' ? a : !a;
        block_timing timing;
        gm_status status =
            peer_time(&d->peers[side], "time", &d->tasks[side], d->pace, &timing, d->error);
        if (status != GM_OK) return blame(d, side, status);
        if (!timing.steady || timing.digest != d->answers[side].digest)
            return condemn(d, side, "its answers change from pass to pass");
        ns[side] += cost_of(timing.laps[0], d->row.threads);
    }
    return GM_OK;
}

/* Gives the median of the quartets' ratios, and of each side's time a cell. */
static gm_status play_round(duel *d, size_t quartets, double *ratio, double *base, double *next) {
    double ratios[STATS_MAX_SAMPLES], costs[SIDES][STATS_MAX_SAMPLES], warming[SIDES] = {0};
    gm_status status = start_pair(d);
    if (status == GM_OK) status = alternate(d, "AB", warming);
    for (size_t i = 0; i < quartets && status == GM_OK; i++) {
        double ns[SIDES] = {0};
        status = alternate(d, "ABBA", ns);
        ratios[i] = ns[NEW] / ns[BASE];
        for (size_t side = 0; side < SIDES; side++)
            costs[side][i] = ns[side] / 2 / (double)d->answers[side].cells;
    }
    close_pair(d);
    if (status != GM_OK) return status;
    *ratio = stats_median(ratios, quartets);
    *base = stats_median(costs[BASE], quartets);
    *next = stats_median(costs[NEW], quartets);
    return GM_OK;
}

/* ---- The trial round ---- */

/* Both sides take as many of the block's instances as the slower has time for, if not too few. */
static gm_status agree_on_instances(duel *d) {
    const subject *about = d->about;
    uint64_t instances = about->count;
    for (size_t side = 0; side < SIDES; side++) {
        d->tasks[side] = (block_task){d->owner->sides[side].kernel, d->row.threads, instances};
        gm_status status =
            peer_fit(&d->peers[side], &d->tasks[side], d->owner->seconds / PASSES_A_ROW, 0,
                     &d->answers[side], d->error);
        if (status != GM_OK) return blame(d, side, status);
        instances = d->tasks[side].instances;
    }
    const uint64_t fewest = gm_ceil_div(FEW_CELLS * d->row.threads, about->cells / about->count);
    instances = gm_min(gm_max(instances, fewest), about->count);
    for (size_t side = 0; side < SIDES; side++) {
        const bool solved = d->tasks[side].instances == instances;
        d->tasks[side].instances = instances;
        gm_status status =
            solved ? GM_OK
                   : peer_solve(&d->peers[side], &d->tasks[side], 0, &d->answers[side], d->error);
        if (status != GM_OK) return blame(d, side, status);
        d->row.chosen[side] = d->answers[side].kernels;
    }
    return GM_OK;
}

/* Agreeing with each other is not enough: both may have the same fault. */
static gm_status check_answers(duel *d) {
    testimony heard;
    gm_error why;
    gm_status status = witnesses_ask(d->heard, d->row.chosen[NEW], d->tasks[NEW].instances,
                                     d->answers[NEW].digest, &heard, d->error);
    if (status != GM_OK) return status;
    for (size_t side = 0; side < SIDES; side++)
        if (!testimony_confirms(heard, &d->answers[side], &why))
            status = condemn(d, side, why.cause);
    return status;
}

/* Gives what it costs to start a round, and to play a quartet. */
static gm_status play_trial(duel *d, double *start_ns, double *quartet_ns) {
    uint64_t since = gm_now_ns();
    gm_status status = start_pair(d);
    *start_ns = (double)elapsed(since);
    if (status == GM_OK) status = agree_on_instances(d);
    if (status == GM_OK) {
        const bool brief =
            fmin(d->answers[BASE].ns, d->answers[NEW].ns) < SHORTEST_LAP_SECONDS * 1e9;
        d->pace = (block_pace){brief ? SHORTEST_LAP_SECONDS : 0, 1};
        since = gm_now_ns();
        status = alternate(d, "AB", (double[SIDES]){0});
        *start_ns += (double)elapsed(since);
        *quartet_ns = 2 * (double)elapsed(since);
    }
    close_pair(d);
    return status == GM_OK ? check_answers(d) : status;
}

/* ---- A row ---- */

static size_t clamp(double value, size_t least, size_t most) {
    return (size_t)fmax(fmin(value, (double)most), (double)least);
}

static gm_status play(duel *d) {
    progress_show("%s: checking the answers", d->about->name);
    double start_ns = 0, quartet_ns = 0;
    gm_status status = play_trial(d, &start_ns, &quartet_ns);
    if (status != GM_OK) return status;
    const double ns = d->owner->seconds * 1e9;
    const size_t rounds =
        clamp(ns / (start_ns + quartet_ns), stats_samples_needed(d->risk), MOST_ROUNDS);
    const size_t quartets =
        clamp((ns / (double)rounds - start_ns) / quartet_ns, 1, STATS_MAX_SAMPLES);

    double ratios[MOST_ROUNDS], costs[SIDES][MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++) {
        progress_show("%s: round %zu of %zu", d->about->name, i + 1, rounds);
        status = play_round(d, quartets, &ratios[i], &costs[BASE][i], &costs[NEW][i]);
        if (status != GM_OK) return status;
    }
    d->row.samples = rounds;
    d->row.ratio = stats_median_interval(ratios, rounds, d->risk);
    d->row.verdict = change_judge(d->row.ratio, d->owner->all.threshold);
    for (size_t side = 0; side < SIDES; side++)
        d->row.ns_per_cell[side] = stats_median(costs[side], rounds);
    return GM_OK;
}

gm_status compare_paired(comparison *self, gm_error *error) {
    /* Otherwise the resting side's threads would spin while the other side is timed. */
    setenv("OMP_WAIT_POLICY", "passive", 1);
    gm_random random = gm_random_seed(gm_now_ns());
    /* Bonferroni's correction: the risk of any false verdict is shared out among the rows. */
    const double risk = RESULTS_RISK / (double)(self->todo.count * self->threads.count);
    for (const subject *about = self->todo.list; about < self->todo.list + self->todo.count;
         about++) {
        witnesses heard = {.about = about};
        for (size_t i = 0; i < self->threads.count; i++) {
            duel d = {self,
                      about,
                      &heard,
                      risk,
                      &random,
                      error,
                      .row = {results_keep(&self->all, about->name),
                              {"", ""},
                              .threads = self->threads.list[i]}};
            gm_status status = play(&d);
            if (status == GM_OK || d.row.verdict == CHANGE_WRONG) {
                results_add_change(&self->all, &d.row);
            } else if (status == GM_BAD_KERNEL && self->todo.count > 1) {
                results_warn(&self->all, "%s is left out: %s", about->name, error->cause);
                break;
            } else {
                return status;
            }
        }
    }
    return self->all.count ? GM_OK : GM_BAD_KERNEL; /* with the last refusal in `error` */
}
