/*
 * An object in JSON, Python or JavaScript. It is read where it lies, by the same rules as pasted
 * lists: a JSON library would build a tree of some 40 bytes an item, and lose each item's place.
 */
#include "input/notation/notation.h"

bool gm_at_object(gm_cursor cursor) {
    if (gm_scan_over_lines(&cursor).kind != '{') return false;
    gm_token key = gm_scan_over_lines(&cursor);
    if (key.kind == '"') gm_skip_value(key, &cursor);
    return key.kind == '}' || gm_scan_over_lines(&cursor).kind == ':';
}

static gm_status refuse(gm_reader *reader, gm_token token, const char *wanted) {
    return gm_refuse(&reader->text.reader, token.start.place,
                     "bad JSON: found %s where %s should be", gm_quote_token(token).text, wanted);
}

static gm_status read_key(gm_reader *reader, gm_token key, gm_cursor *at, gm_role *role,
                          const gm_problem **problem) {
    gm_stream plain = {0};
    gm_cursor inside = *at;
    if (!(gm_is_word(key) || key.kind == '"') || !gm_skip_value(key, at))
        return refuse(reader, key, "a key or `}`");
    const size_t size = at->offset - key.start.offset;
    gm_status status = key.kind == '"' ? gm_unescape(reader, key, &plain) : GM_OK;
    if (plain.text) inside = plain.at;
    gm_token name = key.kind == '"' ? gm_scan(&inside) : key;
    *role = key.kind != '"' || gm_peek(inside).kind == '"' ? gm_role_of(name, problem) : GM_NO_ROLE;
    gm_stream_close(&plain);
    if (!status && !*role)
        gm_warn(
            reader, key.start.place,
            "the key %s is ignored; the keys that count are grid, storage, requests and expected",
            gm_quote_text(gm_bytes(&key.start), size).text);
    return status;
}

static gm_status read_member(gm_reader *reader, gm_token key, gm_cursor *at) {
    gm_role role = GM_NO_ROLE;
    const gm_problem *problem = NULL;
    gm_status status = read_key(reader, key, at, &role, &problem);
    if (status) return status;
    gm_token token = gm_scan_over_lines(at);
    if (token.kind != ':') return refuse(reader, token, "`:`");
    token = gm_scan_in_list(at);
    if (gm_is_word(token) && gm_is_opener(gm_peek(*at))) token = gm_scan(at); /* a call */
    if (!role || gm_token_is(token, "null") || gm_token_is(token, "None")) {
        if (gm_skip_value(token, at)) return GM_OK;
        return gm_refuse(&reader->text.reader, token.start.place,
                         "bad JSON: this value is not closed, or nests past the limit of %d",
                         GM_MAX_NESTING);
    }
    const bool quoted = role == GM_EXPECTED && token.kind == '"';
    status = gm_read_value(reader, role, problem, quoted ? gm_scan(at) : token, at);
    if (status || !quoted || (token = gm_scan(at)).kind == '"') return status;
    return refuse(reader, token, "a closing quote");
}

gm_status gm_read_object(gm_reader *reader) {
    gm_cursor at = reader->text.reader.stream.at;
    gm_scan_over_lines(&at);
    for (gm_token token = gm_scan_in_list(&at); token.kind != '}';) {
        gm_status status = read_member(reader, token, &at);
        if (status) return status;
        if ((token = gm_scan_in_list(&at)).kind == ',') token = gm_scan_in_list(&at);
    }
    return gm_draft_finish(reader, at);
}

void gm_write_json_part(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span) {
    const gm_problem *problem = instance->problem;
    if (span.first == 0) gm_buffer_printf(out, "{\"%s\": [\"", problem->grid_key);
    gm_write_rows(out, rows, span, instance->cols, "\", \"");
    if (span.first + span.count < instance->rows) return;
    gm_buffer_printf(out, "\"]");
    if (problem->has_requests) {
        const char *quote = instance->request_count ? "\"" : "";
        gm_buffer_printf(out, ", \"requests\": [%s", quote);
        gm_write_requests(out, instance, "\", \"");
        gm_buffer_printf(out, "%s]", quote);
    }
    if (instance->expected.count) {
        gm_buffer_printf(out, ", \"expected\": ");
        gm_write_answer(out, problem, instance->expected);
    }
    gm_buffer_printf(out, "}\n");
}

void gm_write_json(gm_buffer *out, const gm_instance *instance) {
    gm_write_json_part(out, instance, instance->grid, (gm_span){0, instance->rows});
}
