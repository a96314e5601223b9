/* This process's resident memory, in bytes; 0 where the system does not tell. */
#ifndef RESIDENT_H
#define RESIDENT_H

#include <stdint.h>

uint64_t resident_peak(void);
/* Lowers the peak to what is in use now, and returns it. */
uint64_t resident_reset_peak(void);

#endif
