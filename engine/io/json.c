/* One JSON object. Jansson loads a document whole, so it is shown one object at a time. */
#include "io/json_load.h"
#include "io/reader.h"
#include <stdio.h>
#include <string.h>

/* ---- Finding an object and its end ---- */

/* The byte at the cursor, which moves past it, or GM_END. */
static int next_byte(gm_cursor *cursor) {
    if (!gm_available(cursor, 1)) return GM_END;
    int byte = (uint8_t)*gm_bytes(cursor);
    if (byte == '\n') {
        gm_advance_lines(cursor, 1, 1);
    } else {
        cursor->offset++;
        cursor->place.column += (byte & 0xC0) != 0x80;
    }
    return byte < GM_END ? byte : '?';
}

/* Moves past a string's closing quote. False if its line ends first. */
static bool skip_string(gm_cursor *cursor) {
    for (;;) {
        int byte = next_byte(cursor);
        if (byte == '"') return true;
        if (byte == '\\') byte = next_byte(cursor);
        if (byte == '\n' || byte == GM_END) return false;
    }
}

/* An object starts with a key and a colon, which `{"SL", "LR"}` lacks. */
bool gm_at_json_object(gm_cursor cursor) {
    if (gm_scan_over_lines(&cursor).kind != '{') return false;
    gm_token key = gm_scan_over_lines(&cursor);
    if (key.kind == '}') return true;
    if (key.kind == '"' && *gm_bytes(&key.start) == '"') {
        skip_string(&cursor);
    } else if (key.kind == '"') {
        gm_scan(&cursor);
        gm_scan(&cursor);
    }
    return gm_scan_over_lines(&cursor).kind == ':';
}

/* Moves past the object, or, if it is not whole, to where that shows: then the reader is lost. */
static gm_status find_end(gm_reader *reader, gm_cursor *cursor) {
    int depth = 0, previous = ':';
    do {
        gm_cursor before = *cursor;
        int byte = next_byte(cursor);
        bool next_json_line = byte == '{' && before.place.column == 1 && previous != ':' &&
                              gm_available(cursor, 1) && *gm_bytes(cursor) == '"';
        if (next_json_line) *cursor = before;
        if (next_json_line || byte == GM_END || (byte == '"' && !skip_string(cursor))) return GM_OK;
        depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        if (depth > GM_MAX_NESTING)
            return gm_refuse(reader, before.place, "brackets nest past the limit of %d",
                             GM_MAX_NESTING);
        if (byte > ' ') previous = byte;
    } while (depth);
    reader->lost = false;
    return GM_OK;
}

/* ---- Its values. They have no position, so an error gets the object's and a path. ---- */

static gm_status add_path(gm_reader *reader, const char *key, size_t item, bool has_cell) {
    gm_error error = reader->error;
    if (error.status != GM_BAD_INPUT) return error.status;
    char cell[32] = "";
    if (has_cell) snprintf(cell, sizeof cell, "[%zu]", (size_t)error.place.column);
    return gm_refuse(reader, reader->instance.place, "%s[%zu]%s: %s", key, item, cell, error.cause);
}

/* The size of the space or no-break space that starts `text`, or 0. */
static size_t space_size(const char *text) {
    return *text == ' ' ? 1 : strncmp(text, "\xC2\xA0", 2) ? 0 : 2;
}

/* Drops the spaces around a string, and returns how many led. */
static size_t trim(const char **text, size_t *size) {
    size_t leading = 0;
    for (; space_size(*text); leading++) *text += space_size(*text);
    *size = 0;
    for (size_t i = 0; (*text)[i]; i += gm_max(space_size(*text + i), 1))
        if (!space_size(*text + i)) *size = i + 1;
    return leading;
}

