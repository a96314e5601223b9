#include "check/fixed.h"
#include "input/reader.h"
#include "search/tester.h"
#include "os/program.h"

#define LIGHT(name, ...)                                                                           \
    { &gm_light, name, .text = #__VA_ARGS__ }
#define FORKLIFT(name, ...)                                                                        \
    { &gm_forklift, name, .text = #__VA_ARGS__ }

/* clang-format off */
static const fixed_case cases[] = {
    {&gm_light, "one-cycle", "[\"SL\", \"LR\"]", true},
    {&gm_light, "one-straight-cell", "[\"S\"]", true},
    {&gm_light, "two-turns", "[\"R\", \"R\"]", true},
    LIGHT("one-turning-cell", ["L"]),
    LIGHT("needs-sorting", ["SS"]),
    LIGHT("cycle-off-the-edges", ["SSSS", "SRRS", "SRRS", "SSSS"]),
    {&gm_light, "wide", .text = "light --size 5x13"},
    {&gm_light, "tall", .text = "light --size 12x7 --seed 2"},
    {&gm_light, "one-row", .text = "light --size 1x500"},
    {&gm_light, "one-column", .text = "light --size 500x1"},
    {&gm_light, "all-straight", .text = "light --size 499x500 --mix 1:0:0"},
    {&gm_light, "one-long-cycle", .text = "light --seed 2"},
    {&gm_light, "turns-only", .text = "light --mix 0:1:1"},
    {&gm_light, "most-cycles", .text = "light --mix 0:1:0"},

    {&gm_forklift, "crane-and-forklift", "[\"ABAB\", \"BCAB\", \"ABBA\"], [\"A\", \"CC\", \"B\"]", true},
    {&gm_forklift, "two-layers", "[\"AAA\", \"ABA\", \"AAA\"], [\"B\", \"A\"]", true},
    FORKLIFT("dead-end-first", ["ZZZ", "ZAB", "ZBZ", "ZZZ"], ["BB", "A"]),
    FORKLIFT("dead-end-other-way", ["ZZZZ", "BABZ", "ZBZZ", "ZZZZ"], ["BB", "A"]),
    FORKLIFT("hole-of-two-cells", ["ZZZZ", "ZBAZ", "ZBZZ", "ZZZZ"], ["BB", "A"]),
    FORKLIFT("door-in-a-wide-grid", ["ZZZZZ", "ZBBAZ", "ZBZZZ"], ["BB", "A"]),
    FORKLIFT("sealed-in-a-wide-grid", ["ZZZZZZ", "ZZZAZZ", "ZZZZZZ"], ["A"]),
    FORKLIFT("hole-opens-later", ["CZZCZ", "ZBCCZ", "ZZZZZ"], ["CC", "B"]),
    FORKLIFT("long-hole-opens-later", ["ZZZZZZZ", "ZABBBBC", "ZZZZBZZ", "ZZZZBAZ", "ZZZZZZZ"], ["BB", "A", "C", "A"]),
    FORKLIFT("on-the-border", ["ZC", "ZA"], ["A", "C"]),
    FORKLIFT("one-behind-another", ["ZZAZZ", "ZZAZZ", "AAZAA", "ZZAZZ", "ZZAZZ"], ["A"]),
    FORKLIFT("asked-for-twice", ["ABA", "BAB", "ABA"], ["AA", "AA", "A", "Q", "QQ"]),
    FORKLIFT("emptied", ["AB", "BA"], ["A", "BB", "B"]),
    {&gm_forklift, "two-rows", .text = "forklift --size 2x50 --requests 20 --cranes 2"},
    {&gm_forklift, "two-columns", .text = "forklift --size 50x2 --requests 20 --cranes 2"},
    {&gm_forklift, "wide", .text = "forklift --size 17x50 --letters 5 --requests 8 --cranes 2"},
    {&gm_forklift, "tall", .text = "forklift --size 50x19 --letters 6 --requests 9 --cranes 2 --seed 2"},
    {&gm_forklift, "hollow-room", .text = "forklift --size 20x20 --family rooms --letters 4 --requests 6 --cranes 1 --seed 18"},
    {&gm_forklift, "many-rooms", .text = "forklift --family rooms --letters 4 --requests 6 --cranes 1"},
    {&gm_forklift, "ring-by-ring", .text = "forklift --size 50x49 --letters 1 --requests 24 --cranes 0"},
    {&gm_forklift, "maze", .text = "forklift --family corridors --requests 100"},
    {&gm_forklift, "spiral", .text = "forklift --family spiral --requests 30"},
    {&gm_forklift, "no-cranes", .text = "forklift --cranes 0"},
    {&gm_forklift, "largest", .text = "forklift"},
};
/* clang-format on */

const fixed_case *fixed_case_at(const gm_problem *problem, size_t position) {
    for (size_t i = 0; i < GM_COUNT(cases); i++)
        if (cases[i].problem == problem && position-- == 0) return &cases[i];
    return NULL;
}

/* ---- Exporting ---- */

static gm_status save(const char *stem, const char *extension, gm_buffer *text, gm_error *error) {
    gm_buffer path = {0};
    gm_error why; /* it borrows the file's name, which will not last */
    gm_status status = GM_OK;
    if (!gm_buffer_printf(&path, "%s.%s", stem, extension) || text->failed)
        status = gm_fail_memory(error);
    else if (folders_make(path.data, &why) || file_save(path.data, text->data, text->size, &why))
        status = gm_fail(error, why.status, "%s: %s", path.data, why.cause);
    gm_buffer_free(&path);
    gm_buffer_clear(text);
    return status;
}

gm_status fixed_cases_export(const gm_problem *problem, const char *folder, gm_error *error) {
    tester answering = {.error = error};
    sample made = {0};
    gm_buffer stem = {0}, text = {0};
    const fixed_case *which;
    gm_status status = GM_OK;
    for (size_t i = 0; !status && (which = fixed_case_at(problem, i)); i++, stem.size = 0) {
        if ((status = sample_from_text(&made, which->text, error))) break;
        const gm_answer answer = tester_answer(&answering, &made.instance);
        gm_buffer_printf(&stem, "%s/data/%s/%02zu-%s", folder,
                         which->is_sample ? "sample" : "secret", i + 1, which->name);
        gm_write_text(&text, &made.instance);
        if ((status = tester_ok(&answering, !stem.failed) ? save(stem.data, "in", &text, error)
                                                          : answering.status))
            break;
        gm_write_answer(&text, problem, answer);
        gm_buffer_printf(&text, "\n");
        status = save(stem.data, "ans", &text, error);
    }
    gm_buffer_free(&stem);
    gm_buffer_free(&text);
    sample_free(&made);
    tester_free(&answering);
    return status;
}
