#include "os/janitor.h"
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
        struct sigaction action = {.sa_handler = remember}, before;
        sigaction(numbers[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) sigaction(numbers[i], &action, NULL); /* as under nohup */
    }
}

bool interrupted(void) {
    return caught;
}

void interrupts_reraise(void) {
    janitor_dismiss();
    if (!caught) return;
    signal(caught, SIG_DFL);
    raise(caught);
}

void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
