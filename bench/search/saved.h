/* The file of JSON instances to which `stress --save` adds what it finds. */
#ifndef SEARCH_SAVED_H
#define SEARCH_SAVED_H

#include "input/instance.h"

/* Refuses, before the search, a file that holds anything else. */
bool saved_cases_check(const char *path, gm_error *error);
/* Adds a line with the instance and its right answer, unless the file has that line already. */
bool saved_cases_add(const char *path, const gm_instance *instance, gm_error *error);

#endif
