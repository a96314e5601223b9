/* Results as JSON files and as CSV. docs/formats.md has both formats. */
#ifndef RESULTS_FILE_H
#define RESULTS_FILE_H

#include "measure/results.h"

/* GM_BAD_INPUT unless `path` is a result file of a format that we know. */
results *results_load(const char *path, gm_error *error);
bool results_save(const results *all, const char *path, gm_error *error);
void results_write_json(const results *all, GString *out);
void results_write_csv(const results *all, GString *out);
/* What their file is, and so what it may replace. */
const file_kind *results_file_kind(const results *all);

#endif
