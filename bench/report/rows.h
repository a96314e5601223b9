/* Finding rows among results. */
#ifndef REPORT_ROWS_H
#define REPORT_ROWS_H

#include "measure/results.h"

/* Borrows some rows that stand together. */
typedef struct row_list {
    const result_row *const *begin, *const *end;
} row_list;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define EACH_ROW(row, list)                                                                        \
    for (const result_row *const *row##_at = (list).begin, *row;                                   \
         row##_at != (list).end && (row = *row##_at); row##_at++)

/* `peers` is each input's rows in turn. */
#define EACH_INPUT(peers, all)                                                                     \
    for (row_list peers = next_input(all, (row_list){0}); peers.begin;                             \
         peers = next_input(all, peers))
/* NOLINTEND(bugprone-macro-parentheses) */

row_list rows_in(const GPtrArray *rows);
/* A zeroed list comes before the first, and after the last. */
row_list next_input(const results *all, row_list peers);
size_t count_inputs(const results *all);
bool has_group(const results *all, input_group group);
/* That any row has, or any timed one; at least 1. */
uint64_t most_threads(const results *all, bool only_timed);

/* Whether it is of a solver that the run is about, and neither a baseline nor mere reading. */
bool is_under_test(const result_row *row);
bool is_same_solver(const result_row *one, const result_row *other);

/* Each gives the first timed row of its kind, which has the fewest threads, or NULL. */
const result_row *find_solver(row_list peers, const char *label);
const result_row *find_role(row_list peers, solver_role role);
const result_row *find_reference(row_list peers);

/* The faster of two timed rows, the first of which may be NULL. */
const result_row *faster_of(const result_row *best, const result_row *row);
/* Whether it is its solver's first timed row. */
bool leads_solver(row_list peers, const result_row *row);
/* Whether the timed rows under test are of more than one solver. */
bool has_rivals(row_list peers);
/* The solver's first row, if this one is timed on more threads than that. Otherwise NULL. */
const result_row *with_fewer_threads(row_list peers, const result_row *row);

#endif
