/* Our end of the talk with a stub: the few lines, in a solution's own language, that load and call
 * it. docs/languages.md has the protocol. */
#ifndef STUB_H
#define STUB_H

#include "solver/user/workspace.h"

enum { TAKES_TWO_LISTS = 2, TAKES_EITHER = 3 };

/* One process. With only `home` set, it is ready to be started. */
typedef struct stub {
    workspace *home;
    process *child;       /* NULL until it is started, and after whatever ends it */
    run_limits limits;    /* that it was started with */
    unsigned takes;       /* 1 for one list, or as above, as far as the parameters tell */
    unsigned parameters;  /* that it declares, where the language does not hold calls to them */
    uint64_t idle_bytes;  /* resident before the first call */
    uint64_t spare_bytes; /* that it may have beyond the limit and its runtime's needs */
    double thread_ns;     /* as it last said */
    bool has_freed;       /* the lists that C returns */
} stub;

/* A request whose reply ends with `done`, and what came of it. */
typedef struct exchange {
    uint64_t calls;     /* that it asks for */
    bool is_one_by_one; /* each call is timed by itself */
    bool is_fresh;      /* so its peak memory is its own, and is held to the limit */
    double *each_ns;    /* optional: then gets the time of each */
    uint64_t position;  /* of the instance that the stub said it had a fault on, or NO_POSITION */
    char *answer;       /* if one was given; free it */
} exchange;

/* Starts the process, which loads the solution. After a verdict, there is no process. */
bool stub_start(stub *self, run_limits limits, outcome *result, gm_error *error);
/* Has a native stub start afresh, without becoming another process. */
bool stub_restart(stub *self, outcome *result, gm_error *error);
/* Appends a request that carries an instance. */
void stub_write_case(GString *out, const char *verb, const char *numbers,
                     const gm_instance *instance);
/* Sends a request, and adds the cost of its calls to `result`. */
bool stub_ask(stub *self, const GString *request, run_limits limits, exchange *heard,
              outcome *result, gm_error *error);
/* solver_solve(). The process is started again whenever it has to be. */
bool stub_solve(stub *self, const gm_instance *instance, run_limits limits, outcome *result,
                gm_error *error);
void stub_stop(stub *self);

#endif
