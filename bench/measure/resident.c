/* getrusage() will not do: its peak cannot be reset, and starts at that of the parent process. */
#include "measure/resident.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t resident_peak(void) {
    static const char key[] = "VmHWM:";
    char line[256];
    uint64_t kib = 0;
    FILE *status = fopen("/proc/self/status", "re");
    while (status && !kib && fgets(line, sizeof line, status))
        if (strncmp(line, key, strlen(key)) == 0) kib = strtoull(line + strlen(key), NULL, 10);
    if (status) fclose(status);
    return kib * 1024;
}

uint64_t resident_reset_peak(void) {
    FILE *control = fopen("/proc/self/clear_refs", "we");
    if (control) {
        fputs("5", control); /* proc(5): reset the peak resident set size */
        fclose(control);
    }
    return resident_peak();
}
