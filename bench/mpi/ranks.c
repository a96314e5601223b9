/* MPI's default error handler ends the job, so its calls need no check. */
#include "mpi/ranks.h"
#include "os/program.h"
#include <mpi.h>
#include <stdlib.h>

enum { PIECE = 1 << 30 }; /* MPI counts in int */

int rank_own(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int rank_count(void) {
    int count;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    return count;
}

void rank_fail(const gm_error *error) {
    const int exit_status =
        complain(exit_status_for(error->status), "rank %d: %s", rank_own(), describe_error(error));
    MPI_Abort(MPI_COMM_WORLD, exit_status);
    _Exit(exit_status);
}

void rank_fail_memory(void) {
    gm_error error;
    gm_fail_memory(&error);
    rank_fail(&error);
}

void rank_send(int rank, const char *bytes, uint64_t size) {
    MPI_Ssend(&size, 1, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD);
    for (size_t done = 0; done < size; done += PIECE)
        MPI_Send(bytes + done, (int)gm_min(size - done, PIECE), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

void rank_receive(int rank, gm_buffer *message) {
    uint64_t size;
    MPI_Recv(&size, 1, MPI_UINT64_T, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    gm_buffer_clear(message);
    if (!gm_buffer_reserve(message, size)) rank_fail_memory();
    for (size_t done = 0; done < size; done += PIECE)
        MPI_Recv(message->data + done, (int)gm_min(size - done, PIECE), MPI_BYTE, rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    message->size = size;
}

uint64_t rank_sum(uint64_t term) {
    uint64_t sum;
    MPI_Allreduce(&term, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}
