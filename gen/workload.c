/* The named workloads, and the flags that change them. */
#include "family.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WEIGHT = 1000000, HOLLOW_REQUESTS = 20, MAX_SETTINGS = 16 };

/* A warehouse's requests are given for a square of each of these sides. They were measured, so that
 * the same share of its containers is left at each. */
static const size_t known_sides[] = {2, 50, 256, 1024, 4096};

struct gm_preset {
    const char *name;
    const gm_problem *problem;
    const char *family;
    size_t side, least_side;
    uint32_t mix[3];
    unsigned letters, cranes;
    size_t requests[GM_COUNT(known_sides)];
};

// clang-format off
static const gm_preset workloads[] = {
    {"light-small",    &gm_light, "uniform",   16, .mix = {1, 1, 1}},
    {"light-contest",  &gm_light, "uniform",  500, .mix = {1, 1, 1}},
    {"light-mixed",    &gm_light, "uniform",  500, .mix = {1, 1, 1}, .least_side = 1},
    {"light-large",    &gm_light, "uniform", 4096, .mix = {1, 1, 1}},
    {"light-turns",    &gm_light, "uniform", 4096, .mix = {0, 1, 1}},
    {"light-straight", &gm_light, "uniform", 4096, .mix = {38, 1, 1}},

    {"forklift-contest", &gm_forklift, "uniform", 50, .letters = 26, .cranes = 10,
     .requests = {34, 100, 320, 1020, 3700}},
    {"forklift-mixed", &gm_forklift, "uniform", 50, .letters = 26, .cranes = 10,
     .requests = {34, 100, 320, 1020, 3700}, .least_side = 2},
    {"forklift-peel", &gm_forklift, "uniform", 1024, .letters = 26,
     .requests = {38, 200, 900, 3400, 13500}},
    {"forklift-few", &gm_forklift, "uniform", 1024, .letters = 4,
     .requests = {5, 36, 166, 640, 2550}},
    {"forklift-holes", &gm_forklift, "uniform", 1024, .letters = 26, .cranes = 13,
     .requests = {37, 87, 225, 600, 2000}},
    {"forklift-large", &gm_forklift, "uniform", 4096, .letters = 26,
     .requests = {38, 200, 900, 3400, 13500}},
    {"forklift-blobs", &gm_forklift, "blobs", 1024, .letters = 26,
     .requests = {35, 294, 1360, 5200, 20600}},
    {"forklift-spiral", &gm_forklift, "spiral", 1024, .letters = 26, .cranes = 1,
     .requests = {20, 20, 20, 20, 20}},
    {"forklift-walled", &gm_forklift, "walled", 1024, .letters = 26,
     .requests = {400, 10000, 50000, 200000, 800000}},
};
// clang-format on

const char *gm_workload_name(size_t position) {
    return position < GM_COUNT(workloads) ? workloads[position].name : NULL;
}

