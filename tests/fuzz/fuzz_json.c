/* Cutting an array into objects must agree with Jansson's reading of the whole. */
#include "invariants.h"
#include <jansson.h>

static int append(const char *text, size_t size, void *buffer) {
    return gm_buffer_append(buffer, text, size) ? 0 : -1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reading original = check_reading(data, size);
    json_t *whole = json_loadb((const char *)data, size, JSON_REJECT_DUPLICATES, NULL);
    size_t objects = 0;
    while (json_is_object(json_array_get(whole, objects))) objects++;
    if (objects && objects == json_array_size(whole) && !original.errors) {
        REQUIRE(original.count == objects);
        gm_buffer lines = {0};
        for (size_t i = 0; i < objects; i++) {
            json_dump_callback(json_array_get(whole, i), append, &lines, JSON_SORT_KEYS);
            append("\n", 1, &lines);
        }
        require_same(&original, &lines);
    }
    json_decref(whole);
    gm_buffer_free(&original.lines);
    return 0;
}
