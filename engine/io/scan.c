#include "io/scan.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* ---- Characters ---- */

enum { BOM = 0xFEFF };

/* The character that starts `text`, and its size. A byte that starts none stands for itself, as in
 * Latin-1. */
static unsigned decode(const char *text, size_t available, size_t *size) {
    unsigned lead = (uint8_t)text[0];
    size_t tail = lead < 0xC2 ? 0 : lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    unsigned code = lead & 0x3F >> tail;
    *size = 1;
    if (!tail || tail >= available) return lead;
    for (size_t i = 1; i <= tail; i++) {
        if ((text[i] & 0xC0) != 0x80) return lead;
        code = code << 6 | (text[i] & 0x3F);
    }
    static const unsigned least[] = {0, 0x80, 0x800, 0x10000};
    if (code < least[tail] || code > 0x10FFFF || code >> 11 == 0xD800 >> 11 || lead > 0xF4)
        return lead;
    *size += tail;
    return code;
}

/* The ASCII character that `code` counts as. */
static int fold(const gm_dialect *dialect, unsigned code) {
    if (code == '\t' || code == '\v' || code == '\f' || code == 0x1A /* ends DOS files */ ||
        code == 0xA0 || (code >= 0x2000 && code <= 0x200F) || code == 0x202F || code == 0x2060 ||
        code == 0x3000 || code == BOM)
        return ' ';
    if (code == '\r' || code == 0x2028) return '\n';
    if (code == '\'') return '"';
    if (code < 0x80) return (int)code;
    return dialect ? dialect->fold(code) : GM_NOT_ASCII;
}

int gm_scan_character(gm_cursor *cursor) {
    if (!gm_available(cursor, 1)) return GM_END;
    size_t size = 1;
    unsigned code = (uint8_t)*gm_bytes(cursor);
    if (code >= 0x80) {
        size_t available = gm_available(cursor, 4);
        code = decode(gm_bytes(cursor), available, &size);
    } else if (code == '\r') {
        /* CRLF, or the CRCRLF of a file that was converted twice */
        size_t returns = gm_available(cursor, 2) > 1 && gm_bytes(cursor)[1] == '\r' ? 2 : 1;
        if (gm_available(cursor, returns + 1) > returns && gm_bytes(cursor)[returns] == '\n')
            size += returns;
    }
    int folded = fold(cursor->stream->dialect, code);
    if (folded == '\n') {
        gm_advance_lines(cursor, 1, size);
    } else {
        cursor->offset += size;
        cursor->place.column += code != BOM;
    }
    return folded;
}

static int peek_character(gm_cursor cursor) {
    return gm_scan_character(&cursor);
}

/* ---- Tokens ---- */

static bool is_digit(int c) {
    return c >= '0' && c <= '9';
}

/* The kind of word that `c` belongs in, or 0. `-1` and `1.5` are words, lest they pass for 1. */
static int word_kind(int c, const gm_cursor *after) {
    if (gm_is_letter(c)) return GM_LETTERS_ONLY;
    if (is_digit(c)) return GM_NUMBER;
    bool in_number = (c == '-' || c == '+' || c == '.') && is_digit(peek_character(*after));
    return in_number || c == '_' || c == GM_NOT_ASCII ? GM_OTHER_WORD : 0;
}

static int finish_word(gm_cursor *cursor, int kind) {
    for (;;) {
        /* Rows are long, so take their letters at once. */
        size_t available = gm_available(cursor, 0), letters = 0;
        const char *text = gm_bytes(cursor);
        while (letters < available && gm_is_letter(text[letters])) letters++;
        gm_advance(cursor, letters);
        if (letters && kind != GM_LETTERS_ONLY) kind = GM_OTHER_WORD;

        gm_cursor after = *cursor;
        int next = word_kind(gm_scan_character(&after), &after);
        if (!next) return kind;
        if (next != kind) kind = GM_OTHER_WORD;
        *cursor = after;
    }
}

static bool starts_comment(int first, const gm_cursor *after) {
    if (first == '#') return true;
    if (first == '/') return peek_character(*after) == '/';
    const gm_dialect *dialect = after->stream->dialect;
    return after->place.column == 2 && dialect && dialect->starts_comment(first, *after);
}