/* A problem's own name is short for its contest workload. */
static const gm_preset *find_preset(const char *name) {
    for (const gm_preset *row = workloads; row < workloads + GM_COUNT(workloads); row++) {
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

/* The side of a square that loses about the same share of its cells as this grid, once both are
 * eaten equally deep. Within the border, a long strip is like a square of 1.5 times its width. */
static size_t equivalent_side(size_t rows, size_t cols) {
    if (rows <= 2 || cols <= 2) return 2;
    size_t narrow = gm_min(rows, cols) - 2, wide = gm_max(rows, cols) - 2;
    return 2 + 3 * narrow * wide / (2 * wide + narrow);
}

/* Follows the line through the two nearest known sides. */
static size_t default_requests(const gm_workload *workload, size_t rows, size_t cols) {
    if (is_hollow(workload)) return HOLLOW_REQUESTS; /* the crane exposes it all, at any size */
    const size_t *known = workload->preset->requests;
    size_t side = equivalent_side(rows, cols), i = 0;
    while (i + 2 < GM_COUNT(known_sides) && side > known_sides[i + 1]) i++;
    size_t rise = known[i + 1] - known[i];
    size_t run = known_sides[i + 1] - known_sides[i];
    return known[i] + rise * (side - known_sides[i]) / run;
}

static unsigned default_cranes(const gm_workload *workload, gm_size size) {
    if (!size.requests) return 0;
    if (is_hollow(workload)) return 1;
    size_t cranes = workload->preset->cranes * workload->letters / workload->preset->letters;
    size_t usual = default_requests(workload, size.rows, size.cols);
    cranes = gm_ceil_div(cranes * gm_min(size.requests, usual), usual);
    if (workload->family->crane_first) cranes = gm_max(cranes, 1);
    return (unsigned)gm_min(cranes, size.requests);
}

gm_size gm_size_for_grid(const gm_workload *workload, size_t rows, size_t cols) {
    gm_size size = {
        .rows = rows, .cols = cols, .requests = workload->requests, .cranes = workload->cranes};
    if (workload->requests_vary) size.requests = default_requests(workload, rows, cols);
    if (workload->cranes_vary) size.cranes = default_cranes(workload, size);
    return size;
}

static gm_size largest_size(const gm_workload *workload) {
    return gm_size_for_grid(workload, workload->rows, workload->cols);
}

gm_size gm_smallest_size(const gm_workload *workload) {
    const size_t rows = workload->least_rows ? workload->least_rows : workload->rows;
    const size_t cols = workload->least_cols ? workload->least_cols : workload->cols;
    return gm_size_for_grid(workload, rows, cols);
}

bool gm_workload_is_mixed(const gm_workload *workload) {
    return workload->least_rows || workload->least_cols;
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

/* Each take_ function moves `text` past what it names, or returns false. */
static bool take_text(const char **text, const char *wanted) {
    const size_t size = strlen(wanted);
    if (strncmp(*text, wanted, size) != 0) return false;
    *text += size;
    return true;
}

static bool take_number(const char **text, uint64_t max, uint64_t *number) {
    const char *end = *text + strspn(*text, "0123456789");
    if (end == *text) return false;
    __uint128_t value = 0;
    for (; *text < end && value <= max; ++*text) value = value * 10 + (unsigned)(**text - '0');
    *number = (uint64_t)value;
    return value <= max;
}

typedef struct side_range {
    uint64_t least, most;
} side_range;

/* N, or A..B. */
static bool take_side(const char **text, side_range *side) {
    if (!take_number(text, UINT64_MAX, &side->least)) return false;
    side->most = side->least;
    return !take_text(text, "..") || take_number(text, UINT64_MAX, &side->most);
}

/* Leaves `number` alone if the flag is absent. */
static gm_status read_number(flags given, const char *flag, uint64_t min, uint64_t max,
                             uint64_t *number) {
    const char *text = value_of(given, flag), *rest = text;
    if (!text) return GM_OK;
    if (take_number(&rest, max, number) && !*rest && *number >= min) return GM_OK;
    return gm_fail(given.error, GM_BAD_INPUT,
                   "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%.40s'", flag,
                   min, max, text);
}

static gm_status read_size(flags given, gm_workload *workload) {
    const char *text = value_of(given, "size"), *rest = text;
    if (!text) return GM_OK;
    side_range rows, cols;
    const bool well_formed = take_side(&rest, &rows) &&
                             (take_text(&rest, "x") || take_text(&rest, "X")) &&
                             take_side(&rest, &cols) && !*rest;
    if (!well_formed)
        return gm_fail(given.error, GM_BAD_INPUT,
                       "--size takes ROWSxCOLS, such as 64x100 or 2..50x2..50, not '%.40s'", text);
    if (rows.least > rows.most || cols.least > cols.most)
        return gm_fail(given.error, GM_BAD_INPUT,
                       "--size %.60s has a range that runs backwards; put the smaller end first",
                       text);
    workload->rows = rows.most;
    workload->cols = cols.most;
    workload->least_rows = rows.least < rows.most ? rows.least : 0;
    workload->least_cols = cols.least < cols.most ? cols.least : 0;
    if (gm_check_size(rows.most, cols.most, 0, given.error)) return GM_BAD_INPUT;
    return gm_check_size(rows.least, cols.least, 0, given.error);
}

static gm_status read_mix(flags given, gm_workload *workload) {
    const char *text = value_of(given, "mix"), *rest = text;
    if (!text) return GM_OK;
    uint64_t mix[3];
    const bool well_formed = take_number(&rest, MAX_WEIGHT, &mix[0]) && take_text(&rest, ":") &&
                             take_number(&rest, MAX_WEIGHT, &mix[1]) && take_text(&rest, ":") &&
                             take_number(&rest, MAX_WEIGHT, &mix[2]) && !*rest;
    if (!well_formed || mix[0] + mix[1] + mix[2] == 0)
        return gm_fail(given.error, GM_BAD_INPUT,
                       "--mix takes S:L:R, three whole numbers up to %d and not all 0, such as "
                       "2:1:1, not '%.40s'",
                       MAX_WEIGHT, text);
    for (size_t i = 0; i < 3; i++) workload->mix[i] = (uint32_t)mix[i];
    return GM_OK;
}

static void list_choice(gm_error *error, size_t position, const char *name) {
    size_t used = strlen(error->cause);
    snprintf(error->cause + used, sizeof error->cause - used, "%s %s", position ? "," : "", name);
}

static gm_status read_family(flags given, gm_workload *workload) {
    const gm_preset *base = workload->preset;
    const char *text = value_of(given, "family"), *name;
    for (size_t i = 0; (workload->family = gm_family_at(base->problem, i)); i++)
        if (!strcmp(workload->family->name, text ? text : base->family)) return GM_OK;
    gm_fail(given.error, GM_BAD_INPUT, "%s has no family '%.40s'; it has", base->problem->name,
            text);
    for (size_t i = 0; (name = gm_family_name(base->problem, i)); i++)
        list_choice(given.error, i, name);
    return GM_BAD_INPUT;
}

static gm_status check_cranes(const gm_workload *workload, gm_error *error) {
    const gm_size size = gm_smallest_size(workload);
    size_t letters = workload->letters;
    if (!is_hollow(workload)) letters = gm_drawn_letters(workload);
    if (size.cranes <= letters && size.cranes <= size.requests) return GM_OK;
    return gm_fail(
        error, GM_BAD_INPUT,
        "--cranes %u is too many: each needs its own letter and request, and there are only %zu %s",
        size.cranes, gm_min(letters, size.requests),
        letters < size.requests ? "letters" : "requests");
}

static gm_status read_requests(flags given, gm_workload *workload) {
    uint64_t letters = workload->preset->letters;
    uint64_t requests = default_requests(workload, workload->rows, workload->cols);
    if (read_number(given, "letters", 1, GM_LETTERS, &letters) ||
        read_number(given, "requests", 0, GM_MAX_REQUESTS, &requests))
        return GM_BAD_INPUT;
    workload->letters = (unsigned)letters;
    workload->requests = requests;

    uint64_t cranes = default_cranes(workload, largest_size(workload));
    if (read_number(given, "cranes", 0, GM_LETTERS, &cranes)) return GM_BAD_INPUT;
    workload->cranes = (unsigned)cranes;
    workload->requests_vary = gm_workload_is_mixed(workload) && !value_of(given, "requests");
    workload->cranes_vary = gm_workload_is_mixed(workload) && !value_of(given, "cranes");
    return check_cranes(workload, given.error);
}

static gm_status check_flags(flags given, const gm_problem *problem) {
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
            return gm_fail(given.error, GM_BAD_INPUT, "--%.40s does not apply to %s workloads",
                           flag, problem->name);
    }
    return GM_OK;
}

gm_status gm_workload_make(gm_workload *workload, const char *name, const gm_setting *settings,
                           size_t count, gm_error *error) {
    const gm_preset *base = find_preset(name);
    if (!base) {
        gm_fail(error, GM_BAD_INPUT, "no workload is called '%.40s'; there are", name);
        for (size_t i = 0; i < GM_COUNT(workloads); i++) list_choice(error, i, workloads[i].name);
        return GM_BAD_INPUT;
    }
    flags given = {settings, count, error};
    *workload = (gm_workload){.name = base->name,
                              .problem = base->problem,
                              .preset = base,
                              .least_rows = base->least_side,
                              .least_cols = base->least_side,
                              .rows = base->side,
                              .cols = base->side,
                              .seed = 1,
                              .count = 1,
                              .count_given = value_of(given, "count")};
    memcpy(workload->mix, base->mix, sizeof base->mix);
    bool refused = check_flags(given, base->problem) || read_size(given, workload) ||
                   read_family(given, workload) || read_mix(given, workload) ||
                   read_number(given, "seed", 0, UINT64_MAX, &workload->seed) ||
                   read_number(given, "first", 0, INT64_MAX, &workload->first) ||
                   read_number(given, "count", 1, INT64_MAX, &workload->count) ||
                   (base->problem->has_requests && read_requests(given, workload));
    return refused ? GM_BAD_INPUT : GM_OK;
}

gm_status gm_workload_parse(gm_workload *workload, const char *words, gm_error *error) {
    char copy[512], *rest;
    snprintf(copy, sizeof copy, "%s", words);
    const char *name = strtok_r(copy, " ", &rest);
    gm_setting settings[MAX_SETTINGS];
    size_t count = 0;
    for (const char *flag; (flag = strtok_r(NULL, " ", &rest)); count++) {
        const char *value = strtok_r(NULL, " ", &rest);
        if (count == MAX_SETTINGS || strncmp(flag, "--", 2) != 0 || !value)
            return gm_fail(error, GM_BAD_INPUT, "'%s' is not a workload and its flags", words);
        settings[count] = (gm_setting){flag + 2, value};
    }
    return gm_workload_make(workload, name ? name : "", settings, count, error);
}

static void describe_number(gm_buffer *out, const char *flag, uint64_t value, uint64_t usual) {
    if (value != usual) gm_buffer_printf(out, " --%s %" PRIu64, flag, value);
}

static void describe_side(gm_buffer *out, const char *before, size_t least, size_t most) {
    gm_buffer_printf(out, "%s", before);
    if (least) gm_buffer_printf(out, "%zu..", least);
    gm_buffer_printf(out, "%zu", most);
}

static void describe_size(const gm_workload *workload, gm_buffer *out) {
    const gm_preset *base = workload->preset;
    const bool usual_rows =
        workload->rows == base->side && workload->least_rows == base->least_side;
    const bool usual_cols =
        workload->cols == base->side && workload->least_cols == base->least_side;
    if (usual_rows && usual_cols) return;
    describe_side(out, " --size ", workload->least_rows, workload->rows);
    describe_side(out, "x", workload->least_cols, workload->cols);
}

static void describe_requests(const gm_workload *workload, gm_buffer *out) {
    describe_number(out, "letters", workload->letters, workload->preset->letters);
    if (gm_workload_is_mixed(workload)) {
        /* No one number is the default for every size. */
        if (!workload->requests_vary) gm_buffer_printf(out, " --requests %zu", workload->requests);
        if (!workload->cranes_vary) gm_buffer_printf(out, " --cranes %u", workload->cranes);
        return;
    }
    const gm_size size = largest_size(workload);
    describe_number(out, "requests", size.requests,
                    default_requests(workload, size.rows, size.cols));
    describe_number(out, "cranes", size.cranes, default_cranes(workload, size));
}

void gm_workload_describe(const gm_workload *workload, gm_buffer *out) {
    const gm_preset *base = workload->preset;
    const uint32_t *mix = workload->mix;
    gm_buffer_printf(out, "%s", base->name);
    describe_size(workload, out);
    if (strcmp(workload->family->name, base->family) != 0)
        gm_buffer_printf(out, " --family %s", workload->family->name);
    if (memcmp(mix, base->mix, sizeof base->mix) != 0)
        gm_buffer_printf(out, " --mix %u:%u:%u", mix[0], mix[1], mix[2]);
    if (base->problem->has_requests) describe_requests(workload, out);
    describe_number(out, "seed", workload->seed, 1);
    describe_number(out, "first", workload->first, 0);
    describe_number(out, "count", workload->count, workload->count_given ? 0 : 1);
}
