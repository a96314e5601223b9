/* The judge's cases as files, for another judge. */
#include "check/checker.h"
#include "search/judge.h"
#include <string.h>

extern const char output_validator[]; /* the text of validate.py */

static bool starts_with_header(const char *content, const gm_problem *problem) {
    return g_str_has_prefix(content, keep("%s ", problem->name));
}

static bool holds_instance(const char *content, size_t size) {
    (void)size;
    for (const gm_problem *const *problem = gm_problems; *problem; problem++)
        if (starts_with_header(content, *problem)) return true;
    return false;
}

static bool holds_validator(const char *content, size_t size) {
    return size == strlen(output_validator) && g_str_equal(content, output_validator);
}

static const file_kind validator_kind = {.name = "gridmill's own output validator",
                                         .matches = holds_validator};
static const file_kind instance_kind = {.name = "an instance in the text format",
                                        .matches = holds_instance};

/* Without its extension. */
static const char *path_of_case(const gm_problem *problem, const char *folder, size_t number) {
    const fixed_case *which = &checks_of(problem)->fixed_cases[number];
    return keep("%s/data/%s/%02zu-%s", folder, which->is_example ? "sample" : "secret", number + 1,
                which->name);
}

/* A judge runs every case in the folder, so two problems cannot share one. */
static bool check_no_other_problem(const gm_problem *problem, const char *folder, gm_error *error) {
    for (const gm_problem *const *other = gm_problems; *other; other++)
        for (size_t i = 0; *other != problem && i < fixed_case_count(*other); i++)
            if (file_has_content(keep("%s.in", path_of_case(*other, folder, i))))
                return fail_in(error, folder, GM_BAD_INPUT,
                               "it holds the cases of %s; give %s a folder of its own",
                               (*other)->name, problem->name);
    return true;
}

static bool prepare_case(const char *path, gm_error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!folder_make(folder, error)) return false;
    return file_check_output(keep("%s.in", path), &instance_kind, error) &&
           file_check_output(keep("%s.ans", path), &answers_file_kind, error);
}

static bool save_case(const char *path, const char *text, gm_error *error) {
    g_auto(owned_instance) made = {0};
    g_auto(gm_buffer) words = {0};
    if (!instance_from_text(&made, text, error)) return false;
    if (!checker_answer(&made.instance, &words, error)) return false;
    g_autofree char *instance = instance_as_text(&made.instance);
    g_autofree char *answer = answer_as_text(made.instance.problem, made.instance.expected);
    g_autofree char *line = g_strconcat(answer, "\n", NULL);
    return file_save(keep("%s.in", path), &instance_kind, instance, strlen(instance), error) &&
           file_save(keep("%s.ans", path), &answers_file_kind, line, strlen(line), error);
}

static bool save_validator(const char *package, gm_error *error) {
    const char *folder = keep("%s/output_validators/numbers", package);
    return folder_make(folder, error) &&
           file_save(keep("%s/validate.py", folder), &validator_kind, output_validator,
                     strlen(output_validator), error);
}

bool judge_export(const gm_problem *problem, const char *folder, gm_error *error) {
    if (!check_no_other_problem(problem, folder, error)) return false;
    const fixed_case *cases = checks_of(problem)->fixed_cases;
    for (size_t i = 0; cases[i].name; i++)
        if (!prepare_case(path_of_case(problem, folder, i), error)) return false;
    if (!save_validator(folder, error)) return false;
    for (size_t i = 0; cases[i].name; i++)
        if (!save_case(path_of_case(problem, folder, i), cases[i].text, error)) return false;
    return true;
}
