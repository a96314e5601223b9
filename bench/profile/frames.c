#include "profile/frames.h"
#include "os/debug_info.h"
#include "os/pattern.h"
#include <inttypes.h>
#include <string.h>

struct symbolizer {
    GHashTable *objects; /* by path */
    GHashTable *known;   /* an array of frames for each address */
};

/* ---- Names ---- */

static code_owner owner_of_file(const char *path) {
    if (pattern_matches("/gridmill-[^/]+-\\w{6}/(call|serve)\\.\\w+$|/gridmill_serve\\.go$", path))
        return OWNER_STUB;
    if (pattern_matches("^/lib|^/usr/(local/)?(lib|include|share)|/include/c\\+\\+/|/sysroot/|"
                        "/lib/(gcc|clang|python[\\d.]+)/|/go-?[\\d.]*/src/|"
                        "^node:|^<frozen ",
                        path))
        return OWNER_LIBRARY;
    return OWNER_USER;
}

/* The same function should have the same name in two builds, and in a narrow table. */
static const char *short_name(const char *name) {
    name = pattern_remove(
        "@.*|__cxx11::|(?:\\.(?:constprop|isra|part|cold|llvm|lto_priv|abi0)[.\\d]*)+$", name);
    return pattern_remove("(?<=\\w)(?<!operator)(<(?:[^<>]++|(?1))*>)", name);
}

/* Each runtime names functions in its own way. What fits none of these is the runtime's own code,
 * such as "Interpreter". */
static void read_runtime_name(frame *named, const char *symbol) {
    /* As in "py::flood:/a/b.py", "JS:*flood /a/b.js:4:18" and "int Solution.flood(char[])". */
    static const char functions[] = "^(?|py::(?:[^:]*<locals>\\.)?([^:]*):.*"
                                    "|\\w+:[*~^+]?'?(.*?) (?:/|node:).*:\\d+:\\d+"
                                    "|\\S+ (\\S+)\\(.*\\))$";
    static const char sources[] = "^(?|py::[^:]*:(.*)|\\w+:.*? ((?:/|node:).*):\\d+:\\d+)$";
    named->is_named_by_runtime = true;
    named->owner = OWNER_LIBRARY;
    g_autofree char *function = pattern_extract(functions, symbol);
    if (!function) return;
    named->function = g_intern_string(*function ? function : "(anonymous)");
    named->source = pattern_keep(sources, symbol);
    named->owner = owner_of_file(named->source);
    if (pattern_matches("^(java|jdk|sun|kotlin)\\.", function)) named->owner = OWNER_LIBRARY;
    if (pattern_matches("^gridmill\\.Serve", function)) named->owner = OWNER_STUB;
}

static frame frame_of_symbol(code_address address) {
    frame named = {.function = short_name(address.symbol),
                   .object = g_intern_string(address.object),
                   .source = "",
                   .owner = owner_of_file(address.object)};
    const bool is_unknown = g_str_equal(address.symbol, "[unknown]");
    if (pattern_matches("^/tmp/perf-\\d+\\.map$", address.object))
        read_runtime_name(&named, address.symbol);
    else if (is_unknown && address.object[0] == '/')
        named.function = keep("[%s]", basename(address.object));
    else if (address.object[0] != '/') /* such as "[vdso]" */
        named.owner = OWNER_LIBRARY;
    if (g_str_has_prefix(named.function, "gridmill_")) named.owner = OWNER_STUB;
    return named;
}

/* ---- Debugging information ---- */

static const debug_info *object_at(symbolizer *self, const char *path) {
    if (!g_hash_table_contains(self->objects, path))
        g_hash_table_insert(self->objects, g_strdup(path), debug_info_open(path));
    return g_hash_table_lookup(self->objects, path);
}

static void add_source_frames(const debug_info *object, uint64_t offset, frame host,
                              GArray *frames) {
    g_autoptr(GArray) places = debug_info_places(object, debug_info_address(object, offset));
    for (unsigned i = 0; i < places->len; i++) {
        const source_place place = g_array_index(places, source_place, i);
        frame found = host;
        found.source = g_intern_string(place.file);
        found.line = place.line;
        found.owner = owner_of_file(found.source);
        const bool is_library = found.owner == OWNER_LIBRARY;
        /* A library's function keeps its symbol, which has its namespace. */
        if (place.function && !is_library) found.function = short_name(place.function);
        found.is_inlined = i + 1 < places->len;
        if (!found.is_inlined || !is_library) g_array_append_val(frames, found);
    }
}

/* ---- Looking up ---- */

static GArray *look_up(symbolizer *self, code_address address) {
    GArray *frames = g_array_new(false, false, sizeof(frame));
    const frame host = frame_of_symbol(address);
    /* A library's own lines would be of no use, and a runtime's list is no object. */
    const bool has_source = host.owner != OWNER_LIBRARY && !host.is_named_by_runtime;
    if (has_source)
        add_source_frames(object_at(self, address.object), address.offset, host, frames);
    if (!frames->len) g_array_append_val(frames, host);
    return frames;
}

symbolizer *symbolizer_new(void) {
    symbolizer *self = g_new(symbolizer, 1);
    self->objects =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)debug_info_close);
    self->known =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    return self;
}

void symbolizer_add_frames(symbolizer *self, code_address address, GArray *stack) {
    g_autofree char *key = g_strdup_printf("%" PRIx64 " %s", address.offset, address.object);
    GArray *frames = g_hash_table_lookup(self->known, key);
    if (!frames) {
        frames = look_up(self, address);
        g_hash_table_insert(self->known, g_steal_pointer(&key), frames);
    }
    g_array_append_vals(stack, frames->data, frames->len);
}

void symbolizer_free(symbolizer *self) {
    g_hash_table_unref(self->objects);
    g_hash_table_unref(self->known);
    g_free(self);
}
