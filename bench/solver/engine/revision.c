/*
 * A git revision of gridmill, or `.` for the working tree, built in a cache outside the checkout.
 *
 * Either is a git tree, which git writes into the cache's copy of the sources. It rewrites just the
 * files whose content differs, so those and no others are compiled again, whatever their times of
 * change in the checkout say.
 */
#include "os/git.h"
#include "solver/engine/client.h"
#include "solver/engine/protocol.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char *const source_paths[] = {"CMakeLists.txt", "engine", "gen", "bench"};

typedef struct revision {
    const char *name;
    GStrv environment;  /* ours, with the solver's settings */
    const char *top;    /* of the checkout */
    const char *commit; /* NULL for the working tree */
    const char *cache;
    gm_error *error;
} revision;

static const char *cached(const revision *self, const char *name) {
    return keep("%s/%s", self->cache, name);
}

/* ---- git ---- */

static const char *run_git(const revision *self, char *const *environment,
                           const char *const *arguments) {
    return git_run(self->top, environment, arguments, self->error);
}

/* After git has failed. The machine's failures keep their own cause. */
static bool refuse(const revision *self, const char *cause) {
    if (self->error->status != GM_BAD_INPUT) return false;
    return fail(self->error, GM_BAD_INPUT, "%s", cause);
}

static bool find_sources(revision *self) {
    if (!process_can_start("git"))
        return fail(self->error, GM_IO_ERROR, "no such file, and git is not installed");
    self->top = git_find_top(NULL, self->error);
    if (!self->top)
        return refuse(self, keep("no such file, and no git checkout: %s", self->error->cause));
    if (!g_str_equal(self->name, ".")) {
        self->commit = git_find_commit(self->top, self->name, self->error);
        if (!self->commit)
            return refuse(self, "neither a file, a git revision, kernel:NAME nor cmd:COMMAND");
    }
    const char *where = self->commit ? self->commit : "--untracked";
    if (run_git(self, NULL, PROCESS_WORDS("grep", "-q", "-e", PROTOCOL_KEY, where, "--", "bench")))
        return true;
    return refuse(self, "not a revision of gridmill. For a solution of your own, name its file, as "
                        "in `compare HEAD:src/f.c src/f.c` or `history A..B --solver src/f.c`");
}

/* An index and objects of our own leave the checkout alone. The index starts empty, so that git
 * reads every file. */
static const char *store_working_tree(const revision *self, char *const *environment) {
    const char *index = cached(self, "scratch-index");
    unlink(index);
    unlink(keep("%s.lock", index));
    g_auto(GStrv) storing = environment_with(environment, "GIT_INDEX_FILE", index);
    for (size_t i = 0; i < GM_COUNT(source_paths); i++) {
        const char *path = source_paths[i];
        if (!g_file_test(keep("%s/%s", self->top, path), G_FILE_TEST_EXISTS)) continue;
        if (!run_git(self, storing, PROCESS_WORDS("add", "--", path))) return NULL;
    }
    return run_git(self, storing, PROCESS_WORDS("write-tree"));
}

static bool write_sources(const revision *self) {
    g_auto(GStrv) environment = NULL;
    unlink(cached(self, "index.lock")); /* left by a run that was killed */
    const char *tree = self->commit;
    if (!tree) {
        const char *objects = cached(self, "objects");
        environment = environment_with(NULL, "GIT_OBJECT_DIRECTORY", objects);
        if (!folder_make(objects, self->error)) return false;
        tree = store_working_tree(self, environment);
    }
    if (!tree) return false;
    return git_write_files(self->top, environment, tree, cached(self, "source"),
                           cached(self, "index"), self->error);
}

/* As commit.cmake would write it in the checkout. */
static const char *describe_commit(const revision *self) {
    if (self->commit) return git_abbreviate(self->commit);
    const char *head = git_find_commit(self->top, "HEAD", self->error);
    if (!head) return "unknown";
    const char *changes = run_git(self, NULL,
                                  PROCESS_WORDS("status", "--porcelain", "--", source_paths[0],
                                                source_paths[1], source_paths[2], source_paths[3]));
    return keep("%s%s", git_abbreviate(head), changes && *changes ? "-dirty" : "");
}

/* ---- Building ---- */

static const char *variable(const revision *self, const char *name) {
    const char *value = g_environ_getenv(self->environment, name);
    return value ? value : "";
}

