#include "measure/revision.h"
#include "measure/protocol.h"
#include "system/process.h"
#include "system/system.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { PATH_SIZE = PATH_MAX + 64 };

typedef struct job {
    const char *revision;
    gm_buffer top;    /* of the checkout */
    gm_buffer commit; /* empty for the working tree */
    gm_buffer folder; /* in the cache */
    gm_error *error;
} job;

/* A place within the job's folder. */
typedef struct path {
    char text[PATH_SIZE];
} path;

static path within(const job *work, const char *name) {
    path joined;
    snprintf(joined.text, sizeof joined.text, "%s/%s", work->folder.data, name);
    return joined;
}

static gm_status run_in(const char *folder, const char *const *argv, gm_buffer *out,
                        gm_error *error) {
    gm_status status = process_run(&(process_options){argv, .folder = folder}, out, error);
    if (status == GM_OK && out && out->size) out->data[--out->size] = '\0'; /* its last newline */
    return status;
}

/* A tool that ran and said no means that the request was bad. */
static gm_status refuse_if_failed(const job *work, gm_status status, const char *why) {
    if (status != GM_IO_ERROR) return status;
    return gm_fail(work->error, GM_BAD_INPUT, "%s", why);
}

/* ---- Finding the sources ---- */

static gm_status find_sources(job *work) {
    if (!process_can_start("git"))
        return gm_fail(work->error, GM_IO_ERROR, "no such file, and git is not installed");
    gm_status status =
        run_in(NULL, PROCESS_WORDS("git", "rev-parse", "--show-toplevel"), &work->top, work->error);
    if (status != GM_OK)
        return refuse_if_failed(work, status, "no such file, and we are not in a git checkout");

    const char *const *search = PROCESS_WORDS("git", "grep", "-q", PROTOCOL_KEY, "--", "bench");
    if (strcmp(work->revision, ".") == 0)
        return refuse_if_failed(work, run_in(work->top.data, search, NULL, work->error),
                                "this checkout is not of gridmill, or is too old to be paired");
    char name[PATH_SIZE];
    snprintf(name, sizeof name, "%s^{commit}", work->revision);
    status = run_in(NULL, PROCESS_WORDS("git", "rev-parse", "--verify", "--end-of-options", name),
                    &work->commit, work->error);
    if (status != GM_OK)
        return refuse_if_failed(work, status, "neither a file, a git revision nor kernel:NAME");
    search = PROCESS_WORDS("git", "grep", "-q", PROTOCOL_KEY, work->commit.data, "--", "bench");
    return refuse_if_failed(work, run_in(work->top.data, search, NULL, work->error),
                            "too old to be paired: it has no `block` command");
}

/* ---- The cache ---- */

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static const char *generator(void) {
    return process_can_start("ninja") ? "Ninja" : "Unix Makefiles";
}

/* A folder serves one commit or working tree, built with one set of tools. */
static gm_status make_folder(job *work) {
    gm_buffer *folder = &work->folder;
    if (*setting("XDG_CACHE_HOME") == '/')
        gm_buffer_printf(folder, "%s/gridmill/", setting("XDG_CACHE_HOME"));
    else if (*setting("HOME") == '/')
        gm_buffer_printf(folder, "%s/.cache/gridmill/", setting("HOME"));
    else
        return gm_fail(work->error, GM_IO_ERROR, "set HOME or XDG_CACHE_HOME, for its build");

    const char *const keys[] = {work->commit.size ? "" : work->top.data,
                                generator(),
                                setting("CC"),
                                setting("CXX"),
                                setting("CFLAGS"),
                                setting("CXXFLAGS"),
                                setting("LDFLAGS")};
    uint64_t hash = 0;
    for (size_t i = 0; i < GM_COUNT(keys); i++)
        hash = XXH3_64bits_withSeed(keys[i], strlen(keys[i]), hash);
    if (!gm_buffer_printf(folder, "%s-%016" PRIx64, work->commit.size ? work->commit.data : "tree",
                          hash) ||
        folder->failed)
        return gm_fail_memory(work->error);
    return run_in(NULL, PROCESS_WORDS("cmake", "-E", "make_directory", folder->data), NULL,
                  work->error);
}

/* ---- Building ---- */

static gm_status compile(const job *work, const char *source) {
    complain(EXIT_DONE, "building %s in %s", work->revision, work->folder.data);
    char commit[64], jobs[16];
    snprintf(commit, sizeof commit, "-DGRIDMILL_COMMIT=%.12s",
             work->commit.size ? work->commit.data : "");
    snprintf(jobs, sizeof jobs, "%u", gm_default_threads());
    const path build = within(work, "build");
    process_options configure = {PROCESS_WORDS("cmake", "-S", source, "-B", build.text, "-G",
                                               generator(), "-DCMAKE_BUILD_TYPE=Release", commit,
                                               "--no-warn-unused-cli"),
                                 .show_errors = true};
    gm_status status = process_run(&configure, NULL, work->error);
    if (status != GM_OK) return status;

    gm_buffer log = {0};
    process_options make = {
        PROCESS_WORDS("cmake", "--build", build.text, "--target", "gridmill", "--parallel", jobs),
        .show_errors = true};
    status = process_run(&make, &log, work->error);
    if (status == GM_IO_ERROR && log.size) fputs(log.data, stderr);
    gm_buffer_free(&log);
    return refuse_if_failed(work, status, "it does not compile");
}

/* The program appears last, so a folder that has it is whole. Nothing else is kept. */
static gm_status build_commit(const job *work) {
    const path program = within(work, "gridmill"), source = within(work, "source"),
               archive = within(work, "source/all.tar"), build = within(work, "build");
    if (process_can_start(program.text)) return GM_OK;
    mkdir(source.text, 0777);
    gm_status status = run_in(
        work->top.data, PROCESS_WORDS("git", "archive", "-o", archive.text, work->commit.data),
        NULL, work->error);
    if (status == GM_OK)
        status = run_in(source.text, PROCESS_WORDS("cmake", "-E", "tar", "xf", archive.text), NULL,
                        work->error);
    if (status == GM_OK) status = compile(work, source.text);
    if (status == GM_OK && rename(within(work, "build/gridmill").text, program.text) != 0)
        status = gm_fail(work->error, GM_IO_ERROR, "%.200s: %s", program.text, strerror(errno));
    folder_remove(source.text);
    folder_remove(build.text);
    return status;
}

/* Two comparisons at once take turns. */
static gm_status build_locked(const job *work) {
    int lock = open(within(work, ".").text, O_RDONLY | O_CLOEXEC);
    if (lock >= 0) flock(lock, LOCK_EX);
    gm_status status = work->commit.size ? build_commit(work) : compile(work, work->top.data);
    if (lock >= 0) close(lock);
    return status;
}

gm_status revision_build(const char *revision, gm_buffer *program, gm_error *error) {
    job work = {revision, .error = error};
    gm_status status = find_sources(&work);
    if (status == GM_OK) status = make_folder(&work);
    if (status == GM_OK) status = build_locked(&work);
    if (status == GM_OK && !gm_buffer_printf(program, "%s/%s", work.folder.data,
                                             work.commit.size ? "gridmill" : "build/gridmill"))
        status = gm_fail_memory(error);
    gm_buffer_free(&work.top);
    gm_buffer_free(&work.commit);
    gm_buffer_free(&work.folder);
    return status;
}
