/* Opening a file to read it. The fuzz targets link this, and little else of the program. */
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

const char *file_name_input(const char *path) {
    return g_str_equal(path, "-") ? "<stdin>" : path;
}

/* Takes what open() gave, which may be -1. */
static int check_opened(int file, const char *name, gm_error *error) {
    struct stat about;
    if (file < 0 || fstat(file, &about) != 0)
        gm_fail(error, errno == ENOMEM ? GM_NO_MEMORY : GM_BAD_INPUT, "%s", strerror(errno));
    else if (S_ISDIR(about.st_mode))
        gm_fail(error, GM_BAD_INPUT, "this is a folder; name the files in it");
    else
        return file;
    error->place.file = g_intern_string(name);
    if (file >= 0) close(file);
    return -1;
}

int file_open(const char *path, gm_error *error) {
    return check_opened(open(path, O_RDONLY | O_CLOEXEC), path, error);
}

int file_open_input(const char *path, gm_error *error) {
    if (!g_str_equal(path, "-")) {
        const int file = file_open(path, error);
        /* A socket, or another user's pipe, cannot be opened again by name. */
        if (file >= 0 || !g_str_equal(path, "/dev/stdin")) return file;
    }
    return check_opened(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), file_name_input(path), error);
}
