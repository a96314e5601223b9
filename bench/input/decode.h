/* Turning the bytes of a text file into UTF-8. uchardet names the encoding, and iconv converts. */
#ifndef DECODE_H
#define DECODE_H

#include "io/stream.h"

/* Appends a whole file to `text` as a string of UTF-8. A UTF-8 byte-order mark stays, as U+FEFF.
 * An older encoding, such as CP949, may be mistaken for another if only a few characters show it.
 */
gm_status gm_decode(const char *bytes, size_t size, gm_buffer *text, gm_error *error);
/* Has a stream give UTF-8 from its `at` on, going by the bytes that come next. */
void gm_decode_stream(gm_stream *stream);

#endif
