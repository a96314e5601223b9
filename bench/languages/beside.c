#include "languages/beside.h"
#include "languages/text.h"
#include "os/program.h"
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_NAME = 200, LARGEST_COPY = 256 << 20 };

typedef struct gathering {
    const language *language;
    const char *folder, *run_folder;
    gm_buffer sources; /* the paths of those that are still to be read, or were; each a string */
    gm_error *error;
} gathering;

static gm_status copy_data(const gathering *self, const char *path, const char *name) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s/%s", self->run_folder, name);
    if (strstr(name, "..") || file_is_regular(copy)) return GM_OK;
    gm_buffer bytes = {0};
    gm_status status = file_load(path, &bytes, self->error);
    if (status == GM_OK) status = folders_make(copy, self->error);
    if (status == GM_OK) status = file_save(copy, bytes.data, bytes.size, self->error);
    gm_buffer_free(&bytes);
    return status;
}

static gm_status take(gathering *self, const char *folder, const char *name,
                      const char *extension) {
    char path[PATH_MAX], real[PATH_MAX];
    struct stat info;
    snprintf(path, sizeof path, "%s/%s%s", *name == '/' ? "" : folder, name, extension);
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || !realpath(path, real)) return GM_OK;
    if (file_declare_input(path, self->error)) return self->error->status;
    if (!language_of_name(path))
        return *name == '/' || info.st_size > LARGEST_COPY ? GM_OK : copy_data(self, path, name);
    if (!self->sources.size ||
        !memmem(self->sources.data, self->sources.size, real, strlen(real) + 1))
        gm_buffer_append(&self->sources, real, strlen(real) + 1);
    return self->sources.failed ? gm_fail_memory(self->error) : GM_OK;
}

/* A string may name a file, or a module without its extension. So may a word of an import. */
static gm_status take_named(gathering *self, const char *folder, const char *text) {
    const char *extension = strrchr(self->language->source, '.');
    gm_status status = GM_OK;
    for (range line = {0}; !status && range_size(line = scan_next_line(text, line.end));) {
        const char *start = text + line.start + strspn(text + line.start, " \t");
        const bool imports = !strncmp(start, "import ", strlen("import ")) ||
                             !strncmp(start, "from ", strlen("from "));
        for (const char *at = start; !status && at < text + line.end; at++) {
            const bool quoted = strchr("\"'`<", *at);
            if (!quoted && !(imports && *at == ' ')) continue;
            char name[LONGEST_NAME + 1];
            snprintf(name, sizeof name, "%.*s", (int)strcspn(at + 1, quoted ? "\"'`>\n" : " ,;\n"),
                     at + 1);
            for (char *dot = name; !quoted && (dot = strchr(dot, '.'));) *dot = '/';
            if (quoted) status = take(self, folder, name, "");
            if (!status) status = take(self, folder, name, extension);
        }
    }
    return status;
}

gm_status beside_gather(const code *user, const char *folder, const char *run_folder,
                        gm_error *error) {
    gathering self = {user->language, folder, run_folder, .error = error};
    gm_status status = take_named(&self, folder, user->kept.data);
    for (size_t at = 0; at < self.sources.size && !status;
         at += strlen(self.sources.data + at) + 1) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s", self.sources.data + at);
        gm_buffer text = {0};
        status = text_load(path, &text, error);
        *strrchr(path, '/') = '\0';
        if (status == GM_OK) status = take_named(&self, path, text.data);
        gm_buffer_free(&text);
    }
    gm_buffer_free(&self.sources);
    return status;
}

gm_status beside_find_helpers(const code *user, const char *folder, const char *name, code *helpers,
                              gm_buffer *names, gm_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    gm_status status = GM_OK;
    for (int i = 0; i < count; i++) {
        const char *file = entries[i]->d_name;
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, file);
        if (!status && !helpers->language && language_of_name(file) == user->language &&
            !pattern_find("\\.h(pp)?$", file, 0, NULL) && file_is_regular(path) &&
            !(status = file_declare_input(path, error))) {
            if (code_read_helpers(helpers, path, user, name))
                gm_buffer_printf(names, " %s", file);
            else
                code_free(helpers);
        }
        free(entries[i]);
    }
    free(entries);
    return status;
}
