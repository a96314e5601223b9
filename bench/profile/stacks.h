/* Profiles' call stacks, as a flame graph or as text. Every side has samples. */
#ifndef STACKS_H
#define STACKS_H

#include "os/files.h"
#include "profile/profile.h"

/* An <svg> element, to be freed, with a graph for each side of each pair. */
char *flame_graph(const profile_pair *pairs, size_t count);

/* Appends a line for each stack: "input;outer;inner samples", or for two sides
 * "input;outer;inner before after" in nanoseconds an instance. */
void write_folded_stacks(const profile_pair *pair, GString *out);
extern const file_kind folded_stacks_kind;

#endif
