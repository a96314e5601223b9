#include "measure/saved.h"
#include <string.h>

/* The higher, the likelier it is what the file was saved for. 0 is never. */
static int rank(const bench_row *row, const char *kernel) {
    if (row->group != GROUP_WORKLOADS || row->role == ROLE_READ) return 0;
    if (kernel) return !strcmp(row->label, kernel);
    if (row->role == ROLE_BASELINE) return 0;
    return row->role == ROLE_SOLUTION ? 3 : !strcmp(row->label, "auto") ? 2 : 1;
}

void saved_choose(results *file, const char *kernel) {
    int best = 1;
    for (size_t i = 0; i < file->count; i++)
        if (rank(&file->rows[i], kernel) > best) best = rank(&file->rows[i], kernel);
    size_t kept = 0;
    for (size_t i = 0; i < file->count; i++)
        if (rank(&file->rows[i], kernel) == best) file->rows[kept++] = file->rows[i];
    file->count = kept;
}

bool same_workload_name(const char *one, const char *other) {
    const size_t length = strcspn(one, " ");
    return length == strcspn(other, " ") && !strncmp(one, other, length);
}

/* 0 if the rows cannot be compared. The very same workload counts most, and then the same solver.
 */
static int likeness(const bench_row *one, const bench_row *other) {
    if (one->threads != other->threads || !same_workload_name(one->workload, other->workload))
        return 0;
    return 1 + 2 * !strcmp(one->workload, other->workload) + !strcmp(one->label, other->label);
}

static const bench_row *likest(const bench_row *row, const results *others) {
    const bench_row *best = NULL;
    for (const bench_row *other = others->rows; other < others->rows + others->count; other++)
        if (likeness(row, other) > (best ? likeness(row, best) : 0)) best = other;
    return best;
}

const bench_row *saved_match(const results *file, const bench_row *row, const results *others) {
    const bench_row *other = likest(row, others);
    return other && likest(other, file) == row ? other : NULL;
}
