/*
 * Fair samples, for a solver that is too slow to be timed on a whole input.
 *
 * A workload's instances are drawn independently, so any run of them will do. A file may be sorted,
 * or hold a few giants. Its instances are ordered by size and cut into equal groups, and one is
 * drawn from each group. Either way the sample grows until its mean size is close to the input's.
 */
#include "input/input.h"
#include "random.h"
#include <math.h>

#define TOLERANCE 0.1 /* of the mean size */

typedef struct member {
    uint64_t position, cells;
    double work; /* for the reference, so that requests count too */
} member;

typedef struct sampler {
    const input *in;
    gm_workload workload; /* if the input is one */
    GArray *by_size;      /* otherwise every member */
    GArray *chosen;
    uint64_t draw;
} sampler;

static member member_of(const input *in, uint64_t position, uint64_t cells, uint64_t requests) {
    return (member){.position = position,
                    .cells = cells,
                    .work = in->problem->reference_seconds(cells, requests)};
}

static int compare_positions(const void *a, const void *b) {
    const member *left = a, *right = b;
    return compare_numbers((double)left->position, (double)right->position);
}

static int compare_work(const void *a, const void *b) {
    const member *left = a, *right = b;
    return compare_numbers(left->work, right->work);
}

static bool list_member(void *context, const gm_instance *instance, gm_error *error) {
    (void)error;
    sampler *self = context;
    const member next =
        member_of(self->in, self->by_size->len, instance_cells(instance), instance->request_count);
    g_array_append_val(self->by_size, next);
    return true;
}

/* ---- Choosing ---- */

static void choose_run(sampler *self, uint64_t count) {
    const uint64_t first = self->draw % (self->in->count / count) * count;
    for (uint64_t position = first; position < first + count; position++) {
        const gm_size size = gm_workload_size(&self->workload, self->workload.first + position);
        const member next = member_of(self->in, position, size.rows * size.cols, size.requests);
        g_array_append_val(self->chosen, next);
    }
}

static void choose_by_size(sampler *self, uint64_t count) {
    gm_random random = gm_random_seed(self->draw);
    const uint64_t all = self->by_size->len;
    for (uint64_t group = 0; group < count; group++) {
        const uint64_t first = group * all / count, end = (group + 1) * all / count;
        const uint64_t drawn = first + gm_random_below(&random, end - first);
        g_array_append_val(self->chosen, g_array_index(self->by_size, member, drawn));
    }
    g_array_sort(self->chosen, compare_positions);
}

static bool is_fair(const sampler *self) {
    double cells = 0, work = 0;
    for (size_t i = 0; i < self->chosen->len; i++) {
        cells += (double)g_array_index(self->chosen, member, i).cells;
        work += g_array_index(self->chosen, member, i).work;
    }
    const double share = (double)self->chosen->len / (double)self->in->count;
    const double cells_error = cells / (share * (double)self->in->cells) - 1;
    const double work_error = work / (share * self->in->reference_seconds) - 1;
    return fabs(cells_error) <= TOLERANCE && fabs(work_error) <= TOLERANCE;
}

/* Returns false if only the whole input is fair. */
static bool choose(sampler *self, uint64_t count) {
    for (; count < self->in->count; count += count / 4 + 1) {
        g_array_set_size(self->chosen, 0);
        if (self->by_size)
            choose_by_size(self, count);
        else
            choose_run(self, count);
        if (is_fair(self)) return true;
    }
    return false;
}

/* ---- Making it an input ---- */

static input *sample_of_workload(const sampler *self) {
    gm_workload part = self->workload;
    part.first += g_array_index(self->chosen, member, 0).position;
    part.count = self->chosen->len;
    part.count_given = true;
    return input_of_workload(part, 1);
}

typedef struct copier {
    const GArray *chosen;
    GArray *positions; /* of those copied so far */
    uint64_t position;
    GString *text;
} copier;

static bool copy_if_chosen(void *context, const gm_instance *instance, gm_error *error) {
    (void)error;
    copier *self = context;
    const uint64_t position = self->position++;
    const size_t next = self->positions->len;
    if (next == self->chosen->len) return true;
    if (g_array_index(self->chosen, member, next).position != position) return true;
    g_autofree char *text = instance_as_text(instance);
    g_string_append(self->text, text);
    g_array_append_val(self->positions, position);
    return true;
}

static input *sample_of_file(const sampler *self, gm_error *error) {
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GString) text = g_string_new(NULL);
    copier copying = {.chosen = self->chosen, .positions = positions, .text = text};
    if (!source_visit(&self->in->source, true, copy_if_chosen, &copying, error)) return NULL;
    input *part = input_of_text(text->str, self->in->name, self->in->problem, error);
    if (part) part->positions = g_steal_pointer(&positions);
    return part;
}

/* A workload's instances keep their numbers, and those of a file are numbered afresh. */
static void take_key(input *part, const sampler *self) {
    const answer_key *whole = &self->in->key;
    for (size_t i = 0; i < self->chosen->len; i++) {
        const uint64_t position = g_array_index(self->chosen, member, i).position;
        const uint64_t index = self->by_size ? i : self->workload.first + position;
        input_add_answer(part, index, g_array_index(whole->answers, gm_answer, position));
    }
}

static input *borrow_whole(const input *in) {
    input *whole = g_memdup2(in, sizeof *in);
    whole->key.answers = g_array_ref(in->key.answers);
    whole->key.words = (gm_arena){0};
    whole->file = held_file_share(in->file);
    return whole;
}

input *input_sample(const input *in, uint64_t count, uint64_t draw, gm_error *error) {
    if (count >= in->count) return borrow_whole(in);
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(member));
    g_autoptr(GArray) by_size = g_array_new(false, false, sizeof(member));
    sampler self = {.in = in, .chosen = chosen, .draw = draw};
    if (*in->source.workload) {
        if (gm_workload_parse(&self.workload, in->source.workload, error) != GM_OK) return NULL;
    } else {
        self.by_size = by_size;
        if (!source_visit(&in->source, false, list_member, &self, error)) return NULL;
        if (!input_check_unchanged(in, error)) return NULL;
        g_array_sort(by_size, compare_work);
    }
    if (!choose(&self, count)) return borrow_whole(in);

    input *part = self.by_size ? sample_of_file(&self, error) : sample_of_workload(&self);
    if (!part) return NULL;
    part->name = in->name;
    part->source.stream = in->source.stream;
    take_key(part, &self);
    return part;
}
