/* The bulk path, for either line end, must agree with reading by tokens. */
#include "invariants.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reading original = check_reading(data, size);
    if (is_simple(data, size)) {
        gm_buffer windows = with_line_ends(data, size, "\r\n");
        gm_buffer never_plain = with_line_ends(data, size, " \n");
        require_same(&original, &windows);
        require_same(&original, &never_plain);
    }
    gm_buffer_free(&original.lines);
    return 0;
}
