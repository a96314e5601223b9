#include "base/base.h"
#include <stdarg.h>
#include <stdio.h>

gm_status gm_fail(gm_error *error, gm_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof error->cause, format, arguments);
    va_end(arguments);
    error->place = (gm_place){0};
    return error->status = status;
}

gm_status gm_fail_memory(gm_error *error) {
    return gm_fail(error, GM_NO_MEMORY, "out of memory");
}
