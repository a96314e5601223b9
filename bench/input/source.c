#include "input/source.h"

struct source_feed {
    gm_feed feed; /* a file's instances, less those that are not wanted */
    gm_reader *reader;
    const char *path;
    const gm_problem *problem;
    gm_span left;
    bool wants_all; /* then the reader's own feed serves, which many threads can read */

    gm_workload workload;
    gm_workload_feed generator;
};

static bool next_wanted(gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    source_feed *self = (source_feed *)feed;
    gm_feed *inner = gm_reader_feed(self->reader);
    for (; self->left.count && inner->next(inner, arena, instance); *instance = (gm_instance){0}) {
        if (instance->error) return true;
        if (instance->problem != self->problem) continue;
        if (self->left.first) {
            self->left.first--;
            continue;
        }
        self->left.count--;
        return true;
    }
    return false;
}

static void complete_wanted(const gm_feed *feed, gm_arena *arena, gm_instance *instance) {
    const source_feed *self = (const source_feed *)feed;
    gm_feed_complete(gm_reader_feed(self->reader), arena, instance);
}

static bool open_workload(source_feed *self, const char *words, gm_span which, gm_error *error) {
    gm_workload *workload = &self->workload;
    if (gm_workload_parse(workload, words, error) != GM_OK) return false;
    const uint64_t skipped = MIN(which.first, workload->count);
    workload->first += skipped;
    workload->count = MIN(which.count, workload->count - skipped);
    self->generator = gm_feed_workload(workload);
    return true;
}

source_feed *source_open(const input_source *source, gm_span which, gm_error *error) {
    g_autoptr(source_feed) self = g_new0(source_feed, 1);
    if (*source->workload) {
        if (!open_workload(self, source->workload, which, error)) return NULL;
        return g_steal_pointer(&self);
    }
    self->feed = (gm_feed){.next = next_wanted, .complete = complete_wanted};
    self->path = source->file;
    self->problem = gm_problem_find(source->problem);
    self->left = which;
    self->reader = gm_reader_open(&self->path, 1, (gm_reader_options){0});
    self->wants_all = which.first == 0 && source->only_count && which.count >= source->only_count;
    return g_steal_pointer(&self);
}

gm_feed *source_as_feed(source_feed *opened) {
    if (!opened->reader) return &opened->generator.feed;
    return opened->wants_all ? gm_reader_feed(opened->reader) : &opened->feed;
}

void source_close(source_feed *opened) {
    if (!opened) return;
    gm_reader_close(opened->reader);
    g_free(opened);
}

bool source_visit(const input_source *source, bool load, instance_visitor *visit, void *context,
                  gm_error *error) {
    g_autoptr(source_feed) opened = source_open(source, (gm_span){.count = SIZE_MAX}, error);
    return opened && feed_visit(source_as_feed(opened), load, visit, context, error);
}
