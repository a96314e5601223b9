#include "solver/user/workspace.h"
#include "os/confine.h"
#include "os/machine.h"
#include "os/pattern.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define PERF_MAP "/tmp/perf-%ld.map" /* where runtimes write it, and perf looks for it */

void workspace_set(workspace *self, const char *name, const char *value) {
    self->environment = g_environ_setenv(self->environment, name, value, true);
}

bool workspace_save(const workspace *self, const char *name, const char *bytes, size_t size,
                    gm_error *error) {
    g_autofree char *path = g_build_filename(self->folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (!folder_make(folder, error)) return false;
    if (file_write(path, O_CREAT | O_TRUNC | O_NOFOLLOW, bytes, size)) return true;
    return fail(error, GM_IO_ERROR, "cannot write in $TMPDIR: %s", strerror(errno));
}

/* ---- Settings and tools ---- */

static bool is_tool_of_a_language(const char *name) {
    for (const language *row = languages; row->name; row++)
        if (g_strcmp0(name, row->tool) == 0) return true;
    return false;
}

/* Any setting becomes a variable. One that names another tool, or flags, would be a silent slip. */
static bool take_setting(workspace *self, const char *setting, gm_error *error) {
    const language *row = self->language;
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    const char *name = parts[0];
    if (g_strcmp0(name, row->tool) == 0 || g_strcmp0(name, row->flags.name) == 0) return true;
    if (!is_tool_of_a_language(name) && !pattern_matches("(?i)FLAGS?$", name)) {
        workspace_set(self, name, parts[1]);
        return true;
    }
    if (!row->tool)
        return fail(error, GM_BAD_INPUT, "a library is already built, so it takes no %s", name);
    return fail(error, GM_BAD_INPUT, "%s means nothing for %s, which takes %s and %s", name,
                row->name, row->tool, row->flags.name);
}

static bool check_installed(const language *row, const char *program, const char *package,
                            gm_error *error) {
    if (process_can_start(program)) return true;
    const bool is_in_debian = !g_str_equal(package, "-");
    return fail(error, GM_IO_ERROR, "%s solutions need %s, which is not installed (%s)", row->name,
                program,
                is_in_debian ? keep("on Debian it is in %s", package) : "conda-forge has it");
}

static bool find_tools(workspace *self, const char *given, gm_error *error) {
    const language *row = self->language;
    g_auto(GStrv) needs = g_strsplit(row->needs, " ", -1);
    for (char **need = needs; *need; need += 2) {
        const bool is_replaced = given && need == needs;
        if (!is_replaced && !check_installed(row, need[0], need[1], error)) return false;
    }
    if (!given) {
        workspace_set(self, "TOOL", needs[0]);
        return true;
    }
    g_autofree char *program = g_strndup(given, strcspn(given, " "));
    if (!process_can_start(program))
        return fail(error, GM_IO_ERROR, "%s=%s is not installed", row->tool, program);
    g_autofree char *here = g_get_current_dir();
    const bool is_relative = strchr(program, '/') && !g_path_is_absolute(program);
    workspace_set(self, "TOOL", is_relative ? keep("%s/%s", here, given) : given);
    return true;
}

static void inherit(workspace *self, const char *list) {
    g_auto(GStrv) names = g_strsplit(list ? list : "", " ", -1);
    for (char **name = names; *name; name++)
        if (g_getenv(*name)) workspace_set(self, *name, g_getenv(*name));
}

static bool configure(workspace *self, const solver *owner, gm_error *error) {
    const language *row = self->language;
    inherit(self, "PATH HOME LD_LIBRARY_PATH CONDA_PREFIX ASDF_DIR ASDF_DATA_DIR");
    inherit(self, row->variables);
    workspace_set(self, "LC_ALL", "C.UTF-8"); /* we read compilers' messages */
    for (char **setting = owner->settings; *setting; setting++)
        if (!take_setting(self, *setting, error)) return false;
    self->is_for_perf = owner->options.for_perf;
    const bool has_perf_flags = self->is_for_perf && row->perf_flags;
    workspace_set(self, "PERF_FLAGS", has_perf_flags ? row->perf_flags : "");
    if (has_perf_flags) self->perf_maps = g_ptr_array_new_with_free_func(g_free);
    if (!row->tool) return find_tools(self, NULL, error);
    self->user_flags = g_environ_getenv(owner->settings, row->flags.name);
    return find_tools(self, g_environ_getenv(owner->settings, row->tool), error);
}

/* ---- The folder ---- */

static bool write_language_files(const workspace *self, gm_error *error) {
    g_auto(GStrv) folders = g_strsplit(self->language->folders, " ", -1);
    for (char **folder = folders; *folder; folder++) {
        for (const language_file *file = language_files; file->name; file++) {
            if (!g_str_equal(file->folder, *folder)) continue;
            if (!workspace_save(self, file->name, file->text, strlen(file->text), error))
                return false;
        }
    }
    return true;
}

static void find_cache(workspace *self) {
    const char *cache = folder_make_in_cache(self->language->folders, &(gm_error){0});
    const bool is_usable = cache && access(cache, W_OK) == 0;
    if (is_usable) self->cache = cache;
    workspace_set(self, "CACHE", is_usable ? cache : self->folder);
}

static bool make_folders(workspace *self, gm_error *error) {
    self->folder = folder_make_temporary(error);
    if (!self->folder) return false;
    struct statvfs mount;
    const bool is_noexec = statvfs(self->folder, &mount) == 0 && (mount.f_flag & ST_NOEXEC);
    if (is_noexec && self->language->runs_built_code)
        return fail(
            error, GM_IO_ERROR,
            "no program may run in %s, which is mounted noexec; set TMPDIR to another folder",
            g_get_tmp_dir());
    self->run_folder = g_build_filename(self->folder, "run", NULL);
    workspace_set(self, "WORK", self->folder);
    if (self->language->has_cache) find_cache(self);
    return folder_make(self->run_folder, error) && write_language_files(self, error);
}

workspace *workspace_open(const solver *owner, const language *chosen, const char *here,
                          gm_error *error) {
    workspace *self = g_new0(workspace, 1);
    self->language = chosen;
    if (configure(self, owner, error) && make_folders(self, error)) {
        workspace_set(self, "HERE", here);
        confine_prepare();
        return self;
    }
    workspace_close(self);
    return NULL;
}

void workspace_close(workspace *self) {
    if (!self) return;
    if (self->folder) folder_remove(self->folder);
    for (unsigned i = 0; self->perf_maps && i < self->perf_maps->len; i++)
        unlink(self->perf_maps->pdata[i]);
    if (self->perf_maps) g_ptr_array_unref(self->perf_maps);
    g_strfreev(self->environment);
    g_free(self->folder);
    g_free(self->run_folder);
    g_free(self);
}

/* ---- The scripts ---- */

static void prepare_build(void *context) {
    const workspace *self = context;
    dup2(STDOUT_FILENO, STDERR_FILENO);
    confine(&(confinement){.writable = {self->folder, self->cache}});
}

process *workspace_start_build(const workspace *self, const GPtrArray *arguments, gm_error *error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, "/bin/sh");
    g_ptr_array_add(words, "-ef");
    g_ptr_array_add(words, "build.sh");
    for (unsigned i = 0; arguments && i < arguments->len; i++)
        g_ptr_array_add(words, arguments->pdata[i]);
    g_ptr_array_add(words, NULL);
    g_auto(GStrv) environment = environment_with(self->environment, "TMPDIR", self->folder);
    const process_options options = {.argv = (const char *const *)words->pdata,
                                     .environment = environment,
                                     .folder = self->folder,
                                     .max_output = (size_t)64 << 20,
                                     .prepare = prepare_build,
                                     .context = (void *)self};
    return process_start(&options, error);
}

