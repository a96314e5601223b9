/* Folders, and the files that are ours alone. */
#include "os/files.h"
#include "os/janitor.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Folders ---- */

static bool make_with_mode(const char *path, int mode, gm_error *error) {
    if (g_mkdir_with_parents(path, mode) == 0) return true;
    return fail_in(error, path, GM_IO_ERROR, "cannot make this folder: %s", strerror(errno));
}

bool folder_make(const char *path, gm_error *error) {
    return make_with_mode(path, 0777, error);
}

const char *folder_make_in_cache(const char *name, gm_error *error) {
    g_autofree char *caches = g_canonicalize_filename(g_get_user_cache_dir(), NULL);
    const char *path = keep("%s/gridmill/%s", caches, name);
    return make_with_mode(path, 0700, error) ? path : NULL;
}

static int compare_paths(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

GPtrArray *folder_list(const char *folder, gm_error *error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &failure);
    if (!entries) {
        fail(error, GM_BAD_INPUT, "%s", failure->message);
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

char *folder_make_temporary(gm_error *error) {
    interrupts_catch(); /* before there is a folder to leave behind */
    /* A child may work in another folder, so the path is absolute. */
    g_autofree char *parent = realpath(g_get_tmp_dir(), NULL);
    g_autofree char *path =
        parent ? g_strdup_printf("%s/%s-XXXXXX", parent, janitor_start()) : NULL;
    if (path && mkdtemp(path)) return g_steal_pointer(&path);
    fail_in(error, g_get_tmp_dir(), GM_IO_ERROR, "cannot make a temporary folder in $TMPDIR: %s",
            strerror(errno));
    return NULL;
}

/* A solution may leave a folder that even its owner may not read, so each is opened up first. */
static void remove_entry(int parent, const char *name) {
    const bool is_folder = unlinkat(parent, name, 0) != 0 && errno == EISDIR;
    if (!is_folder) return;
    fchmodat(parent, name, S_IRWXU, 0);
    const int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = fdopendir(descriptor);
    if (!folder) return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const bool is_dots = g_str_equal(entry->d_name, ".") || g_str_equal(entry->d_name, "..");
        if (!is_dots) remove_entry(descriptor, entry->d_name);
    }
    closedir(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void folder_remove(const char *path) {
    remove_entry(AT_FDCWD, path);
}

/* ---- Held files ---- */

static held_file *hold(int descriptor) {
    held_file *file = g_rc_box_new0(held_file);
    fstat(descriptor, &file->opened);
    file->descriptor = descriptor;
    file->path = keep("/proc/%ld/fd/%d", (long)getpid(), descriptor);
    return file;
}

static bool fail_to_write(const char *place, gm_error *error) {
    return fail(error, GM_IO_ERROR, "cannot write a temporary file in %s: %s", place,
                strerror(errno));
}

/* Takes what came of making the file, which may be -1. */
static held_file *hold_new(int descriptor, const char *place, gm_error *error) {
    if (descriptor < 0) {
        fail_to_write(place, error);
        return NULL;
    }
    held_file *file = hold(descriptor);
    file->place = place;
    return file;
}

held_file *held_file_new(const char *bytes, size_t size, gm_error *error) {
    g_autoptr(held_file) file = hold_new(memfd_create("input", MFD_CLOEXEC), "memory", error);
    if (!file || !held_file_append(file, bytes, size, error)) return NULL;
    fstat(file->descriptor, &file->opened);
    return g_steal_pointer(&file);
}

held_file *held_file_new_on_disk(gm_error *error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "gridmill-XXXXXX", NULL);
    held_file *file = hold_new(mkostemp(path, O_CLOEXEC), "$TMPDIR", error);
    if (file) unlink(path);
    return file;
}

bool held_file_append(const held_file *file, const char *bytes, size_t size, gm_error *error) {
    return write_all(file->descriptor, bytes, size) || fail_to_write(file->place, error);
}

held_file *held_file_open(const char *path, gm_error *error) {
    const bool is_regular = !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!is_regular) {
        g_autoptr(GString) content = file_load(path, error);
        return content ? held_file_new(content->str, content->len, error) : NULL;
    }
    if (!file_declare_input(path, error)) return NULL;
    const int descriptor = file_open(path, error);
    return descriptor < 0 ? NULL : hold(descriptor);
}

bool held_file_has_changed(const held_file *file) {
    struct stat now = {0};
    fstat(file->descriptor, &now);
    const struct timespec written = file->opened.st_mtim;
    const bool same_time =
        now.st_mtim.tv_sec == written.tv_sec && now.st_mtim.tv_nsec == written.tv_nsec;
    return !same_time || now.st_size != file->opened.st_size;
}

held_file *held_file_share(held_file *file) {
    return file ? g_rc_box_acquire(file) : NULL;
}

static void release(void *last) {
    const held_file *file = last;
    close(file->descriptor);
}

void held_file_close(held_file *file) {
    if (file) g_rc_box_release_full(file, release);
}

const char *this_program(void) {
    return keep("/proc/%ld/exe", (long)getpid());
}
