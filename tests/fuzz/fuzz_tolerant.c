/* How a file was saved must not change what it holds. */
#include "invariants.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reading original = check_reading(data, size);
    if (is_simple(data, size)) {
        gm_buffer windows = with_line_ends(data, size, "\r\n"), wide = {0};
        gm_buffer_append(&wide, "\xFF\xFE", 2);
        for (size_t i = 0; i < windows.size; i++)
            gm_buffer_append(&wide, (char[]){windows.data[i], 0}, 2);
        require_same(&original, &wide);
        gm_buffer_free(&windows);
    }
    gm_buffer_free(&original.lines);
    return 0;
}
