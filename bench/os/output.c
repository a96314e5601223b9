/* Writes that survive interruptions, and standard output. */
#include "os/program.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

/* Why the first write failed. errno itself is short-lived, and belongs to one thread. */
static int output_errno;

bool write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* whoever opened it may have asked never to block */
            poll(&(struct pollfd){file, POLLOUT, 0}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void pipe_enlarge(int file) {
#ifdef F_SETPIPE_SZ
    fcntl(file, F_SETPIPE_SZ, 1 << 20);
#else
    (void)file;
#endif
}

bool output_write(const char *bytes, size_t size) {
    if (output_errno) return false;
    errno = 0;
    if (fflush(stdout) || ferror(stdout) || !write_all(STDOUT_FILENO, bytes, size))
        output_errno = errno ? errno : EIO;
    return !output_errno;
}

int output_error(void) {
    return output_errno;
}
