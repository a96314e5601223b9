#include "light/tally.h"
#include "light/light.h"
#include <stdlib.h>
#include <string.h>

gm_tally *gm_tally_begin(gm_worker *worker) {
    if (!worker->tally) worker->tally = calloc(1, sizeof *worker->tally);
    gm_tally *tally = worker->tally;
    if (!tally) return NULL;
    if (tally->used_groups) memset(tally, 0, sizeof *tally); /* its last user failed midway */
    tally->long_ones = &worker->lists[0];
    gm_buffer_clear(tally->long_ones);
    return tally;
}

static int by_length(const void *left, const void *right) {
    uint64_t a = ((const gm_tally_entry *)left)->length,
             b = ((const gm_tally_entry *)right)->length;
    return (a > b) - (a < b);
}

/* Sorts the list and merges equal lengths. */
static void condense(gm_buffer *list) {
    gm_tally_entry *cycles = (gm_tally_entry *)list->data;
    size_t count = list->size / sizeof *cycles, last = 0;
    if (count < 2) return;
    qsort(cycles, count, sizeof *cycles, by_length);
    for (size_t i = 1; i < count; i++)
        if (cycles[i].length == cycles[last].length)
            cycles[last].count += cycles[i].count;
        else
            cycles[++last] = cycles[i];
    list->size = (last + 1) * sizeof *cycles;
}

void gm_tally_add_long(gm_tally *tally, gm_tally_entry cycles) {
    gm_buffer *list = tally->long_ones;
    /* Condensing before growing bounds the list by the distinct lengths, under sqrt(8 * cells). */
    if (list->capacity - list->size <= sizeof cycles) {
        if (list->failed) return;
        condense(list);
        if (!gm_buffer_reserve(list, list->size + 2 * sizeof cycles)) return;
    }
    gm_buffer_append(list, &cycles, sizeof cycles);
}

gm_status gm_tally_drain(gm_tally *tally, gm_buffer *out) {
    gm_buffer *list = tally->long_ones;
    condense(list);
    size_t most = sizeof(uint64_t) + GM_TALLY_SHORT * sizeof(gm_tally_entry) + list->size;
    if (list->failed || !gm_buffer_reserve(out, most)) return GM_NO_MEMORY;

    uint64_t *word = (uint64_t *)(out->data + out->size);
    *word++ = GM_LIGHT_TAG;
    tally->counts[0] = 0;
    tally->used[0] &= ~UINT64_C(1);
    for (uint64_t groups = tally->used_groups; groups; groups &= groups - 1) {
        size_t group = (size_t)__builtin_ctzll(groups);
        for (uint64_t used = tally->used[group]; used; used &= used - 1) {
            size_t length = 64 * group + (size_t)__builtin_ctzll(used);
            *word++ = length;
            *word++ = tally->counts[length];
            tally->counts[length] = 0;
        }
        tally->used[group] = 0;
    }
    tally->used_groups = 0;
    if (list->size) memcpy(word, list->data, list->size);
    out->size = (size_t)((char *)word - out->data) + list->size;
    list->size = 0;
    return GM_OK;
}