static const char *generator(void) {
    return process_can_start("ninja") ? "Ninja" : "Unix Makefiles";
}

/* All the revisions of a checkout that are built with the same tools share one folder. */
static bool make_cache(revision *self) {
    static const char *const tools[] = {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS"};
    g_autoptr(GString) key = g_string_new(keep("%s\n%s", self->top, generator()));
    for (size_t i = 0; i < GM_COUNT(tools); i++)
        g_string_append_printf(key, "\n%s", variable(self, tools[i]));
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key->str, -1);
    self->cache = folder_make_in_cache(keep("%.16s", hash), self->error);
    return self->cache != NULL;
}

static bool configure(const revision *self) {
    const char *build = cached(self, "build");
    /* The user's flags come last, where they win. Line tables are for `profile`. */
    g_autofree char *flags = g_strdup_printf("-O3 -DNDEBUG %s", variable(self, "CFLAGS"));
    const process_options options = {
        .argv = PROCESS_WORDS("cmake", "-S", cached(self, "source"), "-B", build, "-G", generator(),
                              "--no-warn-unused-cli", "--log-level=WARNING",
                              "-DCMAKE_BUILD_TYPE=Release", "-DGRIDMILL_INSTALL=OFF",
                              "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON", "-DCMAKE_C_FLAGS=-g1",
                              keep("-DCMAKE_C_FLAGS_RELEASE=%s", g_strchomp(flags)),
                              keep("-DGRIDMILL_COMMIT=%s", describe_commit(self))),
        .environment = self->environment,
        .show_errors = true};
    return process_run(&options, NULL, self->error);
}

/* The code is at fault only if a compiler says so, and gives no cause that is the machine's. */
static bool compile(const revision *self) {
    g_auto(GStrv) environment = environment_with(self->environment, "LC_ALL", "C");
    const process_options options = {
        .argv = PROCESS_WORDS("cmake", "--build", cached(self, "build"), "--target", "gridmill",
                              "--parallel", keep("%u", gm_default_threads())),
        .environment = environment};
    g_autoptr(process) child = process_start(&options, self->error);
    if (!child) return false;
    if (process_finish(child, self->error)) return true;
    if (!check_not_interrupted(self->error)) return false;
    g_autofree char *messages = g_strconcat(child->out->str, child->err->str, NULL);
    notify("%s", g_strchomp(messages));
    const bool is_refused = child->exit_code && strstr(messages, "error: ");
    const char *host_failure = find_host_failure(messages);
    if (host_failure) return fail(self->error, GM_IO_ERROR, "%s", host_failure);
    if (!is_refused) return false;
    return fail(self->error, GM_BAD_INPUT, "it does not compile");
}

static bool build(const revision *self, const char *word, const char *program) {
    if (self->commit && process_can_start(program)) return true;
    notify("building %s in %s; the first build takes a minute or more", word, self->cache);
    if (!write_sources(self) || !configure(self) || !compile(self)) return false;
    if (rename(cached(self, "build/gridmill"), program) == 0) return true;
    return fail(self->error, GM_IO_ERROR, "%s: %s", program, strerror(errno));
}

/* The engine holds the program open, so that another run's build of the working tree cannot
 * replace it. */
static bool open_revision(solver *self, const char *target, outcome *loading, gm_error *error) {
    (void)loading;
    g_auto(GStrv) environment = solver_apply_settings(self, g_get_environ());
    revision wanted = {.name = target, .environment = environment, .error = error};
    if (!find_sources(&wanted) || !make_cache(&wanted)) return false;
    const char *program = cached(&wanted, wanted.commit ? wanted.commit : "working-tree");
    const int lock = open(wanted.cache, O_RDONLY | O_CLOEXEC); /* two runs at once take turns */
    flock(lock, LOCK_EX);
    const bool built = check_not_interrupted(error) && build(&wanted, self->info.word, program);
    held_file *held = NULL;
    if (built) held = held_file_open(program, error);
    close(lock);
    if (!held) return false;
    const bool is_open = engine_open_build(self, held->path, error);
    self->engine->program = held;
    return is_open;
}

/* It comes last, and says what else the word could have been. */
static bool claims(const char *target) {
    (void)target;
    return true;
}

const solver_kind revision_kind = {.claims = claims,
                                   .open = open_revision,
                                   .close = engine_close,
                                   .solve = engine_solve,
                                   .time = engine_time,
                                   .end_session = engine_end_session};
