/* What is the same for every kind of solver, once it is open. */
#include "solver/kind.h"
#include "os/program.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *solver_keep(solver *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text, *kept = NULL;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0 && (kept = gm_arena_take(&self->texts, (size_t)length + 1)))
        memcpy(kept, text, (size_t)length + 1);
    if (length >= 0) free(text);
    self->out_of_memory |= !kept;
    return kept ? kept : "";
}

const char *solver_setting(const solver *self, const char *name) {
    const char *value = NULL;
    for (const char *const *setting = self->settings; *setting; setting++)
        if (!strncmp(*setting, name, strlen(name)) && (*setting)[strlen(name)] == '=')
            value = *setting + strlen(name) + 1;
    return value;
}

solver_limits *solver_limits_of(solver *self) {
    return &self->options.limits;
}

gm_status solver_solve(solver *self, const gm_instance *instance, outcome *result,
                       gm_error *error) {
    outcome_clear(result);
    gm_write_answer(&result->expected, instance->problem, instance->expected);
    gm_buffer_append(&result->expected, "", 0);
    if (outcome_status(result, error) || self->kind->solve(self, instance, result, error))
        return error->status;
    return interrupted() ? gm_fail(error, GM_STOPPED, "interrupted")
                         : outcome_status(result, error);
}
