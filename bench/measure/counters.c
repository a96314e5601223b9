#include "measure/counters.h"
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

void counter_start(counter *meter) {
    struct perf_event_attr request = {
        .type = meter->type,
        .size = sizeof request,
        .config = meter->event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    meter->file = (int)syscall(SYS_perf_event_open, &request, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    meter->failure = meter->file < 0 ? errno : 0;
}

void counter_stop(counter *meter) {
    if (meter->failure) return;
    struct {
        uint64_t count, enabled, running;
    } reading;
    if (read(meter->file, &reading, sizeof reading) == sizeof reading && reading.running)
        meter->total = (double)reading.count * (double)reading.enabled / (double)reading.running;
    else
        meter->failure = EBUSY;
    close(meter->file);
}

const char *counter_excuse(const counter *meter) {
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
