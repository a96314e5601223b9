/* The solvers that are a gridmill at hand: `kernel:NAME` for this program, and executables. */
#include "build_commit.h"
#include "build_flags.h"
#include "languages/language.h"
#include "os/debug_info.h"
#include "solver/engine/client.h"
#include "solver/user/source.h"
#include <string.h>

#define KERNEL_PREFIX "kernel:"

build_info this_build(void) {
    return (build_info){.version = GRIDMILL_VERSION,
                        .commit = BUILD_COMMIT,
                        .compiler = BUILD_COMPILER,
                        .flags = BUILD_FLAGS,
                        .instruction_set = gm_cpu_name()};
}

gm_runner *runner_with_threads(gm_runner *old, unsigned threads) {
    if (old && gm_runner_threads(old) == threads) return old;
    gm_runner_destroy(old);
    gm_runner *runner = gm_runner_create(threads);
    if (!runner) out_of_memory();
    return runner;
}

typedef struct named_kernel {
    const gm_kernel *kernel;   /* NULL if no problem has one of that name on this CPU */
    const gm_problem *problem; /* NULL unless just one has */
} named_kernel;

static named_kernel find_kernel(const char *name) {
    named_kernel found = {0};
    for (const gm_problem *const *problem = gm_problems; *problem; problem++) {
        const gm_kernel *kernel = gm_kernel_find(*problem, name);
        if (!kernel) continue;
        found.problem = found.kernel ? NULL : *problem;
        found.kernel = kernel;
    }
    return found;
}

static solver_role role_of_kernel(const char *name) {
    const gm_kernel *kernel = find_kernel(name).kernel;
    return kernel && kernel->baseline ? ROLE_BASELINE : ROLE_ENGINE;
}

/* Makes `self` the gridmill at `path`, which runs `kernel`. */
static engine *engine_attach(solver *self, const char *path, const char *kernel) {
    self->engine = g_new(engine, 1);
    *self->engine =
        (engine){.solver = self, .path = g_intern_string(path), .kernel = g_intern_string(kernel)};
    self->info.role = role_of_kernel(kernel);
    self->info.method = METHOD_WARM;
    self->info.fresh_method = METHOD_WARM;
    return self->engine;
}

bool engine_open_build(solver *self, const char *path, gm_error *error) {
    engine *build = engine_attach(self, path, "auto");
    build->is_build = true;
    return engine_identify(build, error);
}

void engine_close(solver *self) {
    if (!self->engine) return;
    process_close(self->engine->child);
    held_file_close(self->engine->program);
    run_modes_free(self->engine->modes);
    g_free(self->engine);
}

const char *engine_kernel(const engine *self) {
    return self->kernel;
}

bool engine_is_build(const engine *self) {
    return self->is_build;
}

bool engine_is_own(const engine *self) {
    return self->modes != NULL;
}

solver *engine_with_kernel(const engine *self, const char *kernel) {
    const solver *build = self->solver;
    solver *other =
        solver_new(&executable_kind, build->info.word, g_strdupv(build->settings), build->options);
    other->info = build->info;
    engine *same = engine_attach(other, self->path, kernel);
    same->is_build = true;
    same->program = held_file_share(self->program);
    if (!g_str_equal(kernel, "auto"))
        other->info.label = keep("%s --kernel %s", build->info.word, kernel);
    return other;
}

/* ---- Kernels ---- */

bool kernel_check_name(const char *name, gm_error *error) {
    if (g_str_equal(name, "auto") || find_kernel(name).kernel) return true;
    return fail(error, GM_BAD_KERNEL, "no kernel '%s' on this CPU; 'gridmill kernels' lists them",
                name);
}

bool kernel_is_standard(const char *name) {
    return g_str_equal(name, "auto") || role_of_kernel(name) == ROLE_BASELINE;
}

static bool claims_kernel(const char *target) {
    return g_str_has_prefix(target, KERNEL_PREFIX);
}

static bool open_kernel(solver *self, const char *target, outcome *loading, gm_error *error) {
    (void)loading;
    const char *name = g_intern_string(target + strlen(KERNEL_PREFIX));
    if (!g_str_equal(name, "all") && !kernel_check_name(name, error)) return false;
    self->info.problem = find_kernel(name).problem;

    engine *own = engine_attach(self, this_program(), name);
    self->info.label = name;
    /* Settings such as GRIDMILL_CPU take effect only in another process. */
    if (*self->settings) return engine_identify(own, error);
    own->modes = run_modes_new();
    self->info.build = this_build();
    return true;
}

solver *engine_open_own(const char *kernel) {
    g_auto(outcome) loading = {0};
    gm_error error;
    const solver_options options = {.limits = DEFAULT_LIMITS};
    return solver_open(keep(KERNEL_PREFIX "%s", kernel), options, &loading, &error);
}

const solver_kind kernel_kind = {.claims = claims_kernel,
                                 .open = open_kernel,
                                 .close = engine_close,
                                 .solve = engine_solve,
                                 .time = engine_time,
                                 .end_session = engine_end_session};

/* ---- Executables ---- */

/* Only the bare word `gridmill` is looked up in $PATH. */
static const char *path_of(const char *target) {
    if (strchr(target, '/')) return target;
    if (g_str_equal(target, "gridmill") && !process_can_start("./gridmill")) return target;
    return keep("./%s", target);
}

/* The executable bit alone would not do: some file systems give it to every file. A source file
 * with a #! line is still a source file, if its name says so. */
static bool claims_executable(const char *target) {
    const char *path = path_of(target);
    if (!process_can_start(path) || language_of_name(target)) return false;
    if (!strchr(path, '/')) return true;
    if (object_kind_of(path) == OBJECT_PROGRAM) return true;
    g_autofree char *start = file_read_or_empty(path, strlen("#!"), NULL);
    /* A script that holds a solution must be confined. */
    return g_str_has_prefix(start, "#!") && !source_holds_solution(path);
}

static bool open_executable(solver *self, const char *target, outcome *loading, gm_error *error) {
    (void)loading;
    if (self->options.refuses_executables)
        return fail(error, GM_BAD_INPUT,
                    "it is a program, and so cannot be confined. If it is your own, and prints an "
                    "answer, name it as 'cmd:%s'",
                    target);
    return file_declare_input(target, error) && engine_open_build(self, path_of(target), error);
}

const solver_kind executable_kind = {.claims = claims_executable,
                                     .open = open_executable,
                                     .close = engine_close,
                                     .solve = engine_solve,
                                     .time = engine_time,
                                     .end_session = engine_end_session};
