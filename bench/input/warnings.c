#include "input/reader.h"
#include "os/files.h"
#include <inttypes.h>
#include <string.h>

void gm_print_warning(gm_place place, const char *cause) {
    enum { MOST = 20 };
    static gm_error shown[MOST];
    static size_t count;
    if (count > MOST) return;
    for (size_t i = 0; i < count; i++)
        if (!strcmp(shown[i].cause, cause)) return;
    const bool is_last = count == MOST;
    if (!is_last) gm_fail(&shown[count], GM_OK, "%s", cause);
    count++;
    complain(EXIT_DONE, "%s:%" PRIu64 ":%" PRIu64 ": warning: %s%s", place.file, place.line,
             place.column, cause, is_last ? "; further warnings are left out" : "");
}
