/* Errors, and the texts that they are made of. */
#include "os/program.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 4, 0))) static bool fill_error(gm_error *error, const char *file,
                                                             gm_status status, const char *format,
                                                             va_list arguments) {
    g_autofree char *cause = g_strdup_vprintf(format, arguments); /* which may quote `error` */
    const char *kept_file = g_intern_string(file);
    gm_fail(error, status, "%s", cause);
    error->place.file = kept_file;
    return false;
}

bool fail(gm_error *error, gm_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill_error(error, NULL, status, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_in(gm_error *error, const char *file, gm_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill_error(error, file, status, format, arguments);
    va_end(arguments);
    return false;
}

/* As in keep(), GLib must not be the first to find that memory has run out on a worker thread. */
char *describe_place(gm_place place) {
    gm_buffer text = {0};
    if (place.file && place.line)
        gm_buffer_printf(&text, "%s:%" PRIu64 ":%" PRIu64 ": ", place.file, place.line,
                         MAX(place.column, 1));
    else if (place.file)
        gm_buffer_printf(&text, "%s: ", place.file);
    return buffer_take_text(&text);
}

const char *describe_error(const gm_error *error) {
    g_autofree char *place = describe_place(error->place);
    return keep("%s%s", place, error->cause);
}

int exit_status_for(gm_status failure) {
    const bool is_users = failure == GM_BAD_INPUT || failure == GM_BAD_KERNEL;
    return is_users ? EXIT_BAD_INPUT : EXIT_SYSTEM;
}

/* The janitor ends our children and removes our temporary folders. */
void out_of_memory(void) {
    static const char message[] = "gridmill: out of memory\n";
    write_all(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_SYSTEM);
}

void check_buffer(const gm_buffer *buffer) {
    if (buffer->failed) out_of_memory();
}

/* GLib allocates with malloc(), so it can free what the library did. */
char *buffer_take_text(gm_buffer *buffer) {
    gm_buffer_append(buffer, "", 0);
    check_buffer(buffer);
    return buffer->data;
}

void *arena_take(gm_arena *arena, size_t size) {
    void *memory = gm_arena_take(arena, size);
    if (!memory) out_of_memory();
    return memory;
}

void *arena_copy(gm_arena *arena, const void *bytes, size_t size) {
    if (!size) return NULL;
    return memcpy(arena_take(arena, size), bytes, size);
}

const char *keep(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = NULL;
    /* GLib's own would overflow a worker thread's stack if memory has run out. */
    if (vasprintf(&text, format, arguments) < 0) out_of_memory();
    va_end(arguments);
    return g_intern_string(text);
}

char *printable(const char *text) {
    enum { REPLACEMENT_CHARACTER = 0xFFFD };
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *clean = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (character == '\r') continue;
        const bool is_layout = character == '\n' || character == '\t';
        const bool is_safe = is_layout || !g_unichar_iscntrl(character);
        g_string_append_unichar(clean, is_safe ? character : REPLACEMENT_CHARACTER);
    }
    return g_string_free(clean, false);
}
