/* The languages of users' solutions. Each is a row in language.c and a stub; driver.h has the talk
 * with stubs. Patterns are those of pattern.h. */
#ifndef LANGUAGE_H
#define LANGUAGE_H

#include "base/base.h"

typedef struct variable {
    const char *name, *usual; /* such as "CC" and "cc" */
} variable;

/* Replaces each match of a pattern's first group, which must lie within a line. */
typedef struct edit {
    const char *pattern, *replacement;
} edit;

typedef struct language {
    const char *name;
    const char *extensions; /* with spaces between; they are also its tags on Markdown's fences */
    const char *mark;       /* a pattern for its definition of `solution` */
    const char *only_if;    /* a pattern: without it, a file is for the next row of this name */

    /* The rest is unset for a language that we know but cannot run. */
    const char *needs;    /* programs, each followed by Debian's package for it */
    variable tool, flags; /* become $TOOL and $FLAGS; the user's flags follow the usual ones */
    const char *source;   /* what we call our copy of the user's code */
    const char *stubs;    /* the files of stubs/ that it uses */

    /* Shell scripts. They also have $WORK, our folder; $HERE, where the user is; $BESIDE, the
     * file's folder; $ORIGINAL, the file; $MORE, other sources that it needs; $LISTS, 1 or 2;
     * $SPACE and $OWNER, the namespace and class that hold `solution`; $MEMORY_MIB and $STACK_KIB.
     */
    const char *build; /* runs in $WORK, and prints the toolchain's version first */
    const char *run;   /* one command, which runs in $WORK/run */

    const char *header; /* goes before the first line */
    edit edits[2];
    const char *retry_header, *retry_flags; /* are added if the code does not build without them */
    const char *retry_class;                /* likewise, around a method that has none */
    const char *scaffolding; /* a pattern for the first lines of tests and their imports */
    const char *too_old;     /* a pattern for a build that a newer toolchain might pass */

    unsigned runtime_mib; /* memory that the runtime needs for itself */
    unsigned stack_mib;   /* 0 for the usual 8; native code gets --stack-limit */
    bool is_native;
    bool hash_comments;  /* # starts one, not two slashes */
    bool overloads;      /* several functions may share a name */
    bool passes_lengths; /* a list is two parameters */
} language;

/* Ends with a row without a name. Of two whose marks match, the earlier wins. */
extern const language languages[];

typedef struct stub {
    const char *name, *text;
} stub;

/* Ends likewise. */
extern const stub stubs[];

bool language_uses(const language *chosen, const stub *file);
/* The first language that has this extension, which comes without its dot, or NULL. */
const language *language_of_tag(const char *tag, size_t size);
/* The same for a file's name. */
const language *language_of_name(const char *path);
/* The line at which a compiler's message or a stack trace first names the user's code, or 0. */
unsigned language_line_in(const language *chosen, const char *text);

#endif
