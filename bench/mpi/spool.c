#include "mpi/spool.h"
#include "mpi/ranks.h"
#include "os/files.h"

enum { MESSAGE_BYTES = 1 << 20 };

static held_file *file;
static gm_error failure; /* its status is GM_OK until something fails */

static _Noreturn void fail_spool(const char *cause) {
    fail(&failure, GM_IO_ERROR, "cannot hold the answers: %s", cause);
    rank_fail(&failure);
}

void spool_check(void) {
    if (failure.status) fail_spool(failure.cause);
}

void spool_open(void) {
    file = held_file_new_on_disk(&failure);
    spool_check();
}

bool spool_write(const char *bytes, size_t size) {
    return !failure.status && held_file_append(file, bytes, size, &failure);
}

GBytes *spool_read(void) {
    spool_check();
    g_autoptr(GError) unmapped = NULL;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(file->descriptor, false, &unmapped);
    if (!mapped) fail_spool(unmapped->message);
    return g_mapped_file_get_bytes(mapped);
}

/* An empty message ends each rank's text. */
static void send_spool(void) {
    g_autoptr(GBytes) all = spool_read();
    size_t size;
    const char *text = g_bytes_get_data(all, &size);
    for (size_t sent = 0; sent < size; sent += MESSAGE_BYTES)
        rank_send(0, text + sent, MIN(size - sent, MESSAGE_BYTES));
    rank_send(0, "", 0);
}

static void receive_spool(int rank) {
    g_auto(gm_buffer) message = {0};
    do {
        rank_receive(rank, &message);
        spool_write(message.data, message.size);
        spool_check();
    } while (message.size);
}

void spool_gather(void) {
    if (rank_own() > 0) {
        send_spool();
        return;
    }
    for (int rank = 1; rank < rank_count(); rank++) receive_spool(rank);
}
