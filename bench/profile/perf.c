#include "profile/perf.h"
#include "os/files.h"
#include "os/process.h"
#include "os/tasks.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct recording {
    char *folder;
    process *perf;
    bool frame_pointers;
};

static const char *processes_of(perf_plan plan) {
    if (plan.process) return keep("%ld", plan.process);
    g_autoptr(GString) list = g_string_new(keep("%ld", (long)getpid()));
    g_autoptr(GArray) tasks = tasks_list();
    for (size_t i = 0; i < tasks->len; i++) {
        const task found = g_array_index(tasks, task, i);
        if (found.parent == getpid() && !found.is_zombie)
            g_string_append_printf(list, ",%ld", (long)found.pid);
    }
    return keep("%s", list->str);
}

/* perf is best attached to a process that is already running. When it sees one start, it keeps the
 * parent's mappings too, and may fail to unwind through any file that both have mapped.
 *
 * It records for as long as its own command runs. That is `cat`, which shows by an echo that perf
 * is ready, and ends with its input. */
recording *recording_start(perf_plan plan, gm_error *error) {
    g_autoptr(recording) self = g_new0(recording, 1);
    self->frame_pointers = plan.frame_pointers;
    self->folder = folder_make_temporary(error);
    if (!self->folder) return NULL;
    /* perf's usual 8 KiB of stack end short of main() in most samples; this is its most. */
    const char *stacks = plan.frame_pointers ? "--call-graph=fp" : "--call-graph=dwarf,65528";
    /* An ordinary user may not ask for the kernel's part of a stack. */
    const process_options options = {
        .argv = PROCESS_WORDS("perf", "record", "--no-buildid", "--output=perf.data", "--pid",
                              processes_of(plan), keep("--freq=%u", plan.rate), stacks,
                              "--user-callchains", "--", "cat"),
        .folder = self->folder,
        .input = "ready\n"};
    self->perf = process_start(&options, error);
    if (!self->perf) return NULL;
    char *echo;
    const process_event event = process_read_line(self->perf, 0, &echo);
    if (event == PROCESS_LINE) return g_steal_pointer(&self);
    process_fail(self->perf, event, error);
    return NULL;
}

bool recording_stop(recording *self, gm_error *error) {
    return process_finish(self->perf, error);
}

/* Reads "\t offset symbol (object)", in place. Either name may hold " (" too, but only an object
 * starts with / or [. */
static bool parse_address(char *line, code_address *address) {
    char *symbol;
    address->offset = strtoull(line, &symbol, 16);
    char *object = strstr(symbol, " (/");
    if (!object) object = strstr(symbol, " ([");
    if (!object || object == symbol || !g_str_has_suffix(object, ")")) return false;
    object[strlen(object) - 1] = '\0';
    *object = '\0';
    address->symbol = symbol + strlen(" ");
    address->object = object + strlen(" (");
    return true;
}

/* A sample is a paragraph: its process, and then an indented line for each address. */
bool recording_visit(recording *self, stack_visitor *visit, void *context, gm_error *error) {
    const process_options options = {.argv =
                                         PROCESS_WORDS("perf", "script", "--input=perf.data",
                                                       "--fields=pid,ip,sym,dso", "--no-inline"),
                                     .folder = self->folder};
    g_autoptr(GString) script = g_string_new(NULL);
    if (!process_run(&options, script, error)) return false;
    g_autoptr(symbolizer) symbols = symbolizer_new();
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(frame));
    long pid = 0;
    for (char *rest = script->str, *line; (line = strsep(&rest, "\n"));) {
        code_address address;
        if (line[0] == '\t') {
            if (!parse_address(line, &address)) continue;
            /* A frame holds the address after a call, which may be on another line. */
            if (self->frame_pointers && stack->len) address.offset--;
            symbolizer_add_frames(symbols, address, stack);
            continue;
        }
        if (pid) visit(context, pid, stack);
        g_array_set_size(stack, 0);
        pid = strtol(line, NULL, 10);
    }
    return check_not_interrupted(error);
}

void recording_free(recording *self) {
    if (!self) return;
    process_close(self->perf);
    if (self->folder) folder_remove(self->folder);
    g_free(self->folder);
    g_free(self);
}
