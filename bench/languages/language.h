/* The languages of users' solutions. Each is a row in language.c, and a folder beside it with a
 * stub and two scripts; docs/languages.md says what those do. Patterns are those of pattern.h, and
 * lists have spaces between their words. Whatever a row leaves unset does not apply. */
#ifndef LANGUAGE_H
#define LANGUAGE_H

#include "os/program.h"

typedef struct variable {
    const char *name, *usual; /* such as "CFLAGS" and "-O2" */
} variable;

/* Replaces the first match of a pattern, which must lie within a line. */
typedef struct edit {
    const char *pattern, *replacement;
} edit;

typedef struct language {
    const char *name;
    const char *extensions; /* the usual one first; they are also its tags on Markdown's fences */
    const char *definition; /* a pattern for any definition of `solution` */
    const char *signature;  /* a pattern for one that takes a grid, and is of no later language */

    /* The rest is unset for a language that we know but cannot run. */
    const char *folders;    /* with its files; a later folder's replace an earlier one's */
    const char *needs;      /* programs, each followed by Debian's package for it */
    const char *tool;       /* the setting that replaces the first of those as $TOOL */
    variable flags;         /* becomes $FLAGS; the user's flags follow the usual ones */
    const char *perf_flags; /* $PERF_FLAGS, by which its runtime names functions to perf */
    const char *variables;  /* of the user's environment, that its toolchain needs */

    const char *header; /* goes before the first line */
    edit edits[2];
    const char *file_name;              /* a pattern for the name that its file must have */
    const char *imports, *import_flags; /* are added if the code does not build without them */
    const char *wrapper;                /* likewise, before a method that has no class */
    const char *tests;                  /* a pattern for the first line of a test or its import */

    const char *error;     /* a pattern for the message of an error in the build */
    const char *not_found; /* a pattern for such a message about an import that is not installed */
    const char *warning;   /* a pattern for a warning that would explain a crash */
    const char *too_old;   /* likewise, if a newer toolchain might take the code; see build.c */

    /* Types of exception, by what they mean. */
    const char *out_of_memory, *stack_overflow, *undefined_name, *host_failure;
    /* How its runtime dies where no stub can catch it. */
    int out_of_memory_signal;
    struct {
        int exit_code;
        const char *pattern;
    } fatal_overflow;

    double jit_seconds;
    unsigned runtime_mib; /* memory that the runtime needs for itself */
    unsigned stack_mib;   /* 0 for the usual 8; native code gets --stack-limit */
    bool is_native;
    bool runs_built_code; /* its build makes the program $WORK/serve */
    bool picks_helpers;   /* its toolchain takes only those helper files that the code needs */
    bool has_cache;       /* its builds share a folder, $CACHE */
    bool serves_one_case; /* only a new process has fresh state */
    bool hash_comments;   /* # starts one, not two slashes */
} language;

/* Ends with a row without a name. */
extern const language languages[];
extern const language shared_library;

typedef struct language_file {
    const char *folder, *name, *text;
} language_file;

/* Ends likewise. */
extern const language_file language_files[];

/* Takes NULL for an empty list. */
bool list_has(const char *list, const char *word);
/* The language that has this extension, which comes without its dot, or NULL. */
const language *language_of_tag(const char *tag);
/* The same for a file's name. */
const language *language_of_name(const char *path);

#endif