gm_token gm_scan(gm_cursor *cursor) {
    gm_token token;
    do {
        token.start = *cursor;
        token.kind = gm_scan_character(cursor);
    } while (token.kind == ' ');
    if (starts_comment(token.kind, cursor))
        while (!gm_ends_line(token)) token.kind = gm_scan_character(cursor);
    int kind = word_kind(token.kind, cursor);
    if (kind) token.kind = finish_word(cursor, kind);
    token.size = cursor->offset - token.start.offset;
    return token;
}

gm_token gm_scan_over_lines(gm_cursor *cursor) {
    gm_token token;
    do token = gm_scan(cursor);
    while (token.kind == '\n');
    return token;
}

bool gm_token_in(gm_token token, const char *characters) {
    return token.kind > 0 && token.kind < GM_END && strchr(characters, token.kind);
}

bool gm_is_separator(gm_token token) {
    return gm_token_in(token, ",;|\"");
}

bool gm_token_is(gm_token token, const char *word) {
    return token.size == strlen(word) && !strncasecmp(gm_bytes(&token.start), word, token.size);
}

uint64_t gm_token_value(gm_token token) {
    uint64_t value = 0;
    for (size_t i = 0; i < token.size; i++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, gm_bytes(&token.start)[i] - '0', &value))
            return UINT64_MAX;
    return value;
}

gm_quote gm_quote_text(const char *text, size_t size) {
    enum { SHOWN = 24 };
    gm_quote quote = {"`"};
    size_t used = 1, done = 0;
    for (size_t step; done < size && used <= SHOWN; done += step) {
        unsigned code = decode(text + done, size - done, &step);
        /* Controls, and the invisible marks that steer text, could garble the terminal. */
        bool shows = step == 1 ? code >= ' ' && code <= '~'
                               : code > 0xA0 && (code < 0x2000 || code > 0x206F) && code != BOM;
        char *end = quote.text + used;
        used += shows ? snprintf(end, sizeof quote.text - used, "%.*s", (int)step, text + done)
                      : snprintf(end, sizeof quote.text - used, "<U+%04X>", code);
    }
    snprintf(quote.text + used, sizeof quote.text - used, done < size ? "...`" : "`");
    return quote;
}

gm_quote gm_quote_token(gm_token token) {
    if (token.kind == GM_END) return (gm_quote){"the end of the input"};
    if (token.kind == '\n') return (gm_quote){"the end of the line"};
    return gm_quote_text(gm_bytes(&token.start), token.size);
}

/* ---- Lines ---- */

gm_token gm_scan_item(gm_cursor *cursor) {
    gm_token token;
    do token = gm_scan(cursor);
    while (gm_is_separator(token));
    return token;
}

static gm_line survey(gm_cursor cursor) {
    gm_token token = gm_scan_item(&cursor);
    gm_line line = {.first = token};
    for (; token.kind == GM_LETTERS_ONLY || token.kind == GM_NUMBER;
         token = gm_scan_item(&cursor)) {
        line.numbers += token.kind == GM_NUMBER;
        if (token.kind == GM_NUMBER) continue;
        line.words++;
        line.letters += token.size;
        line.longest = gm_max(line.longest, token.size);
    }
    line.is_plain = gm_ends_line(token);
    line.end = cursor;
    return line;
}

static gm_line first_full_line(gm_cursor *cursor) {
    for (bool gap = false;; gap = true) {
        gm_line line = survey(*cursor);
        line.after_gap = gap;
        if (line.first.kind != '\n') return line;
        *cursor = line.end;
    }
}

gm_line gm_line_from(gm_cursor cursor) {
    return first_full_line(&cursor);
}

gm_line gm_line_next(gm_stream *stream) {
    return first_full_line(&stream->at);
}

bool gm_line_is_letters(const gm_line *line) {
    return line->is_plain && line->words && !line->numbers;
}

bool gm_line_is_header(const gm_line *line) {
    return line->numbers >= 2 && line->words == (line->first.kind == GM_LETTERS_ONLY) &&
           line->is_plain;
}
