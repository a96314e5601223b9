/* Lists of inputs: a file's problems, lists of flag values, and our own suites. */
#include "input/input.h"
#include "os/machine.h"

enum { MAX_COMBINATIONS = 4096, SWEEP_FROM = 16, SWEEP_TO = 16384 };

static void free_input(void *in) {
    input_free(in);
}

input_list input_list_new(unsigned threads) {
    return (input_list){.inputs = g_ptr_array_new_with_free_func(free_input), .threads = threads};
}

void input_list_clear(input_list *list) {
    g_ptr_array_unref(list->inputs);
}

bool inputs_add(input_list *list, input *in, gm_error *error) {
    g_autoptr(input) owned = in;
    for (size_t i = 0; i < list->inputs->len; i++) {
        const input *other = g_ptr_array_index(list->inputs, i);
        if (other->group == in->group && g_str_equal(other->name, in->name)) return true;
    }
    /* Asking for the memory would succeed, and touching it would bring the machine down. */
    const double held_cells = list->stream ? 0 : (double)in->cells;
    const double bytes = held_cells + (double)in->count * sizeof(gm_instance);
    if (bytes > (double)memory_available())
        return fail(error, GM_NO_MEMORY, "out of memory: the instances of %s take %.1f GiB",
                    in->name, bytes / (1 << 30));
    in->source.stream = list->stream;
    g_ptr_array_add(list->inputs, g_steal_pointer(&owned));
    return true;
}

/* ---- Files ---- */

bool inputs_add_file(input_list *list, const char *path, gm_error *error) {
    g_autoptr(held_file) whole = held_file_open(path, error);
    if (!whole) return false;
    const char *name = file_name_input(path);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(free_input);
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        g_autoptr(input) in = input_of_file(held_file_share(whole), name, *problem, error);
        if (!in) return false;
        if (in->count) g_ptr_array_add(found, g_steal_pointer(&in));
    }
    if (!found->len) return fail(error, GM_BAD_INPUT, "%s has no instance to time", name);
    const bool has_both = found->len > 1;
    while (found->len) {
        input *in = g_ptr_array_steal_index(found, 0);
        /* Rows are paired by name with those in result files of 1.1.0, which have this one. */
        if (g_str_equal(path, "-")) in->name = "standard input";
        if (has_both)
            in->name = keep("%s (%s)", in->name, in->problem->name);
        else
            in->source.only_count = in->count;
        if (!inputs_add(list, in, error)) return false;
    }
    return true;
}

/* ---- Lists of values ---- */

typedef struct flag_lists {
    const char *name;
    gm_setting *flags; /* each with the value in hand */
    GPtrArray *values; /* a GStrv for each */
    size_t swept;      /* the flag that plots go along, or none of them */
} flag_lists;

static size_t value_count(const flag_lists *lists, size_t flag) {
    return g_strv_length(g_ptr_array_index(lists->values, flag));
}

/* Plots go along the size if that varies, and otherwise along the longest list. */
static size_t find_swept(const flag_lists *lists) {
    size_t found = lists->values->len, longest = 1;
    for (size_t i = 0; i < lists->values->len; i++) {
        const size_t length = value_count(lists, i);
        if (length > 1 && g_str_equal(lists->flags[i].flag, "size")) return i;
        if (length <= longest) continue;
        found = i;
        longest = length;
    }
    return found;
}

static input_sweep place_in_sweep(const flag_lists *lists, const gm_workload *workload) {
    g_autoptr(GString) series = g_string_new(workload->name);
    for (size_t i = 0; i < lists->values->len; i++) {
        const gm_setting other = lists->flags[i];
        if (i != lists->swept) g_string_append_printf(series, " --%s %s", other.flag, other.value);
    }
    const gm_setting swept = lists->flags[lists->swept];
    return (input_sweep){.flag = g_intern_string(swept.flag),
                         .value = g_intern_string(swept.value),
                         .series = g_intern_string(series->str)};
}

/* The digits of `number` pick the values, and the swept flag changes fastest. */
static bool add_combination(input_list *list, flag_lists *lists, size_t number, gm_error *error) {
    const size_t count = lists->values->len;
    for (size_t turn = 0; turn < count; turn++) {
        const size_t i = (lists->swept + turn) % count;
        char **values = g_ptr_array_index(lists->values, i);
        lists->flags[i].value = g_strstrip(values[number % value_count(lists, i)]);
        number /= value_count(lists, i);
    }
    gm_workload workload;
    if (gm_workload_make(&workload, lists->name, lists->flags, count, error) != GM_OK) return false;
    input *in = input_of_workload(workload, list->threads);
    if (lists->swept < count) in->sweep = place_in_sweep(lists, &workload);
    return inputs_add(list, in, error);
}

