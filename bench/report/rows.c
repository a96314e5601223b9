#include "report/rows.h"

row_list rows_in(const GPtrArray *rows) {
    if (!rows->len) return (row_list){0};
    const result_row *const *begin = (const result_row *const *)rows->pdata;
    return (row_list){.begin = begin, .end = begin + rows->len};
}

row_list next_input(const results *all, row_list peers) {
    const row_list rows = rows_in(all->rows);
    const result_row *const *begin = peers.begin ? peers.end : rows.begin;
    if (begin == rows.end) return (row_list){0};
    const size_t count = results_input_rows(all, (size_t)(begin - rows.begin));
    return (row_list){.begin = begin, .end = begin + count};
}

size_t count_inputs(const results *all) {
    size_t count = 0;
    EACH_INPUT (peers, all) count++;
    return count;
}

bool has_group(const results *all, input_group group) {
    EACH_ROW (row, rows_in(all->rows))
        if (row->group == group) return true;
    return false;
}

uint64_t most_threads(const results *all, bool only_timed) {
    uint64_t most = 1;
    EACH_ROW (row, rows_in(all->rows))
        if (!only_timed || row_is_timed(row)) most = MAX(most, row->threads);
    return most;
}

bool is_under_test(const result_row *row) {
    return row->role == ROLE_ENGINE || row->role == ROLE_SOLUTION;
}

bool is_same_solver(const result_row *one, const result_row *other) {
    return g_str_equal(one->label, other->label);
}

const result_row *find_solver(row_list peers, const char *label) {
    EACH_ROW (row, peers)
        if (row_is_timed(row) && g_str_equal(row->label, label)) return row;
    return NULL;
}

const result_row *find_role(row_list peers, solver_role role) {
    EACH_ROW (row, peers)
        if (row_is_timed(row) && row->role == role) return row;
    return NULL;
}

const result_row *find_reference(row_list peers) {
    const result_row *row = find_solver(peers, "reference");
    return row && row->role == ROLE_BASELINE ? row : NULL;
}

const result_row *faster_of(const result_row *best, const result_row *row) {
    return !best || row_speedup(row, best).value > 1 ? row : best;
}

bool leads_solver(row_list peers, const result_row *row) {
    return row == find_solver(peers, row->label);
}

bool has_rivals(row_list peers) {
    size_t solvers = 0;
    EACH_ROW (row, peers)
        if (is_under_test(row) && leads_solver(peers, row)) solvers++;
    return solvers > 1;
}

const result_row *with_fewer_threads(row_list peers, const result_row *row) {
    if (!row_is_timed(row)) return NULL;
    const result_row *first = find_solver(peers, row->label);
    return first->threads < row->threads ? first : NULL;
}
