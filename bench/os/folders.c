/* Where temporary folders are, and their removal. We need both, and so does the janitor. */
#include "os/program.h"
#include <ftw.h>
#include <stdlib.h>

const char *folder_for_temporaries(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    /* The walk itself needs memory, and a lack of that may be brief. */
    for (int attempt = 0; attempt < 2; attempt++)
        if (!nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT)) return;
}
