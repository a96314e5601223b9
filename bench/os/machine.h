/* The machine's CPUs and memory, and what other programs take of them. */
#ifndef MACHINE_H
#define MACHINE_H

#include "os/program.h"
#include <sys/resource.h>

typedef struct machine_info {
    const char *cpu;        /* its model's name */
    const char *generation; /* such as "family 25, model 1"; "" if unknown */
    const char *system;
    uint64_t cores; /* that this process may use */
} machine_info;

machine_info this_machine(void);
/* The first thing that differs, in words; or NULL. */
const char *differing_machines(machine_info base, machine_info next);
/* The bytes that this process may count on: the machine's, or its cgroup's if that has fewer. */
uint64_t memory_available(void);
/* What `ulimit` allows a child, in bytes: of addresses, and at the most of stack. UINT64_MAX if it
 * sets no limit. */
uint64_t memory_allowed(void);
uint64_t stack_allowed(void);

/* How many CPUs the program was started with, whatever its quota. */
unsigned cpus_count(void);
/* Makes the CPU that this thread is on the first that cpus_restrict() gives. Children that take
 * turns on one CPU meet the same interference. */
void cpus_choose_first(void);
/* Restricts this thread, and what it starts, to so many of the CPUs that the program was started
 * with, or with 0 gives it them all. That also undoes the pinning that OpenMP does at start-up
 * under OMP_PROC_BIND. */
void cpus_restrict(unsigned count);

/* User and system time together. */
double cpu_ns_of(const struct rusage *usage);

/* Finds how busy other programs keep our CPUs. Our children count as ours once they are closed. */
typedef struct load_meter {
    uint64_t start;
    double others_seconds;
} load_meter;

load_meter load_meter_start(void);
/* How many CPUs they have kept busy on average since. */
double load_meter_read(load_meter meter);

#endif
