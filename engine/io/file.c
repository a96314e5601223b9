/* It reads rather than maps: a mapping counts against `ulimit -v`, and a file that shrinks under
 * one ends the process. */
#include "io/file.h"
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

gm_file gm_file_from(int descriptor) {
    const gm_file sequential = {.descriptor = descriptor};
    struct stat about;
    if (descriptor < 0 || fstat(descriptor, &about) || !S_ISREG(about.st_mode)) return sequential;
    const off_t origin = lseek(descriptor, 0, SEEK_CUR);
    if (origin < 0 || origin >= about.st_size) return sequential; /* those of /proc seem empty */
    return (gm_file){.descriptor = descriptor,
                     .is_regular = true,
                     .origin = (uint64_t)origin,
                     .size = (uint64_t)(about.st_size - origin),
                     .modified = about.st_mtim};
}

static size_t fail_read(gm_error *error) {
    gm_fail(error, GM_IO_ERROR, "%s", strerror(errno));
    return 0;
}

size_t gm_file_read(const gm_file *file, char *out, size_t room, gm_error *error) {
    for (;;) {
        const ssize_t got = read(file->descriptor, out, room);
        if (got >= 0) return (size_t)got;
        if (errno == EAGAIN) /* whoever opened it may have asked never to block */
            poll(&(struct pollfd){.fd = file->descriptor, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return fail_read(error);
    }
}

size_t gm_file_read_at(const gm_file *file, uint64_t offset, char *out, size_t room,
                       gm_error *error) {
    size_t done = 0;
    while (done < room) {
        const off_t position = (off_t)(file->origin + offset + done);
        const ssize_t got = pread(file->descriptor, out + done, room - done, position);
        if (got == 0) break;
        if (got > 0)
            done += (size_t)got;
        else if (errno != EINTR)
            return fail_read(error);
    }
    return done;
}

gm_status gm_fail_changed(gm_error *error) {
    return gm_fail(error, GM_IO_ERROR,
                   "the file changed while it was being solved; run again once it is complete");
}

/* Not by the time of its last status change: renaming or deleting it leaves its bytes alone. */
gm_status gm_file_check(const gm_file *file, gm_error *error) {
    if (!file->is_regular) return GM_OK;
    struct stat now;
    if (fstat(file->descriptor, &now)) return gm_fail(error, GM_IO_ERROR, "%s", strerror(errno));
    const bool same_size = (uint64_t)now.st_size == file->origin + file->size;
    const bool same_time = now.st_mtim.tv_sec == file->modified.tv_sec &&
                           now.st_mtim.tv_nsec == file->modified.tv_nsec;
    return same_size && same_time ? GM_OK : gm_fail_changed(error);
}
