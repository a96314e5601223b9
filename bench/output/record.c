#include "output/record.h"
#include "output/figures.h"
#include <inttypes.h>
#include <math.h>

static bool ends_list(const column *field) {
    return !field->key && !field->csv && !field->heading;
}

static bool is_number(const column *field) {
    return field->type == COLUMN_REAL || field->type == COLUMN_COUNT;
}

static double number_in(const column *field, const void *member) {
    if (field->type == COLUMN_REAL) return *(const double *)member;
    return (double)*(const uint64_t *)member;
}

/* A member as CSV has it. Free it. */
static char *plain_text(const column *field, const void *member) {
    switch (field->type) {
    case COLUMN_TEXT:
        return g_utf8_make_valid(*(const char *const *)member, -1);
    case COLUMN_FLAG:
        return g_strdup(*(const bool *)member ? "true" : "false");
    case COLUMN_REAL: {
        const double value = *(const double *)member;
        const bool is_whole = value == floor(value) && value < 1e18;
        return g_strdup_printf(is_whole ? "%.0f" : "%.6g", value);
    }
    case COLUMN_COUNT:
    case COLUMN_SEED:
        return g_strdup_printf("%" PRIu64, *(const uint64_t *)member);
    case COLUMN_DIGEST:
        return g_strdup_printf("%016" PRIx64, *(const uint64_t *)member);
    case COLUMN_CHOICE:
        return g_strdup(field->choices[*(const unsigned *)member]);
    }
    g_assert_not_reached();
}

/* ---- JSON ---- */

static json_t *member_to_json(const column *field, const void *member) {
    if (field->type == COLUMN_FLAG) return json_boolean(*(const bool *)member);
    if (field->type == COLUMN_REAL) return json_real(*(const double *)member);
    if (field->type == COLUMN_COUNT) return json_integer((json_int_t)(*(const uint64_t *)member));
    g_autofree char *text = plain_text(field, member);
    return json_string(text);
}

/* JSON has no NaN, and json_real() gives NULL for one, so its key is left out. */
json_t *record_to_json(const column *columns, const void *record, json_t *object) {
    for (const column *field = columns; !ends_list(field); field++)
        if (field->key)
            json_object_set_new(object, field->key,
                                member_to_json(field, (const char *)record + field->offset));
    return object;
}

void append_json(GString *out, const json_t *value, size_t flags) {
    g_autofree char *text = json_dumps(value, flags);
    if (!text) out_of_memory();
    g_string_append_printf(out, "%s\n", text);
}

static bool read_choice(const char *text, const char *const *choices, unsigned *choice) {
    for (unsigned i = 0; choices[i]; i++)
        if (g_str_equal(text, choices[i])) {
            *choice = i;
            return true;
        }
    return false;
}

static bool member_from_json(const column *field, void *member, const json_t *value) {
    const char *text = json_string_value(value);
    switch (field->type) {
    case COLUMN_TEXT:
        if (text) *(const char **)member = g_intern_string(text);
        return text != NULL;
    case COLUMN_FLAG:
        *(bool *)member = json_is_true(value);
        return json_is_boolean(value);
    case COLUMN_REAL:
        *(double *)member = json_number_value(value);
        return json_is_number(value) && json_number_value(value) >= 0;
    case COLUMN_COUNT:
        *(uint64_t *)member = (uint64_t)json_integer_value(value);
        return json_is_integer(value) && json_integer_value(value) >= 0;
    case COLUMN_SEED:
        return text && g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, member, NULL);
    case COLUMN_DIGEST:
        return text && g_ascii_string_to_unsigned(text, 16, 0, UINT64_MAX, member, NULL);
    case COLUMN_CHOICE:
        return text && read_choice(text, field->choices, member);
    }
    g_assert_not_reached();
}

bool record_from_json(const column *columns, void *record, const json_t *object, gm_error *error) {
    for (const column *field = columns; !ends_list(field); field++) {
        if (!field->key) continue;
        const json_t *value = json_object_get(object, field->key);
        if (!value && field->optional) continue;
        if (!member_from_json(field, (char *)record + field->offset, value))
            return fail(error, GM_BAD_INPUT, "\"%s\" is missing or has a bad value", field->key);
    }
    return true;
}

/* ---- CSV and tables ---- */

static bool was_measured(const column *field, const void *member) {
    const double value = number_in(field, member);
    return value > 0 || (value == 0 && field->shows_zero);
}

void record_to_csv(const column *columns, const void *record, table *grid) {
    for (const column *field = columns; !ends_list(field); field++) {
        if (!field->csv) continue;
        const void *member = (const char *)record + field->offset;
        g_autofree char *text = plain_text(field, member);
        if (is_number(field))
            table_number(grid, field->csv, "%s", was_measured(field, member) ? text : "");
        else
            table_text(grid, field->csv, "%s", text);
    }
}

static const char *figure_for(const column *field, const void *member) {
    if (!was_measured(field, member)) return "";
    const double value = number_in(field, member);
    if (field->unit == UNIT_SECONDS) return figure_of_time(value * 1e9);
    if (field->unit == UNIT_BYTES) return figure_of_bytes(value);
    if (field->type == COLUMN_COUNT) return figure_of_count(*(const uint64_t *)member);
    return figure_of(value);
}

void record_to_table(const column *columns, const void *record, table *grid) {
    for (const column *field = columns; !ends_list(field); field++) {
        if (!field->heading) continue;
        const void *member = (const char *)record + field->offset;
        if (is_number(field)) {
            table_number(grid, field->heading, "%s", figure_for(field, member));
        } else {
            g_autofree char *text = plain_text(field, member);
            table_text(grid, field->heading, "%s", text);
        }
    }
}
