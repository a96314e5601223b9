#include "mpi/spool.h"
#include "mpi/ranks.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 1 << 20 };

static int file = -1;
static int write_errno;

static _Noreturn void fail_spool(const char *cause) {
    gm_error error;
    fail(&error, GM_IO_ERROR, "cannot hold the answers in a file in $TMPDIR: %s", cause);
    rank_fail(&error);
}

void spool_open(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "gridmill-XXXXXX", NULL);
    file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0) fail_spool(strerror(errno));
    unlink(path); /* so nothing is left behind, however the job ends */
}

bool spool_write(const char *bytes, size_t size) {
    if (!write_errno && !write_all(file, bytes, size)) write_errno = errno;
    return !write_errno;
}

void spool_check(void) {
    if (write_errno) fail_spool(strerror(write_errno));
}

/* An empty message ends each rank's text. */
static void send_spool(gm_buffer *message) {
    if (!gm_buffer_reserve(message, MESSAGE_BYTES)) rank_fail_memory();
    off_t sent = 0;
    do {
        const ssize_t size = pread(file, message->data, MESSAGE_BYTES, sent);
        if (size < 0) fail_spool(strerror(errno));
        message->size = (size_t)size;
        rank_send(0, message);
        sent += size;
    } while (message->size);
}

static void receive_spool(int rank, gm_buffer *message) {
    do {
        rank_receive(rank, message);
        spool_write(message->data, message->size);
        spool_check();
    } while (message->size);
}

void spool_gather(void) {
    g_auto(gm_buffer) message = {0};
    if (rank_own() > 0) {
        send_spool(&message);
        return;
    }
    for (int rank = 1; rank < rank_count(); rank++) receive_spool(rank, &message);
}

GBytes *spool_close(void) {
    spool_check();
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file, false, &failure);
    if (!mapped) fail_spool(failure->message);
    close(file);
    return g_mapped_file_get_bytes(mapped);
}
