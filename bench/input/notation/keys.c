/*
 * An object's unknown keys. One is passed over unless its value could be rows, requests or the
 * answer, which the value's shape tells. But a seed has the shape of forklift's answer, so a few
 * names are known to hold no data.
 */
#include "input/notation/notation.h"
#include <string.h>

typedef struct key {
    gm_token token;
    value_role role;
    bool is_private;     /* the user has marked it, and all that it holds, as no data */
    bool is_description; /* of the instance, and so no part of it */
    bool is_about_answer;
} key;

/* Free it. */
static char *text_of_key(gm_token token) {
    gm_cursor after = token.start;
    gm_scan(&after);
    return text_of_token(token, after);
}

static key key_at(gm_token token) {
    static const char *const descriptions[] = {
        "seed",  "id",   "index",   "no",      "number", "case", "test",  "name",   "title",
        "label", "tags", "comment", "note",    "source", "date", "year",  "level",  "version",
        "size",  "rows", "cols",    "columns", "n",      "m",    "width", "height", NULL};
    g_autofree char *text = text_of_key(token);
    g_autofree char *name = g_ascii_strdown(text, -1);
    g_auto(GStrv) words = g_strsplit_set(name, "_- ", -1);
    key found = {.token = token,
                 .role = role_of_name(name, strlen(name)),
                 .is_private = name[0] == '_' || name[0] == '#'};
    for (char **word = words; *word; word++) {
        if (role_of_name(*word, strlen(*word)) == ROLE_ANSWER) found.is_about_answer = true;
        if (!word[1] && !found.is_about_answer) /* the last word says what `test_id` is */
            found.is_description = g_strv_contains(descriptions, *word);
    }
    return found;
}

static bool refuse_key(gm_reader *reader, gm_token token, const char *meaning, const char *fix) {
    g_autofree char *name = text_of_key(token);
    return refuse_at(reader, token.start.place,
                     "the key %s could hold %s, but is not read; %s, or start its name with _",
                     gm_quote_text(name, strlen(name)).text, meaning, fix);
}

/* What the words of a value are. A string counts as the words in it. */
typedef struct shape {
    size_t words, numbers, requests, rows;
    bool is_list;
} shape;

static void count_word(shape *value, gm_token token) {
    if (is_opener(token)) value->is_list = true;
    if (!gm_is_word(token)) return;
    uint64_t number;
    value->words++;
    /* No object has more cells than bytes, so a larger number is no answer. */
    if (parse_whole_number(token, &number) && number <= 4 * GM_MAX_LOOKAHEAD) value->numbers++;
    if (is_request(token)) value->requests++;
    if (is_upper_case(token) || is_light_row(token)) value->rows++;
}

static bool check_shape(gm_reader *reader, const key *name, const shape *value,
                        possible_answers *found) {
    if (!value->words || name->is_private) return true;
    if (name->role)
        return refuse_key(reader, name->token, "data", "move it up to the instance's own object");
    if (name->is_description) return true;
    const bool is_several = value->is_list || value->words > 1;
    const bool are_letters = value->rows == value->words || value->requests == value->words;
    if (is_several && are_letters)
        return refuse_key(reader, name->token, "rows or requests",
                          "name it `grid`, `storage` or `requests`");
    if (value->numbers != value->words) return true;
    const bool suits_light = is_several || name->is_about_answer;
    if (suits_light && !found->any_problem.kind) found->any_problem = name->token;
    if (!found->forklift.kind) found->forklift = name->token;
    return true;
}

/* Counts a word, or the words of a string, which ends at `end`. */
static void count_words(shape *value, gm_token first, gm_cursor at, gm_cursor end) {
    count_word(value, first);
    while (at.offset < end.offset) count_word(value, gm_scan(&at));
}

/* An object within the value has keys of its own, and each is judged by what follows it. */
bool check_unknown_value(gm_reader *reader, gm_token key_token, gm_token first, gm_cursor at,
                         possible_answers *found) {
    key name = key_at(key_token);
    if (name.is_private) return true;
    gm_cursor end = at;
    skip_value(first, &end);
    shape value = {0};
    for (gm_token token = first; token.start.offset < end.offset; token = gm_scan(&at)) {
        const gm_cursor inside = at;
        if (token.kind == '"') skip_value(token, &at);
        const bool is_key = (token.kind == '"' || gm_is_word(token)) && gm_peek(at).kind == ':';
        if (!is_key) {
            count_words(&value, token, inside, at);
            continue;
        }
        if (!check_shape(reader, &name, &value, found)) return false;
        name = key_at(token);
        value = (shape){0};
    }
    return check_shape(reader, &name, &value, found);
}

bool check_possible_answers(gm_reader *reader, const possible_answers *found) {
    const draft *instance = &reader->draft;
    gm_token token = found->any_problem;
    if (!token.kind && draft_problem(instance) == &gm_forklift) token = found->forklift;
    if (!token.kind || instance->answer->len) return true;
    return refuse_key(reader, token, "an answer", "name it `expected`");
}
