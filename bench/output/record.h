/* A record is a struct whose columns are declared once. That list feeds JSON, CSV and tables. */
#ifndef RECORD_H
#define RECORD_H

#include "output/table.h"
#include <jansson.h>

typedef enum column_type {
    COLUMN_TEXT,   /* const char *, never NULL */
    COLUMN_FLAG,   /* bool */
    COLUMN_REAL,   /* double, not negative */
    COLUMN_COUNT,  /* uint64_t, below 2^63 */
    COLUMN_SEED,   /* uint64_t, as a string of digits: JSON's integers are too short */
    COLUMN_DIGEST, /* uint64_t, as 16 hex digits */
    COLUMN_CHOICE  /* an enum, by name */
} column_type;

/* How a table shows a number. CSV and JSON have it plain. */
typedef enum column_unit { UNIT_NONE, UNIT_SECONDS, UNIT_BYTES } column_unit;

/* A column appears wherever it has a name. In CSV and tables a number that is 0 was not measured,
 * and is left empty, unless `shows_zero` is set. */
typedef struct column {
    column_type type;
    size_t offset;
    const char *key, *csv, *heading; /* its names in JSON, in CSV and in a table */
    const char *const *choices;      /* ends with NULL */
    column_unit unit;
    bool shows_zero;
    bool optional; /* an older file lacks it; reading then leaves the member as it is */
} column;

#define COLUMN(kind, record, member) .type = COLUMN_##kind, .offset = offsetof(record, member)

/* Each list of columns ends with one that has no name. */

/* Adds the keys to `object`, and returns it. */
json_t *record_to_json(const column *columns, const void *record, json_t *object);
/* Appends the value and a newline. `flags` are those of json_dumps(). */
void append_json(GString *out, const json_t *value, size_t flags);
/* Other keys are ignored. The strings last as long as the program. */
bool record_from_json(const column *columns, void *record, const json_t *object, gm_error *error);
/* Both add cells to the last row of `grid`. */
void record_to_csv(const column *columns, const void *record, table *grid);
void record_to_table(const column *columns, const void *record, table *grid);

#endif
