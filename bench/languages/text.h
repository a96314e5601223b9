/* A solution's file as text, whatever it was saved as. */
#ifndef LANGUAGES_TEXT_H
#define LANGUAGES_TEXT_H

#include "base/base.h"

/* Gives a string of UTF-8 with plain spaces and newlines. */
gm_status text_load(const char *path, gm_buffer *text, gm_error *error);
/* Turns a Jupyter notebook into Markdown that holds only its code cells, each on the lines that it
 * has in the file. `true_lines` is false if they did not fit there, as when the file is one line.
 */
gm_status text_from_notebook(gm_buffer *text, bool *true_lines, gm_error *error);

#endif
