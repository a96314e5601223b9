/* How a call into gridmill ended. The library never prints and never exits. */
#ifndef GRIDMILL_STATUS_H
#define GRIDMILL_STATUS_H

/* The values are permanent; later releases may add more. */
typedef enum gm_status {
    GM_OK = 0,
    GM_BAD_INPUT = 1,  /* malformed, or past a stated limit */
    GM_BAD_KERNEL = 2, /* no such kernel on this CPU, or it cannot take the instance */
    GM_NO_MEMORY = 3,
    GM_IO_ERROR = 4,
    GM_STOPPED = 5 /* the caller asked to stop */
} gm_status;

#endif