static void free_strings(void *strings) {
    g_strfreev(strings);
}

bool inputs_add_workloads(input_list *list, const char *name, const gm_setting *flags, size_t count,
                          gm_error *error) {
    g_autofree gm_setting *in_hand = g_memdup2(flags, count * sizeof *flags);
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(free_strings);
    flag_lists lists = {.name = name, .flags = in_hand, .values = values};
    size_t combinations = 1;
    for (size_t i = 0; i < count; i++) {
        if (!*flags[i].value) return fail(error, GM_BAD_INPUT, "--%s is empty", flags[i].flag);
        g_ptr_array_add(values, g_strsplit(flags[i].value, ",", -1));
        combinations *= value_count(&lists, i);
        if (combinations > MAX_COMBINATIONS)
            return fail(error, GM_BAD_INPUT, "the lists make more than %d workloads",
                        MAX_COMBINATIONS);
    }
    lists.swept = find_swept(&lists);
    for (size_t number = 0; number < combinations; number++)
        if (!add_combination(list, &lists, number, error)) return false;
    return true;
}

/* ---- Suites ---- */

typedef struct suite_entry {
    input_group group;
    const char *workload;
    size_t side; /* of a square, or 0 for the workload's own size */
} suite_entry;

static void list_entry(GArray *entries, input_group group, const char *workload, size_t side) {
    const suite_entry entry = {.group = group, .workload = workload, .side = side};
    g_array_append_val(entries, entry);
}

static void list_quick(GArray *entries) {
    static const char *const names[] = {"light-small",  "light-contest",    "light-mixed",
                                        "light-large",  "forklift-contest", "forklift-mixed",
                                        "forklift-few", "forklift-holes"};
    for (size_t i = 0; i < GM_COUNT(names); i++) list_entry(entries, GROUP_WORKLOADS, names[i], 0);
}

static void list_sizes(GArray *entries) {
    static const char *const names[] = {"light-large", "forklift-peel"};
    for (size_t i = 0; i < GM_COUNT(names); i++)
        for (size_t side = SWEEP_FROM; side <= SWEEP_TO; side *= 2)
            list_entry(entries, GROUP_SIZE_SWEEP, names[i], side);
}

static void list_full(GArray *entries) {
    for (size_t i = 0; gm_workload_name(i); i++)
        list_entry(entries, GROUP_WORKLOADS, gm_workload_name(i), 0);
    list_sizes(entries);
    list_entry(entries, GROUP_THREAD_SWEEP, "light-contest", 0);
    list_entry(entries, GROUP_THREAD_SWEEP, "light-large", SWEEP_TO);
    list_entry(entries, GROUP_THREAD_SWEEP, "forklift-contest", 0);
    list_entry(entries, GROUP_THREAD_SWEEP, "forklift-large", 0);
    list_entry(entries, GROUP_THREAD_SWEEP, "forklift-peel", SWEEP_TO);
}

static bool add_entry(input_list *list, suite_entry entry, const char *seed, gm_error *error) {
    const gm_setting flags[] = {{.flag = "seed", .value = seed},
                                {.flag = "size", .value = keep("%zux%zu", entry.side, entry.side)}};
    const size_t count = entry.side ? 2 : 1;
    gm_workload workload;
    if (gm_workload_make(&workload, entry.workload, flags, count, error) != GM_OK) return false;
    workload.count_given = entry.side == SWEEP_TO; /* one instance, which the threads must share */
    input *in = input_of_workload(workload, entry.group == GROUP_SIZE_SWEEP ? 1 : list->threads);
    in->group = entry.group;
    in->from_suite = true;
    return inputs_add(list, in, error);
}

bool inputs_add_suite(input_list *list, const char *name, const char *seed, gm_error *error) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(suite_entry));
    if (g_str_equal(name, "quick"))
        list_quick(entries);
    else if (g_str_equal(name, "sizes"))
        list_sizes(entries);
    else
        list_full(entries);
    for (size_t i = 0; i < entries->len; i++)
        if (!add_entry(list, g_array_index(entries, suite_entry, i), seed, error)) return false;
    return true;
}
