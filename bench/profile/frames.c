/* This reads DWARF through libdw. perf could ask GNU addr2line, but that names a C++ file's inlined
 * static functions after their callers. */
#include "profile/frames.h"
#include "os/pattern.h"
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

typedef struct object_file {
    int descriptor;
    Dwarf *dwarf; /* NULL if it has none */
} object_file;

static void close_object(void *data) {
    object_file *object = data;
    dwarf_end(object->dwarf);
    if (object->descriptor >= 0) close(object->descriptor);
    g_free(object);
}

static Dwarf *dwarf_of(symbolizer *self, const char *path) {
    object_file *object = g_hash_table_lookup(self->objects, path);
    if (object) return object->dwarf;
    object = g_new0(object_file, 1);
    object->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (object->descriptor >= 0) object->dwarf = dwarf_begin(object->descriptor, DWARF_C_READ);
    g_hash_table_insert(self->objects, g_strdup(path), object);
    return object->dwarf;
}

/* The address that the linker gave to this place in the file. */
static Dwarf_Addr linked_address(Dwarf *dwarf, uint64_t offset) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(dwarf_getelf(dwarf), i, &segment); i++) {
        const bool holds =
            offset >= segment.p_offset && offset - segment.p_offset < segment.p_filesz;
        if (segment.p_type == PT_LOAD && holds) return offset - segment.p_offset + segment.p_vaddr;
    }
    return offset;
}

/* Clang writes no index of its units' addresses, so each is asked. */
static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit) {
    Dwarf_CU *next = NULL;
    while (dwarf_get_units(dwarf, next, &next, NULL, NULL, unit, NULL) == 0)
        if (dwarf_haspc(unit, address) > 0) return true;
    return false;
}

/* Appends the functions under `parent` that hold the address, the innermost first. A function's
 * entry may lie within one that does not hold it: a namespace's, or for a lambda its owner's. */
static bool find_functions(Dwarf_Die *parent, Dwarf_Addr address, GArray *found) {
    Dwarf_Die entry;
    for (int end = dwarf_child(parent, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        const int tag = dwarf_tag(&entry);
        const bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        const bool holds = is_function && dwarf_haspc(&entry, address) > 0;
        if (tag == DW_TAG_inlined_subroutine && !holds) continue;
        if (!find_functions(&entry, address, found) && !holds) continue;
        const bool has_host =
            found->len &&
            dwarf_tag(&g_array_index(found, Dwarf_Die, found->len - 1)) == DW_TAG_subprogram;
        if (holds && !has_host) g_array_append_val(found, entry);
        return true;
    }
    return false;
}

static Dwarf_Word number_in(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &value);
    return value;
}

typedef struct source_line {
    const char *file; /* or NULL */
    unsigned line;
} source_line;

static source_line line_at(Dwarf_Die *unit, Dwarf_Addr address) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line = 0;
    dwarf_lineno(row, &line);
    return (source_line){.file = dwarf_linesrc(row, NULL, NULL), .line = (unsigned)line};
}

static source_line call_of(Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    return (source_line){.file =
                             dwarf_filesrc(files, number_in(inlined, DW_AT_call_file), NULL, NULL),
                         .line = (unsigned)number_in(inlined, DW_AT_call_line)};
}

static void add_dwarf_frames(Dwarf *dwarf, uint64_t offset, frame host, GArray *frames) {
    if (!dwarf) return;
    const Dwarf_Addr address = linked_address(dwarf, offset);
    Dwarf_Die unit;
    if (!find_unit(dwarf, address, &unit)) return;
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(Dwarf_Die));
    find_functions(&unit, address, functions);
    source_line place = line_at(&unit, address);
    for (unsigned i = 0; i < functions->len; i++) {
        Dwarf_Die *function = &g_array_index(functions, Dwarf_Die, i);
        const char *name = dwarf_diename(function);
        frame found = host;
        found.source = g_intern_string(place.file ? place.file : "");
        found.line = place.line;
        found.owner = owner_of_file(found.source);
        const bool is_library = found.owner == OWNER_LIBRARY;
        /* A library's function keeps its symbol, which has its namespace. */
        if (name && !is_library) found.function = short_name(name);
        found.is_inlined = i + 1 < functions->len;
        if (!found.is_inlined || !is_library) g_array_append_val(frames, found);
        place = call_of(&unit, function);
    }
}

/* ---- Looking up ---- */

static GArray *look_up(symbolizer *self, code_address address) {
    GArray *frames = g_array_new(false, false, sizeof(frame));
    const frame host = frame_of_symbol(address);
    /* A library's own lines would be of no use, and a runtime's list is no object. */
    const bool has_source = host.owner != OWNER_LIBRARY && !host.is_named_by_runtime;
    if (has_source) add_dwarf_frames(dwarf_of(self, address.object), address.offset, host, frames);
    if (!frames->len) g_array_append_val(frames, host);
    return frames;
}

symbolizer *symbolizer_new(void) {
    symbolizer *self = g_new(symbolizer, 1);
    self->objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_object);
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
