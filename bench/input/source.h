/* Where an input's instances come from, in words that another process understands. */
#ifndef SOURCE_H
#define SOURCE_H

#include "gen.h"
#include "input/instance.h"
#include "input/reader.h"

/* A workload and its flags, as gm_workload_describe() writes them; or if that is "", one problem's
 * instances in a file. */
typedef struct input_source {
    const char *workload, *file, *problem;
    uint64_t only_count; /* if the file is known to hold nothing else, how many those are */
    bool stream; /* make or read the instances in each pass, rather than hold them in memory */
} input_source;

/* Makes or reads some of a source's instances. */
typedef struct source_feed source_feed;

source_feed *source_open(const input_source *source, gm_span which, gm_error *error);
gm_feed *source_as_feed(source_feed *opened);
/* Takes NULL. */
void source_close(source_feed *opened);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(source_feed, source_close)

/* feed_visit() on all its instances. */
bool source_visit(const input_source *source, bool load, instance_visitor *visit, void *context,
                  gm_error *error);

#endif