typedef struct run_setup {
    const workspace *home;
    uint64_t stack_bytes;
} run_setup;

static void prepare_run(void *context) {
    const run_setup *setup = context;
    const uint64_t most = stack_allowed();
    const struct rlimit stack = {.rlim_cur = MIN(setup->stack_bytes, most), .rlim_max = most};
    setrlimit(RLIMIT_STACK, &stack);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    /* perf cannot unwind through a stub that has restarted at other addresses. */
    if (setup->home->is_for_perf) personality(ADDR_NO_RANDOMIZE);

    confinement rules = {.writable = {setup->home->run_folder}};
    char map[sizeof PERF_MAP + 20];
    if (setup->home->perf_maps) {
        snprintf(map, sizeof map, PERF_MAP, (long)getpid());
        unlink(map); /* of a process that had this number before */
        if (file_write(map, O_CREAT | O_EXCL, "", 0)) rules.writable[1] = map;
    }
    confine(&rules);
}

/* GNU ld does that by chmod(), which a build is refused. */
static void make_stub_executable(const workspace *self) {
    const int file =
        open(keep("%s/serve", self->folder), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return;
    fchmod(file, S_IRWXU);
    close(file);
}

process *workspace_start_run(workspace *self, run_limits limits, gm_error *error) {
    if (self->language->runs_built_code) make_stub_executable(self);
    workspace_set(self, "TMPDIR", self->run_folder);
    g_autofree char *memory = g_strdup_printf("%" PRIu64, limits.memory_mib);
    workspace_set(self, "MEMORY_MIB", memory);
    run_setup setup = {.home = self, .stack_bytes = limits.stack_mib << 20};
    const process_options options = {.argv = PROCESS_WORDS("/bin/sh", "-ef", "../run.sh"),
                                     .environment = self->environment,
                                     .folder = self->run_folder,
                                     .cores = limits.cores,
                                     .side_channel = true,
                                     .prepare = prepare_run,
                                     .context = &setup};
    process *child = process_start(&options, error);
    if (child && self->perf_maps)
        g_ptr_array_add(self->perf_maps, g_strdup_printf(PERF_MAP, (long)child->pid));
    return child;
}

unsigned workspace_line_in(const workspace *self, const char *text) {
    if (!self->code_name) return 0;
    for (const char *at = text; (at = strstr(at, self->code_name));) {
        at += strlen(self->code_name);
        if (*at != ':' && *at != '(') continue;
        const unsigned line = g_ascii_isdigit(at[1]) ? (unsigned)strtoul(at + 1, NULL, 10) : 0;
        if (line) return line;
    }
    return 0;
}