static gm_status read_strings(gm_reader *reader, const char *key, json_t *list, gm_role role) {
    if (!json_is_array(list))
        return gm_refuse(reader, reader->instance.place, "`%s` must be a list of strings", key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        size_t size = 0;
        gm_place nowhere = {.column = text ? trim(&text, &size) : 0};
        gm_status status;
        if (!text) {
            status = gm_refuse(reader, nowhere, "write each %s as one string",
                               role == GM_ROWS ? "row" : "request");
        } else if (role == GM_REQUESTS) {
            status = gm_draft_request(reader, text, size, nowhere);
        } else {
            if (gm_draft_cells(reader, text, size, nowhere)) return add_path(reader, key, i, true);
            status = gm_draft_end_row(reader, nowhere);
        }
        if (status) return add_path(reader, key, i, false);
    }
    return GM_OK;
}

static gm_status read_expected(gm_reader *reader, const char *key, json_t *value) {
    gm_place place = reader->instance.place;
    bool is_list = json_is_array(value);
    gm_status status = gm_draft_expect(reader, is_list, place);
    for (size_t i = 0; !status && i < (is_list ? json_array_size(value) : 1); i++) {
        json_t *number = is_list ? json_array_get(value, i) : value;
        /* Data frames write 11 as 11.0. */
        double real = json_is_number(number) ? json_number_value(number) : -1;
        if (real < 0 || real > GM_MAX_EXPECTED || real != (double)(uint64_t)real)
            return gm_refuse(reader, place, "`%s` must hold whole numbers from 0 to 2^53", key);
        status = gm_draft_expect_number(reader, (uint64_t)real);
    }
    return status;
}

static gm_status read_member(gm_reader *reader, const char *key, json_t *value) {
    gm_draft *draft = &reader->draft;
    gm_place place = reader->instance.place;
    const gm_problem *problem = NULL;
    gm_role role = gm_role_of(key, strlen(key), &problem);
    if (!role || json_is_null(value)) return GM_OK;
    if (role == GM_EXPECTED) return read_expected(reader, key, value);
    if (role == GM_ROWS ? draft->rows : draft->has_requests)
        return gm_refuse(reader, place, "`%s` repeats an earlier key; give it once", key);
    draft->has_requests |= role == GM_REQUESTS;
    gm_status status = problem ? gm_draft_problem(reader, problem, place) : GM_OK;
    return status ? status : read_strings(reader, key, value, role);
}

static gm_status refuse_syntax(gm_reader *reader, json_error_t *error) {
    gm_place place = reader->instance.place;
    if (error->line > 1) place.column = 1;
    place.line += error->line > 1 ? error->line - 1 : 0;
    place.column += error->column > 1 ? error->column - 1 : 0;
    for (char *c = error->text; *c; c++)
        if (*c < ' ' || *c > '~') *c = '?';
    return gm_refuse(reader, place, "bad JSON: %s", error->text);
}

static gm_status read_object(gm_reader *reader, json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        gm_status status = read_member(reader, key, value);
        if (status) return status;
    }
    return gm_draft_finish(reader);
}

gm_status gm_read_json(gm_reader *reader) {
    gm_cursor start = reader->stream.at, end = start;
    gm_status status = find_end(reader, &end);
    if (status || reader->stream.failure.status) return GM_BAD_INPUT;

    json_error_t error;
    json_t *object;
    if (gm_json_load(gm_bytes(&start), end.offset - start.offset, &object, &error) ==
        GM_NO_MEMORY) {
        status = gm_fail_memory(&reader->error);
    } else if (object) {
        status = read_object(reader, object);
    } else {
        /* It may be a Python or JavaScript literal. If not, its first key tells what was meant. */
        if (!(status = gm_read_pasted(reader, true))) return GM_OK;
        gm_advance(&start, 1);
        gm_token key = gm_scan_over_lines(&start);
        if (status == GM_BAD_INPUT && key.kind == '"' && *gm_bytes(&key.start) == '"')
            refuse_syntax(reader, &error);
    }
    json_decref(object);
    if (!reader->lost) reader->stream.at = end;
    return status;
}
