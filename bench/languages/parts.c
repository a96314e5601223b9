#include "languages/parts.h"
#include <string.h>

void leave_out(code *self, range part) {
    for (size_t at = part.start; at < part.end; at++) {
        if (self->kept.data[at] != '\n') self->kept.data[at] = ' ';
        if (self->bare.size && self->bare.data[at] != '\n') self->bare.data[at] = ' ';
    }
}

bool next_item(const code *self, range *item) {
    const char *bare = self->bare.data;
    const range line = scan_next_line(bare, item->end);
    *item = !range_size(line) || (!self->is_source && !scan_is_code(bare, line)) ||
                    scan_is_sentence(bare, line)
                ? line
                : scan_item(bare, line);
    return range_size(*item);
}

range item_around(const code *self, size_t at) {
    range item = {0};
    while (next_item(self, &item) && item.end <= at) continue;
    return item;
}

range block_around(const code *self, size_t at) {
    EACH_OF (range, block, self->blocks)
        if (range_holds(*block, at)) return *block;
    return (range){0};
}

size_t count_letters(const char *text, range part) {
    size_t count = 0;
    for (size_t at = part.start; at < part.end; at++) count += !strchr(" \t\n", text[at]);
    return count;
}

bool same_text(const char *one_text, range one, const char *other_text, range other) {
    return range_size(one) == range_size(other) &&
           !memcmp(one_text + one.start, other_text + other.start, range_size(one));
}
