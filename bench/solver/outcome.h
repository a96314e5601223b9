/* How a solver fared: its verdict, the cause, and what the attempt cost. */
#ifndef OUTCOME_H
#define OUTCOME_H

#include "input/instance.h"

typedef enum verdict {
    VERDICT_RIGHT,
    VERDICT_WRONG_ANSWER,
    VERDICT_WRONG_ORDER,
    VERDICT_EXCEPTION,
    VERDICT_CRASH,
    VERDICT_TIME_LIMIT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
    VERDICT_COMPILE_ERROR,
    VERDICT_NO_ENTRY_POINT,
    VERDICT_DECLINED /* no fault: a kernel need not take every instance */
} verdict;

/* A zeroed one is ready. It owns its texts, each of which may be NULL. Code looks at the typed
 * members, never into the texts. */
typedef struct outcome {
    enum verdict verdict;
    int signal;           /* that ended it, or 0 */
    char *exception_type; /* such as "IndexError" */
    bool stack_overflow;  /* however its language says so; Python's RecursionError is a count */
    bool needs_threads;   /* the fault showed on several threads only */
    unsigned line;        /* of the user's file, or 0 */

    double ns, cpu_ns;   /* in the call alone, without start-up, reading or printing */
    uint64_t peak_bytes; /* resident, beyond what it had before the call; 0 if unknown */

    char *detail;            /* the cause, for people */
    char *expected, *actual; /* as the problem pages write answers; set if they differ */
    char *printed;           /* the end of what the solution printed */
} outcome;

/* Frees its texts, and zeroes it. */
void outcome_clear(outcome *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outcome, outcome_clear)
/* Replaces `to`, and leaves `from` zeroed. */
void outcome_move(outcome *to, outcome *from);

/* Sets the verdict, and replaces the detail. */
GM_PRINTF(3) void outcome_fail(outcome *result, verdict kind, const char *format, ...);
/* The same for these limits. */
void outcome_late(outcome *result, double seconds);
void outcome_too_large(outcome *result, uint64_t memory_mib);
/* Gives the verdict on a process that ended without an answer, unless there is one already. */
void outcome_crash(outcome *result, int signal, int exit_code);
/* Fails if `signal` is one by which the system ends a process, which is then not at fault. */
bool check_not_killed(int signal, gm_error *error);
/* How many bytes at its start are whole numbers, and what may stand between them. */
size_t numbers_span(const char *text);
/* Judges an answer by `instance->expected`. A list's commas and kind of bracket are free. */
void outcome_check_answer(outcome *result, const gm_instance *instance, const char *answer);

/* Sets `expected` and `actual`. A wrong answer may claim any number of cycles, so only as much of
 * it is written as shows the difference. */
void outcome_set_answers(outcome *result, const gm_problem *problem, gm_answer expected,
                         gm_answer got);

/* Whether the verdict is the solver's fault: neither right nor declined. */
bool outcome_is_fault(const outcome *result);
/* Whether it gave an answer, and that is not the expected one. */
bool outcome_is_wrong(const outcome *result);
/* What a call costs: its time by the wall clock, or with `by_cpu` that time less any wait. */
double cost_by_clock(double wall, double cpu, bool by_cpu);
/* The call's time without other programs' turns on the CPU. One call cannot show whose a wait was,
 * so it counts only if it was nearly all of the time. A ratio needs the proof of many turns. */
double outcome_own_ns(const outcome *result);
/* Such as "wrong answer" or "time limit". */
const char *verdict_name(verdict kind);
/* Such as "exception at line 7: IndexError: list index out of range", as by keep(). */
const char *outcome_describe(const outcome *result);

#endif
