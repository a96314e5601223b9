/* The named workloads, and the flags that change them. */
#include "family.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WEIGHT = 1000000, HOLLOW_REQUESTS = 20 };

typedef struct named {
    const char *name;
    const gm_problem *problem;
    const char *family;
    size_t side;
    uint32_t mix[3];
    unsigned letters, cranes;
    size_t requests;
    size_t thin_requests; /* those that leave the same share of a single row */
} named;

static const named workloads[] = {
    {"light-small", &gm_light, "uniform", 16, .mix = {1, 1, 1}},
    {"light-contest", &gm_light, "uniform", 500, .mix = {1, 1, 1}},
    {"light-large", &gm_light, "uniform", 4096, .mix = {1, 1, 1}},
    {"light-turns", &gm_light, "uniform", 4096, .mix = {0, 1, 1}},
    {"light-straight", &gm_light, "uniform", 4096, .mix = {38, 1, 1}},
    {"forklift-contest", &gm_forklift, "uniform", 50, .letters = 26, 10, 100, 33},
    {"forklift-peel", &gm_forklift, "uniform", 1024, .letters = 26, 0, 3400, 37},
    {"forklift-few", &gm_forklift, "uniform", 1024, .letters = 4, 0, 640, 5},
    {"forklift-holes", &gm_forklift, "uniform", 1024, .letters = 26, 13, 600, 36},
    {"forklift-large", &gm_forklift, "uniform", 4096, .letters = 26, 0, 13500, 37},
    {"forklift-blobs", &gm_forklift, "blobs", 1024, .letters = 26, 0, 5200, 34},
    {"forklift-spiral", &gm_forklift, "spiral", 1024, .letters = 26, 1, 20, 20},
    {"forklift-walled", &gm_forklift, "walled", 1024, .letters = 26, 0, 200000, 37},
};

const char *gm_workload_name(size_t position) {
    return position < GM_COUNT(workloads) ? workloads[position].name : NULL;
}

/* A problem's own name is short for its contest workload. */
static const named *find_named(const char *name) {
    for (const named *row = workloads; row < workloads + GM_COUNT(workloads); row++) {
        bool is_contest = strstr(row->name, "-contest");
        if (!strcmp(name, row->name) || (is_contest && !strcmp(name, row->problem->name)))
            return row;
    }
    return NULL;
}

/* ---- Defaults that follow the other flags ---- */

static bool is_hollow(const gm_workload *workload) {
    return workload->problem->has_requests && workload->family->plain_role == GM_PLAIN_HOLLOW;
}

static size_t default_requests(const named *base, const gm_workload *workload) {
    if (is_hollow(workload)) return HOLLOW_REQUESTS;
    size_t narrow = gm_min(workload->rows, workload->cols);
    size_t wide = gm_max(workload->rows, workload->cols);
    size_t side = 3 * narrow * wide / (2 * wide + narrow);
    return base->thin_requests + (base->requests - base->thin_requests) * side / base->side;
}

static unsigned default_cranes(const named *base, const gm_workload *workload) {
    if (!workload->requests) return 0;
    if (is_hollow(workload)) return 1;
    size_t cranes = base->cranes * workload->letters / base->letters;
    size_t usual = default_requests(base, workload);
    cranes = gm_ceil_div(cranes * gm_min(workload->requests, usual), usual);
    return (unsigned)gm_min(gm_max(cranes, workload->family->crane_first), workload->requests);
}

/* ---- Flags ---- */

typedef struct flags {
    const gm_setting *settings;
    size_t count;
    gm_error *error;
} flags;

static const char *value_of(flags given, const char *flag) {
    for (size_t i = given.count; i-- > 0;)
        if (!strcmp(given.settings[i].flag, flag)) return given.settings[i].value;
    return NULL;
}

/* Whether `text` is exactly `count` whole numbers up to `max`, parted by one of `separators`. */
static bool parse_numbers(const char *text, const char *separators, size_t count, uint64_t max,
                          uint64_t *numbers) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && !(*text && strchr(separators, *text++))) return false;
        const char *end = text + strspn(text, "0123456789");
        if (end == text) return false;
        __uint128_t number = 0;
        while (text < end && number <= max) number = number * 10 + (unsigned)(*text++ - '0');
        if (number > max) return false;
        numbers[i] = (uint64_t)number;
    }
    return !*text;
}

/* Leaves `number` alone if the flag is absent. Like all below, returns false on a bad value. */
static bool read_number(flags given, const char *flag, uint64_t min, uint64_t max,
                        uint64_t *number) {
    const char *text = value_of(given, flag);
    if (!text || (parse_numbers(text, "", 1, max, number) && *number >= min)) return true;
    return !gm_fail(given.error, GM_BAD_INPUT,
                    "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%.40s'", flag,
                    min, max, text);
}

static bool read_size(flags given, gm_workload *workload) {
    const char *text = value_of(given, "size");
    uint64_t size[2];
    if (!text) return true;
    if (!parse_numbers(text, "xX", 2, UINT64_MAX, size))
        return !gm_fail(given.error, GM_BAD_INPUT,
                        "--size takes ROWSxCOLS, such as 64x100, not '%.40s'", text);
    workload->rows = size[0], workload->cols = size[1];
    return gm_check_size(size[0], size[1], 0, given.error) == GM_OK;
}

