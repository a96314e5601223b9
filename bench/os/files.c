/* Reading and writing the files that the user names, so that no slip destroys one. */
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to(const char *verb, const char *path, gm_error *error) {
    return fail_in(error, path, GM_IO_ERROR, "cannot %s: %s", verb, strerror(errno));
}

/* ---- Which files are read, and which are written ---- */

static GHashTable *inputs, *outputs; /* sets of identities */

static const char *identity_of(const struct stat *file) {
    return keep("%llu:%llu", (unsigned long long)file->st_dev, (unsigned long long)file->st_ino);
}

static void add_to(GHashTable **set, const struct stat *file) {
    if (!*set) *set = g_hash_table_new(NULL, NULL);
    g_hash_table_add(*set, (void *)identity_of(file));
}

static bool is_in(GHashTable *set, const struct stat *file) {
    return set && g_hash_table_contains(set, identity_of(file));
}

static bool is_open_as(int descriptor, const struct stat *file) {
    struct stat opened;
    if (fstat(descriptor, &opened) != 0) return false;
    return identity_of(&opened) == identity_of(file);
}

bool file_is_standard_output(const struct stat *file) {
    return is_open_as(STDOUT_FILENO, file);
}

static bool refuse_to(const char *deed, const char *path, gm_error *error) {
    return fail_in(error, path, GM_BAD_INPUT, "this command reads that file, so it will not %s",
                   deed);
}

/* Only regular files count: a terminal or a pipe may well be both read and written. */
bool file_declare_input(const char *path, gm_error *error) {
    struct stat file;
    const bool is_standard = g_str_equal(path, "-");
    const int failed = is_standard ? fstat(STDIN_FILENO, &file) : stat(path, &file);
    if (failed || !S_ISREG(file.st_mode)) return true;
    path = file_name_input(path);
    if (file_is_standard_output(&file))
        return refuse_to("print to it; send standard output elsewhere", path, error);
    add_to(&inputs, &file); /* so that it is kept even if the command goes on, as `judge` does */
    if (is_in(outputs, &file)) return refuse_to("overwrite it", path, error);
    return true;
}

/* ---- Reading ---- */

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

/* Unlike g_file_get_contents(), this can stop early, and stops at Ctrl-C. */
static GString *read_open(int file, size_t enough, const char *name, gm_error *error) {
    g_autoptr(GString) content = g_string_new(NULL);
    while (content->len < enough) {
        char chunk[1 << 16];
        const ssize_t size = read(file, chunk, sizeof chunk);
        if (size == 0) break;
        if (size > 0) {
            g_string_append_len(content, chunk, size);
        } else if (errno == EAGAIN && !interrupted()) { /* whoever opened it asked never to block */
            poll(&(struct pollfd){.fd = file, .events = POLLIN}, 1, -1);
        } else if (errno != EINTR || interrupted()) {
            fail_to("read", name, error);
            return NULL;
        }
    }
    return g_steal_pointer(&content);
}

/* `file` may be -1, with the error filled. */
static GString *read_and_close(int file, size_t enough, const char *name, gm_error *error) {
    if (file < 0) return NULL;
    GString *content = read_open(file, enough, name, error);
    close(file);
    return content;
}

GString *file_load(const char *path, gm_error *error) {
    if (!file_declare_input(path, error)) return NULL;
    return read_and_close(file_open_input(path, error), SIZE_MAX, file_name_input(path), error);
}

GString *file_read(const char *path, size_t enough, gm_error *error) {
    return read_and_close(file_open(path, error), enough, path, error);
}

char *file_read_or_empty(const char *path, size_t enough, size_t *size) {
    GString *content = file_read(path, enough, &(gm_error){0});
    if (!content) content = g_string_new(NULL);
    if (size) *size = content->len;
    return g_string_free(content, false);
}

/* ---- Writing ---- */

/* Where an output goes. A regular file is drafted beside its target, and renamed when whole. */
typedef struct destination {
    int stream;         /* the standard stream that already writes to it, or 0 */
    const char *target; /* NULL if it is written in place */
    mode_t mode;
} destination;

static int stream_to(const struct stat *file) {
    if (file_is_standard_output(file)) return STDOUT_FILENO;
    if (is_open_as(STDERR_FILENO, file)) return STDERR_FILENO;
    return 0;
}

