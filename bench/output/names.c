#include "output/names.h"

const char *add_once(GPtrArray *names, const char *name) {
    const char *kept = g_intern_string(name);
    if (!g_ptr_array_find(names, kept, NULL)) g_ptr_array_add(names, (void *)kept);
    return kept;
}

const char *add_numbered(GPtrArray *names, const char *name, const char *separator) {
    const char *unique = g_intern_string(name);
    for (unsigned number = 2; g_ptr_array_find(names, unique, NULL); number++)
        unique = keep("%s%s%u", name, separator, number);
    return add_once(names, unique);
}

static const char *join(const GPtrArray *names, const char *before_last) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < names->len; i++) {
        if (i > 0) g_string_append(text, i + 1 < names->len ? ", " : before_last);
        g_string_append(text, names->pdata[i]);
    }
    return g_intern_string(text->str);
}

const char *list_names(const GPtrArray *names) {
    return join(names, ", ");
}

const char *join_names(const GPtrArray *names) {
    return join(names, " and ");
}
