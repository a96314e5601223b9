#include "os/janitor.h"
#include "os/program.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static gm_status fail_on(gm_error *error, gm_status status, const char *verb, const char *path) {
    if (errno == ENOMEM) return gm_fail_memory(error);
    gm_fail(error, status, "cannot %s: %s", verb, strerror(errno));
    error->place.file = path;
    return status;
}

bool file_is_regular(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* ---- Inputs and outputs ---- */

typedef struct file_id {
    dev_t device;
    ino_t inode;
} file_id;

static gm_buffer inputs, outputs; /* of file_id */

static bool is_open_as(int descriptor, const struct stat *file) {
    struct stat open;
    return !fstat(descriptor, &open) && open.st_dev == file->st_dev && open.st_ino == file->st_ino;
}

static bool is_listed(const gm_buffer *list, const struct stat *file) {
    const file_id *ids = (const file_id *)list->data;
    for (size_t i = 0; i < list->size / sizeof *ids; i++)
        if (ids[i].device == file->st_dev && ids[i].inode == file->st_ino) return true;
    return false;
}

static gm_status add_to(gm_buffer *list, const struct stat *file, gm_error *error) {
    const file_id id = {file->st_dev, file->st_ino};
    return gm_buffer_append(list, &id, sizeof id) ? GM_OK : gm_fail_memory(error);
}

static gm_status refuse(const char *path, const char *cause, gm_error *error) {
    gm_fail(error, GM_BAD_INPUT, "this command reads that file, so it will not %s", cause);
    error->place.file = path;
    return GM_BAD_INPUT;
}

/* Only regular files count: a terminal or a pipe may well be both read and written. */
gm_status file_declare_input(const char *path, gm_error *error) {
    struct stat file;
    const bool standard = !strcmp(path, "-");
    if ((standard ? fstat(STDIN_FILENO, &file) : stat(path, &file)) || !S_ISREG(file.st_mode))
        return GM_OK;
    if (standard) path = "<stdin>";
    if (is_open_as(STDOUT_FILENO, &file))
        return refuse(path, "print to it; send standard output elsewhere", error);
    if (is_listed(&outputs, &file)) return refuse(path, "overwrite it", error);
    return add_to(&inputs, &file, error);
}

static gm_status declare_output(const char *path, gm_error *error) {
    struct stat file;
    if (stat(path, &file) || !S_ISREG(file.st_mode)) return GM_OK;
    if (is_listed(&inputs, &file)) return refuse(path, "overwrite it", error);
    return add_to(&outputs, &file, error);
}

/* ---- Writing ---- */

/* A file being written. A regular one is drafted beside its target, and renamed when whole. */
typedef struct draft {
    char target[PATH_MAX], path[PATH_MAX + 16];
    bool in_place;
    int stream;
    mode_t mode;
} draft;

/* The standard stream that already writes to this file, as for /dev/stdout, or 0. */
static int stream_to(const struct stat *file) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (is_open_as(stream, file)) return stream;
    return 0;
}

static bool plan_draft(draft *d, const char *path) {
    struct stat existing;
    if (!stat(path, &existing)) {
        d->stream = stream_to(&existing);
        d->in_place = d->stream || !S_ISREG(existing.st_mode);
        d->mode = existing.st_mode & 0777;
        errno = EISDIR;
        if (S_ISDIR(existing.st_mode) || access(path, W_OK)) return false;
        if (d->in_place) return true;
        if (!realpath(path, d->target)) return false; /* a link stays a link */
    } else {
        if (errno != ENOENT || !*path || !lstat(path, &existing))
            return false; /* or a broken link */
        mode_t mask = umask(0);
        umask(mask);
        *d = (draft){.mode = 0666 & ~mask};
        snprintf(d->target, sizeof d->target, "%s", path);
    }
    const char *slash = strrchr(d->target, '/');
    int folder = slash ? (int)(slash + 1 - d->target) : 0;
    snprintf(d->path, sizeof d->path, "%.*s.gridmillXXXXXX", folder, d->target);
    return true;
}

gm_status file_check_writable(const char *path, gm_error *error) {
    draft d;
    if (declare_output(path, error)) return error->status;
    if (!plan_draft(&d, path)) return fail_on(error, GM_IO_ERROR, "write", path);
    if (d.in_place) return GM_OK;
    int file = mkostemp(d.path, O_CLOEXEC);
    if (file < 0) return fail_on(error, GM_IO_ERROR, "write", path);
    close(file);
    unlink(d.path);
    return GM_OK;
}

bool file_sync(int file) {
    while (fsync(file))
        if (errno != EINTR) return errno == EINVAL; /* it is of a kind that cannot be synced */
    return true;
}

gm_status file_save(const char *path, const void *bytes, size_t size, gm_error *error) {
    draft d;
    if (declare_output(path, error)) return error->status;
    if (!plan_draft(&d, path)) return fail_on(error, GM_IO_ERROR, "write", path);
    output_write("", 0);
    int file = d.stream     ? dup(d.stream)
               : d.in_place ? open(path, O_WRONLY | O_CLOEXEC)
                            : mkostemp(d.path, O_CLOEXEC);
    if (file < 0) return fail_on(error, GM_IO_ERROR, "write", path);
    bool saved = write_all(file, bytes, size);
    if (saved && !d.in_place) {
        fchmod(file, d.mode); /* some file systems have no modes */
        saved = file_sync(file) && !rename(d.path, d.target);
    }
    gm_status status = saved ? GM_OK : fail_on(error, GM_IO_ERROR, "write", path);
    close(file);
    if (!saved && !d.in_place) unlink(d.path);
    return status;
}

/* ---- Reading ---- */

gm_status file_load(const char *path, gm_buffer *out, gm_error *error) {
    if (file_declare_input(path, error)) return error->status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return fail_on(error, GM_BAD_INPUT, "open", path);
    gm_status status = GM_OK;
    char block[1 << 16];
    for (ssize_t got = 1; got && !status;) {
        do got = read(file, block, sizeof block);
        while (got < 0 && errno == EINTR && !interrupted());
        if (got < 0)
            status = fail_on(error, errno == EISDIR ? GM_BAD_INPUT : GM_IO_ERROR, "read", path);
        else if (!gm_buffer_append(out, block, (size_t)got))
            status = gm_fail_memory(error);
    }
    close(file);
    return status;
}

/* ---- Folders ---- */

gm_status folders_make(const char *path, gm_error *error) {
    char folder[PATH_MAX];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return fail_on(error, GM_IO_ERROR, "make its folder", path);
    }
    return GM_OK;
}

gm_status folder_make_temporary(gm_buffer *path, gm_error *error) {
    const char *parent = folder_for_temporaries();
    char absolute[PATH_MAX]; /* a child may work in another folder */
    const size_t start = path->size;
    if (!realpath(parent, absolute))
        return fail_on(error, GM_IO_ERROR, "make a temporary folder", parent);
    if (!gm_buffer_printf(path, "%s/%s-XXXXXX", absolute, janitor_start()))
        return gm_fail_memory(error);
    if (mkdtemp(path->data + start)) return GM_OK;
    path->data[path->size = start] = '\0';
    return fail_on(error, GM_IO_ERROR, "make a temporary folder", parent);
}