static bool read_mix(flags given, gm_workload *workload) {
    const char *text = value_of(given, "mix");
    uint64_t mix[3];
    if (!text) return true;
    if (!parse_numbers(text, ":", 3, MAX_WEIGHT, mix) || mix[0] + mix[1] + mix[2] == 0)
        return !gm_fail(given.error, GM_BAD_INPUT,
                        "--mix takes S:L:R, three whole numbers up to %d and not all 0, such as "
                        "2:1:1, not '%.40s'",
                        MAX_WEIGHT, text);
    for (size_t i = 0; i < 3; i++) workload->mix[i] = (uint32_t)mix[i];
    return true;
}

static void list_choice(gm_error *error, size_t position, const char *name) {
    size_t used = strlen(error->cause);
    snprintf(error->cause + used, sizeof error->cause - used, "%s %s", position ? "," : "", name);
}

static bool read_family(flags given, const named *base, gm_workload *workload) {
    const char *text = value_of(given, "family"), *name;
    for (size_t i = 0; (workload->family = gm_family_at(base->problem, i)); i++)
        if (!strcmp(workload->family->name, text ? text : base->family)) return true;
    gm_fail(given.error, GM_BAD_INPUT, "%s has no family '%.40s'; it has", base->problem->name,
            text);
    for (size_t i = 0; (name = gm_family_name(base->problem, i)); i++)
        list_choice(given.error, i, name);
    return false;
}

static bool read_requests(flags given, const named *base, gm_workload *workload) {
    uint64_t letters = base->letters, requests = default_requests(base, workload);
    if (!read_number(given, "letters", 1, GM_LETTERS, &letters) ||
        !read_number(given, "requests", 0, GM_MAX_REQUESTS, &requests))
        return false;
    workload->letters = (unsigned)letters, workload->requests = requests;

    uint64_t cranes = default_cranes(base, workload);
    if (!read_number(given, "cranes", 0, GM_LETTERS, &cranes)) return false;
    workload->cranes = (unsigned)cranes;
    if (!is_hollow(workload)) letters = gm_drawn_letters(workload);
    if (cranes <= letters && cranes <= requests) return true;
    return !gm_fail(given.error, GM_BAD_INPUT,
                    "--cranes %u is too many: each needs a letter and a request of its own, and "
                    "--%s allows %zu",
                    workload->cranes, letters < requests ? "letters" : "requests",
                    gm_min(letters, requests));
}

static bool check_flags(flags given, const gm_problem *problem) {
    static const struct {
        const char *name;
        const gm_problem *only;
    } known[] = {{"size", NULL},
                 {"count", NULL},
                 {"first", NULL},
                 {"seed", NULL},
                 {"family", NULL},
                 {"mix", &gm_light},
                 {"letters", &gm_forklift},
                 {"requests", &gm_forklift},
                 {"cranes", &gm_forklift}};
    for (size_t i = 0; i < given.count; i++) {
        const char *flag = given.settings[i].flag;
        size_t k = 0;
        while (k < GM_COUNT(known) && strcmp(flag, known[k].name) != 0) k++;
        if (k == GM_COUNT(known) || (known[k].only && known[k].only != problem))
            return !gm_fail(given.error, GM_BAD_INPUT, "--%.40s does not apply to %s workloads",
                            flag, problem->name);
    }
    return true;
}

gm_status gm_workload_make(gm_workload *workload, const char *name, const gm_setting *settings,
                           size_t count, gm_error *error) {
    const named *base = find_named(name);
    if (!base) {
        gm_fail(error, GM_BAD_INPUT, "no workload is called '%.40s'; there are", name);
        for (size_t i = 0; i < GM_COUNT(workloads); i++) list_choice(error, i, workloads[i].name);
        return GM_BAD_INPUT;
    }
    flags given = {settings, count, error};
    *workload = (gm_workload){base->name,
                              base->problem,
                              .rows = base->side,
                              .cols = base->side,
                              .seed = 1,
                              .count = 1,
                              .count_given = value_of(given, "count")};
    memcpy(workload->mix, base->mix, sizeof base->mix);
    bool good = check_flags(given, base->problem) && read_size(given, workload) &&
                read_family(given, base, workload) && read_mix(given, workload) &&
                read_number(given, "seed", 0, UINT64_MAX, &workload->seed) &&
                read_number(given, "first", 0, INT64_MAX, &workload->first) &&
                read_number(given, "count", 1, INT64_MAX, &workload->count) &&
                (!base->problem->has_requests || read_requests(given, base, workload));
    return good ? GM_OK : GM_BAD_INPUT;
}

static void describe_number(gm_buffer *out, const char *flag, uint64_t value, uint64_t usual) {
    if (value != usual) gm_buffer_printf(out, " --%s %" PRIu64, flag, value);
}

void gm_workload_describe(const gm_workload *workload, gm_buffer *out) {
    const named *base = find_named(workload->name);
    const uint32_t *mix = workload->mix;
    gm_buffer_printf(out, "%s", base->name);
    if (workload->rows != base->side || workload->cols != base->side)
        gm_buffer_printf(out, " --size %zux%zu", workload->rows, workload->cols);
    if (strcmp(workload->family->name, base->family) != 0)
        gm_buffer_printf(out, " --family %s", workload->family->name);
    if (memcmp(mix, base->mix, sizeof base->mix) != 0)
        gm_buffer_printf(out, " --mix %u:%u:%u", mix[0], mix[1], mix[2]);
    if (base->problem->has_requests) {
        describe_number(out, "letters", workload->letters, base->letters);
        describe_number(out, "requests", workload->requests, default_requests(base, workload));
        describe_number(out, "cranes", workload->cranes, default_cranes(base, workload));
    }
    describe_number(out, "seed", workload->seed, 1);
    describe_number(out, "first", workload->first, 0);
    describe_number(out, "count", workload->count, workload->count_given ? 0 : 1);
}
