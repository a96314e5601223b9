/* What solvers are timed on: a workload's instances, or one problem's instances in a file. An input
 * only describes them, so that any process can make or read them again. */
#ifndef INPUT_H
#define INPUT_H

#include "input/source.h"
#include "os/files.h"

typedef enum input_group { GROUP_WORKLOADS, GROUP_SIZE_SWEEP, GROUP_THREAD_SWEEP } input_group;

/* An input's place on a curve, where a workload flag was given a list. Otherwise all are "". */
typedef struct input_sweep {
    const char *flag, *value; /* such as "letters" and "8" */
    const char *series;       /* the workload and its other flags */
} input_sweep;

/* The right answers, which the checker fills in. */
typedef struct answer_key {
    GArray *answers; /* a gm_answer for each instance; empty until then */
    gm_arena words;
    uint64_t digest;       /* the batch digest */
    uint64_t by_reference; /* how many of them the reference gave too */
} answer_key;

typedef struct input {
    const char *name;      /* in results: a workload and its flags, or a file */
    const char *file_name; /* in messages; NULL for a workload */
    const gm_problem *problem;
    input_source source;
    input_group group;
    input_sweep sweep;
    bool from_suite;  /* we chose it, not the user */
    bool is_explicit; /* the user asked for just these instances, by a file or a count */

    uint64_t seed, count, cells;
    uint64_t rows, cols;      /* 0 if the instances differ */
    uint64_t content_hash;    /* of a file's instances; 0 for a workload */
    bool beyond_contest;      /* some instance is outside the contest's limits */
    double reference_seconds; /* roughly what the reference needs for all the instances */
    answer_key key;

    /* The rest is private. */
    held_file *file;
    GArray *positions; /* for a sample of a file: each instance's uint64_t position in the whole */
} input;

enum { FEW_CELLS = 250000 }; /* a branch predictor may memorise fewer */

/* A workload without a count gets enough instances for so many threads. */
input *input_of_workload(gm_workload workload, unsigned threads);
/* One instance in memory. Its `expected` answer, if it has one, is the key. */
input *input_of_instance(const gm_instance *instance, gm_error *error);
/* The instances of a problem, of which there may be none, in a file that it takes over. */
input *input_of_file(held_file *file, const char *name, const gm_problem *problem, gm_error *error);
/* The same for a text. */
input *input_of_text(const char *text, const char *name, const gm_problem *problem,
                     gm_error *error);
/* Takes NULL. */
void input_free(input *in);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(input, input_free)

/* Adds a copy of the next instance's right answer to the key. `index` is that instance's own. */
void input_add_answer(input *in, uint64_t index, gm_answer answer);

/* A fair sample of at least `count` instances, with their part of the key: on average they are as
 * large as all the input's. It may be all of them. Each `draw`, from 0, gives another sample. Free
 * it before `in`. */
input *input_sample(const input *in, uint64_t count, uint64_t draw, gm_error *error);
/* Copies the instance at a position. Its `expected` answer is borrowed from the key. */
bool input_instance_at(const input *in, uint64_t position, owned_instance *copy, gm_error *error);
/* The workload and flags that make just the instance at a position of this one. */
const char *describe_generated(gm_workload workload, uint64_t position);
/* The command that makes an input's instance, or its number in the file. */
const char *input_name_instance(const input *in, uint64_t position);
/* Visits every instance in memory, with `expected` set from the key. */
bool input_visit(const input *in, instance_visitor *visit, void *context, gm_error *error);
/* Fails if its file has been written to since it was opened. */
bool input_check_unchanged(const input *in, gm_error *error);

/* ---- Lists ---- */

typedef struct input_list {
    GPtrArray *inputs;
    unsigned threads; /* for input_of_workload() */
    bool stream;      /* for each input's source */
} input_list;

input_list input_list_new(unsigned threads);
void input_list_clear(input_list *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(input_list, input_list_clear)

/* Takes over `in`, and drops it if the list has it already. Fails if memory could not hold it. */
bool inputs_add(input_list *list, input *in, gm_error *error);
/* One input for each problem in the file, which may be a pipe, or "-" for standard input. */
bool inputs_add_file(input_list *list, const char *path, gm_error *error);
/* The workload `name` with these flags. A value may be a list such as "4,8,26": then every
 * combination is added. */
bool inputs_add_workloads(input_list *list, const char *name, const gm_setting *flags, size_t count,
                          gm_error *error);
/* `name` is "quick", "full" or "sizes", and `seed` the value of that workload flag. */
bool inputs_add_suite(input_list *list, const char *name, const char *seed, gm_error *error);

#endif
