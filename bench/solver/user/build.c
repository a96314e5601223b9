#include "solver/user/build.h"
#include "languages/syntax.h"
#include "os/machine.h"
#include "os/pattern.h"
#include "os/width.h"
#include "solver/user/siblings.h"
#include "solver/user/watch.h"
#include <string.h>

/* How a build script ends, unless it is through no fault of the code's. */
enum { BUILT = 0, REFUSED = 1, NO_ENTRY_POINT = 4 };
enum { BUILD_SECONDS = 300 };

/* One run of the script. */
typedef struct attempt {
    int status;
    char *messages;
    char *error;   /* the first one's message, or NULL */
    char *place;   /* the line of the messages that holds it */
    unsigned line; /* of the user's file, or 0 */
    build_report report;
} attempt;

static void attempt_clear(attempt *self) {
    g_free(self->messages);
    g_free(self->error);
    g_free(self->place);
    *self = (attempt){0};
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(attempt, attempt_clear)

/* ---- Running the script ---- */

static bool run_script(const workspace *home, const GPtrArray *helpers, attempt *made,
                       gm_error *error) {
    g_autoptr(process) child = workspace_start_build(home, helpers, error);
    if (!child) return false;
    child->name = "the build";
    const run_limits limits = {
        .seconds = BUILD_SECONDS, .memory_mib = memory_available() / 2 >> 20, .output_mib = 64};
    watch watched = watch_start(child, limits);
    g_auto(outcome) stopped = {0};
    const process_event event = watch_wait(&watched, NULL, &stopped);
    if (stopped.verdict)
        return fail(error, GM_IO_ERROR, "the build was stopped: %s", stopped.detail);
    if (event != PROCESS_ENDED || child->signal) return process_fail(child, event, error);
    made->status = child->exit_code;
    made->messages = g_strdup(child->out->str);
    return true;
}

static bool fail_with_last_words(const workspace *home, const attempt *made, gm_error *error) {
    const char *host_failure = find_host_failure(made->messages);
    g_autofree char *words = last_words(host_failure ? host_failure : made->messages);
    /* What else fails before it gets to the code is most likely the user's flags. */
    const bool is_bad_input = home->user_flags && !host_failure;
    fail(error, is_bad_input ? GM_BAD_INPUT : GM_IO_ERROR, "the build failed: %s",
         g_strdelimit(words, "\n", ' '));
    return mention_ulimit(error);
}

bool build_stub(workspace *home, gm_error *error) {
    g_auto(attempt) made = {0};
    if (!run_script(home, NULL, &made, error)) return false;
    if (made.status == BUILT) return true;
    return fail_with_last_words(home, &made, error);
}

static void read_messages(const workspace *home, attempt *made) {
    const char *messages = made->messages;
    made->report.compiler = pattern_keep("^(?:info: )?(.*\\d\\.\\d.*|javac \\d+)", messages);
    made->report.helpers = pattern_keep("^built with(.*)", messages);
    range found;
    if (made->status != REFUSED || !pattern_find(home->language->error, messages, 0, &found))
        return;
    const char *start = line_start(messages, found.start);
    made->error = g_strndup(messages + found.start, found.end - found.start);
    made->place = g_strndup(start, strcspn(start, "\n"));
    /* For an error in a header, the line that leads there comes first. */
    made->line = workspace_line_in(home, made->place);
    if (!made->line) made->line = workspace_line_in(home, messages);
}

/* ---- The copy that is built ---- */

static size_t offset_of_line(const char *text, unsigned line) {
    const char *at = text;
    for (; line > 1; line--) at = strchr(at, '\n') + 1;
    return (size_t)(at - text);
}

/* They go after the file's own, on the same line. */
static void add_imports(GString *text, const language *row, const char *masked, bool needs_class) {
    range own;
    pattern_find("\\A(?:\\s*(?:package|import|using)\\s[^;]*;)*", masked, 0, &own);
    if (needs_class) {
        g_string_insert(text, (gssize)own.end, row->wrapper);
        g_string_append_c(text, '}');
    }
    g_string_insert(text, (gssize)own.end, row->imports);
}

static const char *name_copy(const language *row, const char *masked) {
    const char *extension = keep("%.*s", (int)strcspn(row->extensions, " "), row->extensions);
    for (range name = {0}; pattern_find(row->file_name, masked, name.end, &name);) {
        unsigned depth;
        bool is_in_class;
        g_free(syntax_scope(masked, name.start, &depth, &is_in_class));
        if (!depth)
            return keep("code/%.*s.%s", (int)(name.end - name.start), masked + name.start,
                        extension);
    }
    return keep("code/gridmill_code.%s", extension);
}

static bool save_copy(workspace *home, const code *user, const char *path, bool with_imports,
                      gm_error *error) {
    const language *row = user->language;
    g_autofree char *taken = code_text(user);
    g_autofree char *masked = syntax_mask(row, taken);
    const size_t line = offset_of_line(masked, user->chosen);
    const char *name = user->chosen ? strstr(masked + line, "solution") : masked;
    unsigned depth;
    bool is_in_class;
    g_autofree char *scope =
        syntax_scope(masked, name ? (size_t)(name - masked) : 0, &depth, &is_in_class);
    workspace_set(home, "CLASS", is_in_class ? scope : "");
    workspace_set(home, "NAMESPACE", is_in_class ? "" : scope);

    g_autoptr(GString) text = g_string_new(taken);
    if (with_imports && row->imports) add_imports(text, row, masked, user->chosen && !depth);
    apply_edits(row, text);
    const char *copy = name_copy(row, masked);
    home->code_name = strchr(copy, '/') + 1;
    if (row->is_native) { /* so that a profile names the user's own file */
        g_autofree char *quoted = g_strescape(path, NULL);
        g_string_prepend(text, keep("#line 1 \"%s\"\n", quoted));
        home->code_name = keep("%s", path);
    }
    workspace_set(home, "CODE", keep("%s/%s", home->folder, copy));
    return workspace_save(home, copy, text->str, text->len, error);
}

/* ---- Attempts ---- */

typedef struct builder {
    workspace *home;
    const code *user;
    const char *path;
} builder;

static const char *join_flags(const char *first, const char *second) {
    if (!second || !*second) return first;
    return *first ? keep("%s %s", first, second) : second;
}

static bool try_once(const builder *self, const GPtrArray *helpers, bool with_imports,
                     attempt *made, gm_error *error) {
    const language *row = self->home->language;
    const char *flags = join_flags(row->flags.usual, with_imports ? row->import_flags : NULL);
    made->report.flags = keep("%s", join_flags(flags, self->home->user_flags));
    made->report.added_imports = with_imports;
    workspace_set(self->home, "FLAGS", made->report.flags);
    if (!save_copy(self->home, self->user, self->path, with_imports, error)) return false;
    if (!run_script(self->home, helpers, made, error)) return false;
    read_messages(self->home, made);
    return true;
}

static void attempt_move(attempt *to, attempt *from) {
    attempt_clear(to);
    *to = *from;
    *from = (attempt){0};
}

/* The code as it is comes first, because the usual imports could break a valid file. If both fail,
 * the one that got further has the true cause. */
static bool try_with_imports(const builder *self, const GPtrArray *helpers, attempt *best,
                             gm_error *error) {
    const language *row = self->home->language;
    if (!try_once(self, helpers, false, best, error)) return false;
    if (best->status != REFUSED || (!row->imports && !row->import_flags)) return true;
    g_auto(attempt) again = {0};
    if (!try_once(self, helpers, true, &again, error)) return false;
    if (again.status != REFUSED || again.line >= best->line) attempt_move(best, &again);
    return true;
}

static bool drop_faulty_helper(GPtrArray *helpers, const attempt *made) {
    for (unsigned i = 0; made->place && i < helpers->len; i++) {
        if (!strstr(made->place, helpers->pdata[i])) continue;
        g_ptr_array_remove_index(helpers, i);
        return true;
    }
    return false;
}

static const char *name_helpers(const GPtrArray *helpers) {
    const char *names = "";
    for (unsigned i = 0; i < helpers->len; i++)
        names = keep("%s %s", names, basename(helpers->pdata[i]));
    return names;
}

/* A toolchain that cannot pick among the helpers gets them all, but for those that it refuses. */
static bool try_with_helpers(const builder *self, attempt *best, gm_error *error) {
    const bool picks = self->home->language->picks_helpers;
    if (!picks && !try_with_imports(self, NULL, best, error)) return false;
    if (!picks && best->status != REFUSED) return true;
    g_autoptr(GPtrArray) helpers = siblings_copy_helpers(self->home, self->path, error);
    if (!helpers) return false;
    if (picks) return try_with_imports(self, helpers, best, error);
    while (helpers->len) {
        g_auto(attempt) again = {0};
        if (!try_with_imports(self, helpers, &again, error)) return false;
        again.report.helpers = name_helpers(helpers);
        if (again.status == BUILT) attempt_move(best, &again);
        if (!drop_faulty_helper(helpers, &again)) break;
    }
    return true;
}

/* ---- What a failure means ---- */

/* A function that ends without its `return` crashes somewhere else, if it has a line at all. */
static const char *find_warning(const workspace *home, const char *messages) {
    range found;
    if (!pattern_find(home->language->warning, messages, 0, &found)) return NULL;
    const unsigned line = workspace_line_in(home, line_start(messages, found.start));
    return keep("the compiler warns of line %u: %.*s", line, (int)(found.end - found.start),
                messages + found.start);
}

/* What the code needs that is not here, or NULL if it is simply wrong. */
static const char *find_missing_dependency(const code *user, const attempt *made) {
    static const char import_line[] =
        "^\\s*(import|export|using|# *include|\\}? *from|(\\S+ )?\"[^\"]*\"\\s*$)|require *\\(";
    const language *row = user->language;
    const char *line = made->line <= user->text.count ? user->text.lines[made->line] : "";
    if (pattern_matches(row->not_found, made->error) && pattern_matches(import_line, line))
        return "needs a library that is not installed";
    g_autofree char *version_and_error = g_strjoin("\n", made->report.compiler, made->error, NULL);
    if (pattern_matches(row->too_old, version_and_error))
        return keep("is wrong, or too new for %s", made->report.compiler);
    return NULL;
}

bool build_code(workspace *home, const code *user, const char *path, build_report *report,
                outcome *result, gm_error *error) {
    const builder self = {.home = home, .user = user, .path = path};
    g_auto(attempt) made = {0};
    if (!try_with_helpers(&self, &made, error)) return false;
    *report = made.report;
    home->warning = find_warning(home, made.messages);
    if (made.status == BUILT) return true;
    if (made.status == NO_ENTRY_POINT) {
        result->verdict = VERDICT_NO_ENTRY_POINT;
        return true;
    }
    const bool is_in_code = made.error && (made.line || !home->user_flags);
    if (!is_in_code || find_host_failure(made.error))
        return fail_with_last_words(home, &made, error);
    outcome_fail(result, VERDICT_COMPILE_ERROR, "%s", made.error);
    result->line = made.line;
    const char *need = find_missing_dependency(user, &made);
    if (!need) return true;
    return fail(error, GM_IO_ERROR, "line %u %s: %s", made.line, need, made.error);
}
