/* A profile, for people. */
#ifndef PROFILE_TABLES_H
#define PROFILE_TABLES_H

#include "output/document.h"
#include "profile/profile.h"

/* Opens with the conclusion. `with_graph` adds the flame graph, for which it needs samples. */
void show_profile(document *out, const profile_pair *pair, bool with_graph);

#endif
