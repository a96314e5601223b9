/* Lists of names, each of which stands once. All their texts last as long as the program. */
#ifndef NAMES_H
#define NAMES_H

#include "os/program.h"

/* Adds the name, unless the list has it. Returns the list's own copy. */
const char *add_once(GPtrArray *names, const char *name);
/* Adds the name. If the list has it, a number from 2 on tells the new one apart: "a", "a-2". */
const char *add_numbered(GPtrArray *names, const char *name, const char *separator);
/* "a, b, c". */
const char *list_names(const GPtrArray *names);
/* "a, b and c". */
const char *join_names(const GPtrArray *names);

#endif
