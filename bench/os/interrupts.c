#include "os/program.h"
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>

static atomic_int caught;

static void remember(int number) {
    caught = number;
}

void interrupts_catch(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < GM_COUNT(numbers); i++) {
        const struct sigaction action = {.sa_handler = remember};
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) sigaction(numbers[i], &action, NULL); /* as under nohup */
    }
}

bool interrupted(void) {
    return caught;
}

bool check_not_interrupted(gm_error *error) {
    if (interrupted()) return fail(error, GM_STOPPED, "interrupted");
    return true;
}

void interrupts_reraise(void) {
    if (!caught) return;
    signal(caught, SIG_DFL);
    raise(caught);
}

void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