static bool may_replace(const char *path, const file_kind *kind, gm_error *error) {
    g_autoptr(GString) content = file_read(path, MAX_INSPECTED_BYTES, error);
    if (!content) return false;
    if (!content->len || kind->matches(content->str, content->len)) return true;
    return fail_in(error, path, GM_BAD_INPUT,
                   "it exists and is not %s, so it is kept; name another file", kind->name);
}

static bool plan_new_file(const char *path, destination *plan, gm_error *error) {
    const bool is_broken_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    errno = ENOENT;
    if (!*path || is_broken_link) return fail_to("write", path, error);
    const mode_t mask = umask(0);
    umask(mask);
    *plan = (destination){.target = path, .mode = 0666 & ~mask};
    return true;
}

static bool plan_output(const char *path, const file_kind *kind, destination *plan,
                        gm_error *error) {
    struct stat existing;
    if (stat(path, &existing) != 0) {
        if (errno == ENOENT) return plan_new_file(path, plan, error);
        return fail_to("write", path, error);
    }
    if (is_in(inputs, &existing)) return refuse_to("overwrite it", path, error);
    if (S_ISREG(existing.st_mode)) add_to(&outputs, &existing);
    *plan = (destination){.stream = stream_to(&existing), .mode = existing.st_mode & 0777};
    if (plan->stream) return true;
    if (S_ISDIR(existing.st_mode))
        return fail_in(error, path, GM_IO_ERROR, "cannot write: %s", strerror(EISDIR));
    if (access(path, W_OK) != 0) return fail_to("write", path, error);
    if (!S_ISREG(existing.st_mode)) return true;

    g_autofree char *real = realpath(path, NULL); /* so that a link stays a link */
    if (!real) return fail_to("write", path, error);
    plan->target = g_intern_string(real);
    return may_replace(path, kind, error);
}

static char *draft_name_for(const char *target) {
    g_autofree char *folder = g_path_get_dirname(target);
    return g_build_filename(folder, ".gridmillXXXXXX", NULL);
}

bool file_check_output(const char *path, const file_kind *kind, gm_error *error) {
    destination plan = {0};
    if (!plan_output(path, kind, &plan, error)) return false;
    if (!plan.target) return true;
    g_autofree char *draft = draft_name_for(plan.target);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) return fail_to("write", path, error);
    close(file);
    unlink(draft);
    return true;
}

/* Waits until all is on the disk, where a network file system may first tell that it is full. */
static bool file_sync(int file) {
    while (fsync(file))
        if (errno != EINTR) return errno == EINVAL; /* it is of a kind that cannot be synced */
    return true;
}

bool file_write(const char *path, int flags, const void *bytes, size_t size) {
    const int file = open(path, O_WRONLY | O_CLOEXEC | flags, 0600);
    if (file < 0) return false;
    const bool is_written = write_all(file, bytes, size);
    const int cause = errno;
    close(file);
    errno = cause;
    return is_written;
}

/* These two return an errno value. */
static int write_in_place(const char *path, int stream, const void *bytes, size_t size) {
    output_write("", 0);
    if (stream) return write_all(stream, bytes, size) ? 0 : errno;
    return file_write(path, 0, bytes, size) ? 0 : errno;
}

/* g_file_set_contents_full() would put the replaced file's mode through the umask, and it has no
 * room for its draft's name beside a name that is nearly the longest allowed. */
static int write_whole(destination plan, const void *bytes, size_t size) {
    g_autofree char *draft = draft_name_for(plan.target);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0) return errno;
    fchmod(file, plan.mode); /* some file systems have no modes */
    const bool written = write_all(file, bytes, size) && file_sync(file);
    const int failure = written && rename(draft, plan.target) == 0 ? 0 : errno;
    close(file);
    if (failure) unlink(draft);
    return failure;
}

bool file_save(const char *path, const file_kind *kind, const void *bytes, size_t size,
               gm_error *error) {
    destination plan = {0};
    if (!plan_output(path, kind, &plan, error)) return false;
    if (plan.target)
        errno = write_whole(plan, bytes, size);
    else
        errno = write_in_place(path, plan.stream, bytes, size);
    if (errno) return fail_to("write", path, error);
    return true;
}

bool file_has_content(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0;
}
