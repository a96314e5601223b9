/* What a gridmill can do beyond the two operations of any solver. */
#ifndef ENGINE_H
#define ENGINE_H

#include "solver/solver.h"

/* Such as "auto". "all", which only solver_solve() takes, tries every kernel of this program. */
const char *engine_kernel(const engine *self);
/* Whether it is an executable or a revision, whose kernel --kernel chooses. */
bool engine_is_build(const engine *self);
/* Whether solver_solve() runs it in this process. */
bool engine_is_own(const engine *self);
/* Another solver: the same build, running that kernel. */
solver *engine_with_kernel(const engine *self, const char *kernel);
/* It is GM_BAD_KERNEL unless this is "auto", or some problem's kernel that this CPU can run. */
bool kernel_check_name(const char *name, gm_error *error);
/* Whether `bench` may add a kernel of this name unasked. */
bool kernel_is_standard(const char *name);
/* `kernel:NAME`, for a name that is known to be good. */
solver *engine_open_own(const char *kernel);

/* Times `count` passes, of at least `seconds` each, that only look at each byte of the input. */
bool engine_time_reading(const input *in, double seconds, size_t count, double *ns, double *cpu_ns,
                         gm_error *error);

build_info this_build(void);

/* `old` if it has so many threads. Otherwise it is destroyed, unless NULL, for a new runner. */
gm_runner *runner_with_threads(gm_runner *old, unsigned threads);

#endif
