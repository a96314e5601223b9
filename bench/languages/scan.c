#include "languages/scan.h"
#include <ctype.h>
#include <string.h>

enum { LONGEST_MATCHED = 400 };

static bool is_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter & 0x80;
}

static bool starts(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

/* The last character before `end` that is not blank, or a space. */
static char last_before(const char *text, size_t end) {
    while (end && isspace((unsigned char)text[end - 1])) end--;
    return (char)(end ? text[end - 1] : ' ');
}

/* ---- Comments and strings ---- */

/* The size of a string or comment that starts here, or 0 if it is never closed: in prose, a quote
 * is often an apostrophe. */
static size_t closed_size(const char *text, const char *opening, const char *closing,
                          bool one_line) {
    if (!starts(text, opening)) return 0;
    for (const char *at = text + strlen(opening); *at && !(one_line && *at == '\n'); at++) {
        if (starts(at, closing)) return (size_t)(at - text) + strlen(closing);
        at += *at == '\\' && at[1] && *opening != '/';
    }
    return 0;
}

static size_t comment_size(const language *syntax, const char *text) {
    if (starts(text, syntax->hash_comments ? "#" : "//")) return strcspn(text, "\n");
    return syntax->hash_comments ? 0 : closed_size(text, "/*", "*/", false);
}

/* Prose may leave a backtick unpaired, so one spans lines only where a value can start. */
static size_t string_size(const char *text, size_t at) {
    static const char *const quotes[] = {"\"", "'", "`", "\"\"\"", "'''"};
    const bool starts_value =
        strchr("=([+?", last_before(text, at)) || (at >= 7 && starts(text + at - 7, "return "));
    size_t size = 0;
    for (size_t i = GM_COUNT(quotes); i-- > 0 && !size;)
        size = closed_size(text + at, quotes[i], quotes[i], i < 2 || (i == 2 && !starts_value));
    return size;
}

bool scan_bare(const language *syntax, const char *text, gm_buffer *bare) {
    gm_buffer_clear(bare);
    if (!gm_buffer_append(bare, text, strlen(text))) return false;
    for (size_t at = 0; text[at += strcspn(text + at, "#/\"'`")];) {
        const size_t comment = comment_size(syntax, text + at);
        const size_t size = comment ? comment : string_size(text, at);
        memset(bare->data + at, comment ? ' ' : '"', size);
        at += gm_max(size, 1);
    }
    return true;
}

/* ---- Lines ---- */

range scan_line(const char *text, size_t at) {
    const char *newline = memrchr(text, '\n', at);
    return (range){newline ? (size_t)(newline + 1 - text) : 0, at + strcspn(text + at, "\n")};
}

range scan_next_line(const char *text, size_t at) {
    at += strspn(text + at, " \t\n");
    return text[at] ? scan_line(text, at) : (range){at, at};
}

unsigned scan_line_number(const char *text, size_t at) {
    unsigned number = 1;
    for (size_t i = 0; i < at; i++) number += text[i] == '\n';
    return number;
}

size_t scan_offset(const char *text, unsigned number) {
    size_t at = 0;
    for (; text[at] && number > 1; at++) number -= text[at] == '\n';
    return at;
}

static bool find_in(const char *pattern, const char *text, range part, range *found) {
    char copy[LONGEST_MATCHED + 1];
    part.start += strspn(text + part.start, " \t");
    const size_t size = part.start < part.end ? gm_min(range_size(part), LONGEST_MATCHED) : 0;
    memcpy(copy, text + part.start, size);
    copy[size] = '\0';
    if (!pattern_find(pattern, copy, 0, found)) return false;
    *found = (range){part.start + found->start, part.start + found->end};
    return true;
}

bool scan_matches(const char *pattern, const char *text, range part) {
    return find_in(pattern, text, part, &(range){0});
}

bool scan_is_code(const char *bare, range line) {
    static const char keyword[] =
        "^(import|from|package|using|namespace|typedef|template|struct|class|enum|interface|object|"
        "data|public|private|internal|static|const|let|var|val|fun|func|function|def|type|export|"
        "if|for|while|try|with|assert|return)\\b([ -~\t]*|.*[:(,] *)$";
    static const char other[] =
        "^(# *(include|define|undef|if|else|endif|pragma)|@[A-Za-z]|\"{6}|"
        "[a-z][ -~]*[(),] *$|[][A-Za-z0-9_$.]+(, *\\w+)* *(:[ -~]+)?=[ -~\t]*$|"
        "[^ ]+ *= *[[({0-9])";
    return strchr(";{}", last_before(bare, line.end)) || scan_matches(keyword, bare, line) ||
           scan_matches(other, bare, line);
}

bool scan_is_sentence(const char *bare, range line) {
    return scan_matches("^([^=(]*[^ -~\t]|[A-Z][a-z]* [a-z]+ |https?:)", bare, line) &&
           !scan_matches("[^ -~]\\w*[.([]\\w", bare, line) && !scan_is_code(bare, line);
}

/* ---- Items ---- */

/* The offset after the bracket that closes the one at `at`, or 0. */
static size_t skip_brackets(const char *bare, size_t at) {
    for (size_t depth = 0; bare[at += strcspn(bare + at, "([{}])")]; at++) {
        depth += strchr("([{", bare[at]) ? 1 : SIZE_MAX;
        if (!depth) return at + 1;
    }
    return 0;
}

static size_t indent_of(const char *bare, range line) {
    return strspn(bare + line.start, " \t");
}

static bool goes_on(const char *bare, range first, range last, range next) {
    static const char opener[] = "^(@[A-Za-z_.]+ *(\\(.*)?|\\[[A-Z].*]|template *<.*>) *$";
    const char end = last_before(bare, last.end);
    if (!range_size(next)) return false;
    if (scan_matches("^(\\{|(else|elif|except|catch|finally)\\b)", bare, next)) return true;
    if (strchr(";}", end) && bare[first.start + indent_of(bare, first)] != 'd') return false;
    return strchr("\\,=", end) || scan_matches(opener, bare, scan_line(bare, last.start)) ||
           (indent_of(bare, next) > indent_of(bare, first) && !scan_is_sentence(bare, next));
}

range scan_item(const char *bare, range line) {
    for (range last = line;; last = scan_next_line(bare, last.end)) {
        for (last.end = last.start; bare[last.end] && bare[last.end] != '\n';) {
            last.end = strchr("([{", bare[last.end]) ? skip_brackets(bare, last.end) : last.end + 1;
            if (!last.end) return line;
        }
        if (!goes_on(bare, line, last, scan_next_line(bare, last.end)))
            return (range){line.start, last.end};
    }
}

static range word_at(const char *bare, size_t at) {
    range word = {at, at};
    while (is_word(bare[word.end])) word.end++;
    return word;
}

static const char type_keyword[] =
    "(\\b(class|object|struct|interface|enum|record|type)( +class)? +)";

range scan_item_name(const char *bare, range item) {
    range line = scan_line(bare, item.start), found;
    while (line.end < item.end && scan_matches("^(@|\\[|template)", bare, line))
        line = scan_next_line(bare, line.end);
    if (scan_matches("^(#|func *\\(|(import|from|using|package|if|for|while|with|try)\\b)", bare,
                     line))
        return (range){0};
    const size_t start = line.start + indent_of(bare, line);
    size_t end = start + strcspn(bare + start, "([{=;\n");
    if (find_in(type_keyword, bare, (range){start, end}, &found)) return word_at(bare, found.end);
    const bool is_assigned = bare[end] == '=';
    if (find_in("[^:](:)[^:]", bare, (range){start, end}, &found)) end = found.start;
    while (end > start && bare[end - 1] == ' ') end--;
    range name = {end, end};
    while (name.start > start && is_word(bare[name.start - 1])) name.start--;
    /* `f(x)` and `a.b = c` use a name, but `int f(x)` and `a = b` define one. */
    const bool defines = name.start > start ? bare[name.start - 1] != '.' : is_assigned;
    return defines ? name : (range){0};
}

/* ---- Definitions of `solution` ---- */

/* As in `int[] solution(String[] grid) {`. What stands on either side tells it from a call. */
static bool is_declared(const char *bare, size_t at, size_t after) {
    size_t start = at;
    while (start && !strchr("{};\n", bare[start - 1])) start--;
    const range before = {start, at};
    const char *next = bare + after + strspn(bare + after, " \t\n");
    if (scan_matches("\\b(def|function) +$", bare, before)) return true;
    if (!scan_matches("[A-Za-z_]", bare, before)) return *next == '{' || starts(next, "->");
    return !scan_matches(
               "[-=+/#.\"] *$|=|\\([^)]*$|\\b(return|if|while|for|in|assert|else|await|new)\\b",
               bare, before) &&
           (*next == '{' || scan_matches("^([:A-Za-z]|->|=[^=]|= *$|\\[])", bare,
                                         (range){after, scan_line(bare, after).end}));
}

/* Finds the parameters, if this `solution` is being defined. */
static bool find_parameters(const char *bare, size_t at, range *parameters) {
    size_t open = at + strlen("solution");
    const range rest = {open, scan_line(bare, open).end};
    range found;
    if (find_in("^= *lambda([^:]*)", bare, rest, parameters) ||
        find_in("^= *(\\w+) *=>", bare, rest, parameters))
        return true;
    const bool is_assigned = find_in("(^= *(function *\\w* *)?)\\(", bare, rest, &found);
    open = is_assigned ? found.end : open + strspn(bare + open, " \t\n");
    const size_t after = bare[open] == '(' ? skip_brackets(bare, open) : 0;
    if (!after) return false;
    *parameters = (range){open + 1, after - 1};
    return is_assigned
               ? scan_matches("^(=>|[:{])", bare, (range){after, scan_line(bare, after).end})
               : is_declared(bare, at, after);
}

/* Python's `self` and parameters with defaults are not passed. */
static unsigned count_parameters(const char *bare, range all) {
    unsigned count = 0;
    for (size_t at = all.start, start = at, depth = 0; at <= all.end; at++) {
        if (at < all.end && (depth || bare[at] != ',')) {
            depth += strchr("([{<", bare[at])            ? 1
                     : strchr(")]}>", bare[at]) && depth ? SIZE_MAX
                                                         : 0;
            continue;
        }
        const range one = {start, at};
        count += scan_matches("[^ \t\n]", bare, one) &&
                 !scan_matches("=|^ *(self|cls|void) *$", bare, one);
        start = at + 1;
    }
    return count;
}

/* The name of the innermost item around an offset that starts with such a keyword. */
static range find_owner(const char *keywords, const char *bare, size_t at) {
    range owner = {0}, keyword = {0};
    while (pattern_find(keywords, bare, keyword.end, &keyword) && keyword.end < at) {
        const range name = word_at(bare, keyword.end);
        const range after = {name.end, at};
        if (range_size(name) && scan_matches("[:{]", bare, after) &&
            range_holds(scan_item(bare, scan_line(bare, keyword.start)), at))
            owner = name;
    }
    return owner;
}

bool scan_definition(const language *syntax, const char *bare, definition *found) {
    const char *name = bare + (found->language ? found->at + 1 : 0);
    for (; (name = strstr(name, "solution")); name++) {
        const size_t at = (size_t)(name - bare);
        range parameters;
        if ((at && is_word(name[-1])) || !find_parameters(bare, at, &parameters)) continue;
        const unsigned count = count_parameters(bare, parameters);
        *found = (definition){syntax,
                              at,
                              {scan_line(bare, at).start, scan_line(bare, parameters.end).end},
                              parameters,
                              find_owner("^ *(namespace +)", bare, at),
                              find_owner(type_keyword, bare, at),
                              syntax->passes_lengths ? count / 2 : count};
        return true;
    }
    return false;
}
