/* This reads DWARF through libdw. GNU addr2line would name a C++ file's inlined static functions
 * after their callers. */
#include "os/debug_info.h"
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

struct debug_info {
    int descriptor;
    Elf *elf;     /* NULL if it cannot be read */
    Dwarf *dwarf; /* NULL if it has none */
};

static debug_info *open_object(const char *path) {
    debug_info *self = g_new0(debug_info, 1);
    self->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    elf_version(EV_CURRENT);
    if (self->descriptor >= 0) self->elf = elf_begin(self->descriptor, ELF_C_READ, NULL);
    return self;
}

object_kind object_kind_of(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) return OBJECT_NONE;
    g_autoptr(debug_info) self = open_object(path);
    GElf_Ehdr header;
    if (!gelf_getehdr(self->elf, &header)) return OBJECT_NONE;
    if (header.e_type != ET_DYN) return OBJECT_PROGRAM;
    /* A position-independent executable is of that type too, but names an interpreter. */
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(self->elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP) return OBJECT_PROGRAM;
    return OBJECT_LIBRARY;
}

debug_info *debug_info_open(const char *path) {
    debug_info *self = open_object(path);
    if (self->elf) self->dwarf = dwarf_begin_elf(self->elf, DWARF_C_READ, NULL);
    return self;
}

void debug_info_close(debug_info *self) {
    dwarf_end(self->dwarf);
    elf_end(self->elf);
    if (self->descriptor >= 0) close(self->descriptor);
    g_free(self);
}

uint64_t debug_info_address(const debug_info *self, uint64_t offset) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(self->elf, i, &segment); i++) {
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

/* A file may be named from the folder in which the compiler ran. */
static source_place place_of(Dwarf_Die *unit, const char *file, Dwarf_Word line) {
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    if (file && folder && !g_path_is_absolute(file)) file = keep("%s/%s", folder, file);
    return (source_place){.file = file ? file : "", .line = (unsigned)line};
}

static source_place line_at(Dwarf_Die *unit, Dwarf_Addr address) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line = 0;
    dwarf_lineno(row, &line);
    return place_of(unit, dwarf_linesrc(row, NULL, NULL), line);
}

static source_place call_of(Dwarf_Die *unit, Dwarf_Die *inlined) {
    Dwarf_Files *files = NULL;
    dwarf_getsrcfiles(unit, &files, NULL);
    return place_of(unit, dwarf_filesrc(files, number_in(inlined, DW_AT_call_file), NULL, NULL),
                    number_in(inlined, DW_AT_call_line));
}

GArray *debug_info_places(const debug_info *self, uint64_t address) {
    GArray *places = g_array_new(false, false, sizeof(source_place));
    Dwarf_Die unit;
    if (!self->dwarf || !find_unit(self->dwarf, address, &unit)) return places;
    g_autoptr(GArray) functions = g_array_new(false, false, sizeof(Dwarf_Die));
    source_place place = line_at(&unit, address);
    /* Clang's line tables leave out a function into which nothing was inlined. */
    if (!find_functions(&unit, address, functions)) g_array_append_val(places, place);
    for (unsigned i = 0; i < functions->len; i++) {
        Dwarf_Die *function = &g_array_index(functions, Dwarf_Die, i);
        place.function = dwarf_diename(function);
        g_array_append_val(places, place);
        place = call_of(&unit, function);
    }
    return places;
}
