/* Random changes to an instance, small and large, that keep it within the contest's limits. */
#ifndef MUTATE_H
#define MUTATE_H

#include "input/instance.h"
#include "random.h"

/* Makes `to` a changed copy of `from`. */
void mutate(owned_instance *to, const gm_instance *from, gm_random *random);

/* Changes one cell or one request, in place. */
void mutate_one_letter(owned_instance *changed, gm_random *random);

#endif
