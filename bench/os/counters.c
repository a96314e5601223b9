#include "os/counters.h"
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_event(uint32_t type, uint64_t event, bool inherit) {
    struct perf_event_attr request = {
        .type = type,
        .size = sizeof request,
        .config = event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .inherit = inherit,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &request, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

counter counter_open(uint32_t type, uint64_t event) {
    counter meter = {.with_children = open_event(type, event, true), .alone = -1};
    if (meter.with_children >= 0) meter.alone = open_event(type, event, false);
    if (meter.alone < 0) meter.failure = errno;
    return meter;
}

static double read_event(counter *meter, int descriptor) {
    struct {
        uint64_t count, enabled, running;
    } reading;
    if (read(descriptor, &reading, sizeof reading) == sizeof reading && reading.running)
        return (double)reading.count * (double)reading.enabled / (double)reading.running;
    if (!meter->failure) meter->failure = EBUSY;
    return 0;
}

double counter_read(counter *meter) {
    return read_event(meter, meter->with_children) - read_event(meter, meter->alone);
}

void counter_close(counter *meter) {
    if (meter->with_children >= 0) close(meter->with_children);
    if (meter->alone >= 0) close(meter->alone);
}

const char *counter_failure(const counter *meter) {
    switch (meter->failure) {
    case EACCES:
    case EPERM:
        return "not permitted; see the sysctl kernel.perf_event_paranoid";
    case ENOENT:
    case ENODEV:
    case ENOSYS:
    case EOPNOTSUPP:
        return "this machine has no such counter";
    default:
        return strerror(meter->failure);
    }
}
