/* Source files, and posts that hold code. */
#ifndef SOURCE_FILE_H
#define SOURCE_FILE_H

#include "os/program.h"

/* Whether the file defines `solution` in a language that we know. A helper file does not. */
bool source_holds_solution(const char *path);

#endif
