/* Instances in every notation that the program reads and writes. */
#ifndef READER_H
#define READER_H

#include "io/io.h"
#include <glib.h>

typedef struct gm_reader gm_reader;

typedef struct gm_reader_options {
    const gm_problem *problem; /* settles input that could be either; NULL to detect */
    bool keep_going;           /* go on after a bad instance; otherwise it is the last */
    const char *name;          /* optional: what messages call the files, in place of their paths */
} gm_reader_options;

/* Reads the files in turn, "-" being standard input, and numbers their instances from 0. The paths
 * are borrowed. A file that cannot be read becomes a bad instance. */
gm_reader *gm_reader_open(const char *const *paths, size_t count, gm_reader_options options);
/* The same for borrowed text in memory. */
gm_reader *gm_reader_open_text(const char *name, const char *text, size_t size,
                               gm_reader_options options);
gm_feed *gm_reader_feed(gm_reader *reader);
/* Takes NULL. */
void gm_reader_close(gm_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gm_reader, gm_reader_close)

/* As gm_write_text() and gm_write_text_part(), but a JSON line, with `expected` if there is one. */
void gm_write_json(gm_buffer *out, const gm_instance *instance);
void gm_write_json_part(gm_buffer *out, const gm_instance *instance, gm_rows rows, gm_span span);

#endif
