/* A git revision, or `.` for the working tree: built in a cache outside the checkout. */
#include "solver/program.h"
#include "solver/engine/protocol.h"
#include "os/program.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct job {
    solver *solver;
    const char *revision;
    const char *top;    /* of the checkout */
    const char *commit; /* "" for the working tree */
    const char *folder; /* in the cache, for the sources and objects */
    const char *program;
    gm_error *error;
} job;

static const char *within(const job *work, const char *name) {
    return solver_keep(work->solver, "%s/%s", work->folder, name);
}

/* Runs a tool. If `output` is set, it gets the first line that the tool printed. */
static gm_status run(const job *work, process_options options, const char **output) {
    if (work->solver->out_of_memory) return gm_fail_memory(work->error);
    gm_buffer out = {0};
    const gm_status status = process_run(&options, &out, work->error);
    if (status == GM_OK && output)
        *output = solver_keep(work->solver, "%.*s", (int)strcspn(out.data, "\n"), out.data);
    if (status == GM_IO_ERROR && options.show_errors && out.size) fputs(out.data, stderr);
    gm_buffer_free(&out);
    return status;
}

/* A tool that ran and said no means that the request was bad. */
static gm_status require(const job *work, process_options options, const char **output,
                         const char *otherwise) {
    const gm_status status = run(work, options, output);
    return status == GM_IO_ERROR ? gm_fail(work->error, GM_BAD_INPUT, "%s", otherwise) : status;
}

/* ---- Finding the sources ---- */

#define GIT(...) ((process_options){PROCESS_WORDS("git", __VA_ARGS__), .folder = work->top})

static gm_status find_sources(job *work) {
    if (!process_can_start("git"))
        return gm_fail(work->error, GM_IO_ERROR, "no such file, and git is not installed");
    if (require(work, GIT("rev-parse", "--show-toplevel"), &work->top,
                "no such file, and we are not in a git checkout"))
        return work->error->status;
    if (!strcmp(work->revision, "."))
        return require(work, GIT("grep", "-q", PROTOCOL_KEY, "--", "bench"), NULL,
                       "this checkout is not of gridmill, or is too old to be paired");
    const char *name = solver_keep(work->solver, "%s^{commit}", work->revision);
    if (require(work, GIT("rev-parse", "--verify", "--end-of-options", name), &work->commit,
                "neither a file, a git revision, kernel:NAME nor cmd:COMMAND"))
        return work->error->status;
    return require(work, GIT("grep", "-q", PROTOCOL_KEY, work->commit, "--", "bench"), NULL,
                   "too old to be paired: it has no `block` command");
}

/* ---- The cache ---- */

static const char *setting(const job *work, const char *name) {
    const char *value = solver_setting(work->solver, name);
    if (!value) value = getenv(name);
    return value ? value : "";
}

static const char *generator(void) {
    return process_can_start("ninja") ? "Ninja" : "Unix Makefiles";
}

/* All the commits of a checkout that are built with the same tools share one folder, so that each
 * compiles only the files that differ from the one before. */
static gm_status make_folder(job *work) {
    solver *self = work->solver;
    const bool has_cache = *setting(work, "XDG_CACHE_HOME") == '/';
    if (!has_cache && *setting(work, "HOME") != '/')
        return gm_fail(work->error, GM_IO_ERROR, "set HOME or XDG_CACHE_HOME, for its build");
    const char *const keys[] = {work->top,
                                generator(),
                                setting(work, "CC"),
                                setting(work, "CXX"),
                                setting(work, "CFLAGS"),
                                setting(work, "CXXFLAGS"),
                                setting(work, "LDFLAGS")};
    uint64_t hash = 0;
    for (size_t i = 0; i < GM_COUNT(keys); i++)
        hash = XXH3_64bits_withSeed(keys[i], strlen(keys[i]), hash);
    work->folder = solver_keep(
        self, "%s%s/gridmill/%s-%016" PRIx64, setting(work, has_cache ? "XDG_CACHE_HOME" : "HOME"),
        has_cache ? "" : "/.cache", *work->commit ? "commits" : "worktree", hash);
    work->program = within(work, *work->commit ? work->commit : "build/gridmill");
    return self->out_of_memory ? gm_fail_memory(work->error)
                               : folders_make(within(work, "source/"), work->error);
}

/* ---- Building ---- */

static gm_status compile(const job *work, const char *source) {
    solver *self = work->solver;
    complain(EXIT_DONE, "building %s in %s", self->info.word, work->folder);
    /* CMake would put its own -O3 after CFLAGS, where it wins. */
    const char *flags = setting(work, "CFLAGS"), *build = within(work, "build");
    process_options options = {
        PROCESS_WORDS(
            "cmake", "-S", source, "-B", build, "-G", generator(), "--no-warn-unused-cli",
            "--log-level=WARNING", "-DCMAKE_BUILD_TYPE=Release", "-DGRIDMILL_INSTALL=OFF",
            "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON", "-DCMAKE_C_FLAGS=",
            solver_keep(self, "-DCMAKE_C_FLAGS_RELEASE=-O3 -DNDEBUG%s%s", *flags ? " " : "", flags),
            solver_keep(self, "-DGRIDMILL_COMMIT=%.12s", work->commit)),
        self->settings, .show_errors = true};
    if (run(work, options, NULL)) return work->error->status;
    options.argv = PROCESS_WORDS("cmake", "--build", build, "--target", "gridmill", "--parallel",
                                 solver_keep(self, "%u", gm_default_threads()));
    return require(work, options, NULL, "it does not compile");
}

/* With an index of our own, git rewrites only the files that differ, and leaves the checkout alone.
 */
static gm_status build_commit(const job *work) {
    if (process_can_start(work->program)) return GM_OK;
    const char *source = within(work, "source");
    unlink(within(work, "index.lock")); /* left by a run that was killed */
    process_options checkout = GIT("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false",
                                   "-c", "core.fsmonitor=false", "--work-tree", source, "read-tree",
                                   "--no-recurse-submodules", "--reset", "-u", work->commit);
    checkout.environment =
        PROCESS_WORDS(solver_keep(work->solver, "GIT_INDEX_FILE=%s/index", work->folder));
    if (run(work, checkout, NULL) || compile(work, source)) return work->error->status;
    if (rename(within(work, "build/gridmill"), work->program) == 0) return GM_OK;
    return gm_fail(work->error, GM_IO_ERROR, "%.200s: %s", work->program, strerror(errno));
}

static gm_status open_revision(solver *self, const char *target, outcome *loading,
                               gm_error *error) {
    (void)loading;
    job work = {self, target, ".", .commit = "", .folder = "", .error = error};
    if (find_sources(&work) || make_folder(&work)) return error->status;
    const int lock = open(work.folder, O_RDONLY | O_CLOEXEC); /* two runs at once take turns */
    if (lock >= 0) flock(lock, LOCK_EX);
    const gm_status status = *work.commit ? build_commit(&work) : compile(&work, work.top);
    if (lock >= 0) close(lock);
    return status ? status : program_open(self, work.program, error);
}

/* It comes last, and says what else the word could have been. */
static bool claims(const char *target) {
    (void)target;
    return true;
}

const solver_kind revision_kind = {claims,        open_revision, program_close,
                                   program_solve, program_run,   program_unload};
