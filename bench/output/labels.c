#include "output/labels.h"
#include "output/html.h"
#include <stdlib.h>
#include <string.h>

static const char *text_of(const labels *all, size_t number) {
    if (number >= all->count) return "";
    const char *text = all->texts.data;
    for (; number; number--) text += strlen(text) + 1;
    return text;
}

size_t labels_add(labels *all, const char *text) {
    size_t number = 0;
    for (size_t at = 0; at < all->texts.size; at += strlen(all->texts.data + at) + 1, number++)
        if (!strcmp(all->texts.data + at, text)) return number;
    all->count += gm_buffer_append(&all->texts, text, strlen(text) + 1);
    return number;
}

/* A character is counted at its first byte. From U+3000 on, as in Korean, most are twice as wide.
 */
static size_t width_at(const char *byte) {
    return (*byte & 0xC0) == 0x80 ? 0 : (uint8_t)*byte >= 0xE3 ? 2 : 1;
}

size_t labels_width(const labels *all, size_t number) {
    size_t width = 0;
    for (const char *byte = text_of(all, number); *byte; byte++) width += width_at(byte);
    return width;
}

void labels_quote(const labels *all, size_t number, size_t most, gm_buffer *script) {
    const size_t start = script->size, width = gm_min(labels_width(all, number), most);
    gm_buffer_printf(script, "'~%zu", number);
    while (script->size - start <= width && gm_buffer_printf(script, "_")) continue;
    gm_buffer_printf(script, "'");
}

/* The first character past `width`. */
static const char *skip(const char *text, size_t width) {
    for (size_t used = 0; *text && (used += width_at(text)) <= width;) text++;
    return text;
}

const char *labels_replace(const labels *all, const char *placeholder, gm_buffer *svg) {
    char *end;
    const size_t number = strtoul(placeholder + 1, &end, 10), width = labels_width(all, number);
    end += strspn(end, "_");
    const size_t room = (size_t)(end - placeholder);
    const char *text = text_of(all, number);
    if (width > room) {
        html_escape(svg, text, (size_t)(skip(text, room - room / 3 - 1) - text));
        gm_buffer_printf(svg, "…");
        text = skip(text, width - room / 3);
    }
    html_escape(svg, text, strlen(text));
    return end;
}
