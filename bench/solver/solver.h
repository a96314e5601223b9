/*
 * A solver is anything that answers instances: a kernel, another build of gridmill, a source file,
 * a shared library or a command. It does two things: solver_solve() answers one instance, and
 * session_time() times passes over an input. What differs between the kinds lies behind those two.
 *
 * What a solver does wrong is a verdict, which comes as data in an outcome. An error means that we
 * could not try it: a missing file or compiler, or Ctrl-C.
 */
#ifndef SOLVER_H
#define SOLVER_H

#include "input/input.h"
#include "output/record.h"
#include "solver/outcome.h"

typedef struct solver solver;
typedef struct engine engine;

typedef struct run_limits {
    double seconds; /* of processor time for one instance */
    uint64_t memory_mib, output_mib;
    uint64_t stack_mib; /* for native code; the other runtimes bound recursion themselves */
    unsigned cores;     /* that its process may use, and a gridmill's threads; 0 for every core */
    bool skip_threads;  /* solver_solve() does not also try a kernel on several threads */
} run_limits;

#define DEFAULT_LIMITS                                                                             \
    ((run_limits){.seconds = 10, .memory_mib = 1024, .output_mib = 128, .stack_mib = 256})

typedef struct solver_options {
    run_limits limits;        /* for loading it */
    bool json;                /* a command reads JSON, not the text format */
    bool refuses_executables; /* which would be run as a gridmill, and so not confined */
    /* A runtime names its functions in /tmp/perf-PID.map. Java writes that only when its session is
     * closed, and closing the solver removes it. */
    bool for_perf;
} solver_options;

/* How a solver was built. What does not apply is "". */
typedef struct build_info {
    const char *version, *commit, *compiler, *flags, *instruction_set;
} build_info;

extern const build_info unknown_build;
/* In result files, and in the greeting of the block protocol. */
extern const column build_columns[];

typedef enum solver_role {
    ROLE_BASELINE, /* `reference` or `plain`, of any build */
    ROLE_ENGINE,   /* `auto` or a tuned kernel, of any build */
    ROLE_SOLUTION, /* a user's file, library or command, which need only keep to the contest */
    ROLE_READ      /* no solver: in results, the row for merely reading the input */
} solver_role;

#define READ_LABEL "read"

typedef enum timing_method {
    METHOD_WARM,    /* call after call in one process */
    METHOD_FRESH,   /* each call from fresh state, as on the judge */
    METHOD_PROCESS, /* a process for each instance, with its start-up, reading and printing */
    METHOD_BATCH    /* the same, but one process for all the instances */
} timing_method;

/* Whether a pass is one solver_solve() after another. */
static inline bool method_starts_each_call(timing_method method) {
    return method == METHOD_FRESH || method == METHOD_PROCESS;
}

/* Its strings last as long as the program. */
typedef struct solver_info {
    const char *word;          /* as it was written; opening it again gives the same solver */
    const char *label;         /* shorter, for a table: "tiles" or "v2.c" */
    const char *language;      /* such as "Python", or "" */
    const gm_problem *problem; /* NULL if it may solve either */
    solver_role role;
    build_info build;
    timing_method method, fresh_method; /* how it is timed by default, and under --fresh */
    double jit_seconds; /* the least that its runtime needs to warm up; 0 if one pass does it */
    const struct language *stub; /* whose stub calls it; NULL if it is a whole program */
    const char *object; /* if set, the path of its code ends so, and the rest is our stub's */
} solver_info;

/* Finds out what `word` is, and builds and loads it. If that fails through the solver's own fault,
 * `loading` has the verdict, and the solver may only be described and closed. A header that is
 * missing gives an error, but leaves the compiler's verdict there too. */
solver *solver_open(const char *word, solver_options options, outcome *loading, gm_error *error);
/* Ends its processes and removes its files. Takes NULL. */
void solver_close(solver *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(solver, solver_close)
/* A list that closes its solvers. */
GPtrArray *solver_list_new(void);

/* A word without its settings, such as "f.c". */
const char *solver_word_target(const char *word);
/* The word for the same source file as it was at a git revision. */
const char *solver_word_at(const char *word, const char *revision);

const solver_info *solver_about(const solver *self);
/* Whether it may have an answer to this problem. */
bool solver_takes(const solver *self, const gm_problem *problem);
/* How it is timed, under --fresh or not. */
timing_method solver_method(const solver *self, bool fresh);
/* NULL unless it is a gridmill; engine/engine.h has what more those can do. */
engine *solver_engine(const solver *self);

/* Solves one instance in memory, and judges the answer by `instance->expected`. */
bool solver_solve(solver *self, const gm_instance *instance, run_limits limits, outcome *result,
                  gm_error *error);

/* ---- Timing ---- */

/* A solver with an input loaded, in a process that no other session shares. */
typedef struct session session;

typedef struct session_plan {
    const input *input; /* with its key, by which every answer of every pass is judged */
    run_limits limits;
    double budget; /* if set, the seconds after which to give up on one instance */
    bool fresh;
    bool each;          /* also time each instance by itself */
    bool phases;        /* after the first pass, also tell where the time went, if the solver can */
    bool write_answers; /* with `phases`: format the answers too, and then drop them */
} session_plan;

#define NO_POSITION UINT64_MAX

/* Sums over all the passes. */
typedef struct phase_times {
    GArray *clocks; /* a gm_phase_clock for each thread; NULL if the solver did not tell */
    uint64_t minor_faults, major_faults;
    uint64_t in_turn_ns; /* of the work that one thread at a time does; 0 if unknown */
} phase_times;

/* A zeroed one is ready. The figures count only if the verdict is right. */
typedef struct timing {
    outcome outcome;   /* with the mean times of one pass */
    uint64_t position; /* in the input, of the instance that got the verdict; or NO_POSITION */
    uint64_t passes;
    unsigned threads;    /* that really ran */
    const char *kernels; /* that ran, joined by '+', or a source file's language */
    double *each_ns;     /* of each instance in the last pass, if the plan asks and it can tell */
    phase_times phases;
    long process; /* that holds the session and is still running, or 0 */
} timing;

void timing_clear(timing *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(timing, timing_clear)

/* Borrows the solver and the input. The process starts at the first pass. */
session *session_open(solver *self, session_plan plan);
/* Makes passes over the input for about `seconds`, and at least one. After a verdict or an error,
 * the session can only be closed. */
bool session_time(session *self, double seconds, timing *result, gm_error *error);
/* Makes passes until their time is steady, and gives that of the last ones. */
bool session_warm_up(session *self, timing *result, gm_error *error);
/* Takes NULL. */
void session_close(session *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(session, session_close)

#endif
