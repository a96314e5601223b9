/* The machine's CPUs and memory. Sizes are in bytes, and 0 where the system does not tell. */
#ifndef MACHINE_H
#define MACHINE_H

#include "base/base.h"
#include <sys/resource.h>

/* Moves this thread to the CPU that it is on, so that the children it starts share that one. */
void cpus_pin(void);
/* Gives this thread every CPU that the process was started with. That undoes cpus_pin(), and the
 * pinning that OpenMP does at start-up under OMP_PROC_BIND, which children would inherit. */
void cpus_unpin(void);
/* Writes the CPU's model, and the system's name and release. */
void machine_describe(char cpu[128], char system[256]);

/* User and system time together. */
double cpu_ns_of(const struct rusage *usage);

uint64_t memory_installed(void);
/* This process's peak resident memory. */
uint64_t memory_peak(void);
/* Lowers the peak to what is in use now, and returns it. */
uint64_t memory_reset_peak(void);

/* A file that lives in memory, and a path by which our children can open it. */
typedef struct held_file {
    int descriptor; /* 0 if there is none */
    char path[48];
} held_file;

/* Replaces the content of `file`, which may be zeroed. */
gm_status held_file_write(held_file *file, const gm_buffer *content, gm_error *error);
/* Holds a regular file open, or else copies what a pipe gives. "-" is standard input. */
gm_status held_file_open(held_file *file, const char *path, gm_error *error);
void held_file_close(held_file *file);

/* This program. The path is valid in any child, even after the file has been rebuilt. */
const char *this_program(void);

#endif
