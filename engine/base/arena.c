#include "base/base.h"
#include <stdlib.h>

/* Under AddressSanitizer only the bytes that were taken are valid, as with malloc. */
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum { LINE = 64, SMALLEST_BLOCK = 64 << 10, LARGEST_SPARE = 16 << 20, HUGE_PAGE = 2 << 20 };

/* Heads a block; its bytes start one cache line in. */
struct gm_block {
    struct gm_block *later;
    size_t size;
};

static struct gm_block *new_block(size_t size) {
    const bool huge = size >= HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : LINE, LINE + size)) return NULL;
    if (huge) gm_prefer_huge_pages(memory, size);
    struct gm_block *block = memory;
    *block = (struct gm_block){.size = size};
    ASAN_POISON_MEMORY_REGION((char *)block + LINE, size);
    return block;
}

static void free_from(struct gm_block *block) {
    for (struct gm_block *later; block; block = later) {
        later = block->later;
        free(block);
    }
}

/* Moves to the next block. The same takes as before the last reset find the same blocks, whose
 * pages are already there. A block that is too small goes, and so do those that followed it. */
static bool move_on(gm_arena *arena, size_t bytes) {
    const struct gm_block *full = arena->current;
    struct gm_block **link = full ? &arena->current->later : &arena->first;
    if (!*link || (*link)->size < bytes) {
        free_from(*link);
        const size_t usual = full ? gm_min(2 * full->size, LARGEST_SPARE) : SMALLEST_BLOCK;
        *link = new_block(gm_max(bytes, usual));
        if (!*link) return false;
    }
    arena->current = *link;
    arena->next = (char *)arena->current + LINE;
    arena->room = arena->current->size;
    return true;
}

void *gm_arena_take(gm_arena *arena, size_t bytes) {
    if (bytes > SIZE_MAX / 2) return NULL;
    const size_t rounded = gm_ceil_div(bytes, LINE) * LINE;
    const bool fits = arena->current && rounded <= arena->room;
    if (!fits && !move_on(arena, rounded)) return NULL;
    void *taken = arena->next;
    arena->next += rounded;
    arena->room -= rounded;
    ASAN_UNPOISON_MEMORY_REGION(taken, bytes);
    return taken;
}

struct gm_deferred {
    struct gm_deferred *older;
    void (*release)(void *);
    void *resource;
};

bool gm_arena_defer(gm_arena *arena, void (*release)(void *), void *resource) {
    struct gm_deferred *entry = gm_arena_take(arena, sizeof *entry);
    if (entry) {
        *entry = (struct gm_deferred){arena->deferred, release, resource};
        arena->deferred = entry;
    } else {
        release(resource);
    }
    return entry;
}

static void release_deferred(gm_arena *arena) {
    for (; arena->deferred; arena->deferred = arena->deferred->older)
        arena->deferred->release(arena->deferred->resource);
}

void gm_arena_reset(gm_arena *arena) {
    release_deferred(arena);
    for (struct gm_block *block = arena->first; block; block = block->later)
        ASAN_POISON_MEMORY_REGION((char *)block + LINE, block->size);
    arena->current = NULL;
}

void gm_arena_free(gm_arena *arena) {
    release_deferred(arena);
    free_from(arena->first);
    *arena = (gm_arena){0};
}
