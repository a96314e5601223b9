/* Serves native code; driver.h has the protocol. Each case runs in a fresh fork.
 * Usage: serve SHARED_OBJECT SYMBOL LISTS, where the symbol is gridmill_call or else a C solution.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "gridmill_call.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

#ifndef RTLD_DEEPBIND
#define RTLD_DEEPBIND 0
#endif

enum { MAX_FRAMES = 64, MAX_FRAME_BYTES = 16 << 20, PAGE = 4096 };

static FILE *replies;
static void *entry;
static uintptr_t stack_top;

/* ---- Measuring ---- */

static long long wall_ns, cpu_ns, resident_kib;

static long long now(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* getrusage() would give it only in steps of many pages. Code that is merely mapped is left out. */
static long long peak_kib(void) {
    char text[4096] = "";
    const int file = open("/proc/self/status", O_RDONLY);
    const int good = file >= 0 && read(file, text, sizeof text - 1) > 0;
    const char *peak = strstr(text, "VmHWM:"), *mapped = strstr(text, "RssFile:");
    if (file >= 0) close(file);
    return good && peak && mapped ? strtoll(peak + 6, NULL, 10) - strtoll(mapped + 8, NULL, 10) : 0;
}

static void start(void) {
    resident_kib = peak_kib();
    now(CLOCK_MONOTONIC); /* the first reading after a fork is slow */
    cpu_ns = now(CLOCK_PROCESS_CPUTIME_ID);
    wall_ns = now(CLOCK_MONOTONIC);
}

static void stop(void) {
    wall_ns = now(CLOCK_MONOTONIC) - wall_ns;
    cpu_ns = now(CLOCK_PROCESS_CPUTIME_ID) - cpu_ns;
    const long long grown = peak_kib() - resident_kib;
    fprintf(replies, "cost %lld %lld %lld\n", wall_ns, cpu_ns, grown > 0 ? grown * 1024 : 0);
}

/* A fork starts without its code mapped, and mapping it is no part of the solution's time. */
static int map_code(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum;
         part++) {
        const volatile char *bytes = (const char *)(object->dlpi_addr + part->p_vaddr);
        if (part->p_type == PT_LOAD && !(part->p_flags & PF_W) && part->p_filesz < 64 * PAGE)
            for (size_t at = 0; at < part->p_filesz; at += PAGE) (void)bytes[at];
    }
    return 0;
}

/* ---- Crashes. The process is lost anyway, so unsafe calls are worth the risk. ---- */

static _Unwind_Reason_Code tell_frame(struct _Unwind_Context *frame, void *count) {
    int is_exact; /* rather than the address after a call */
    char *address = (char *)_Unwind_GetIPInfo(frame, &is_exact);
    Dl_info place;
    if (dladdr(address, &place) && strstr(place.dli_fname, "/solution.so"))
        fprintf(replies, " %tx", address - (char *)place.dli_fbase - !is_exact);
    return ++*(int *)count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void tell_frames(int number, siginfo_t *info, void *context) {
    (void)context;
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    const uintptr_t depth = stack_top - (uintptr_t)info->si_addr;
    fflush(stdout);
    fprintf(replies, "\nframes %d",
            number == SIGSEGV && depth > stack.rlim_cur / 2 &&
                depth < stack.rlim_cur + MAX_FRAME_BYTES);
    _Unwind_Backtrace(tell_frame, &(int){0});
    fputs("\n", replies);
    fflush(replies);
    raise(number);
}

static void watch_for_crashes(void) {
    static char spare_stack[1 << 17];
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    struct sigaction action = {.sa_sigaction = tell_frames,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaction(numbers[i], &action, NULL);
}

/* ---- Serving ---- */

static _Noreturn void give_up(const char *cause) {
    fprintf(replies, "missing 0 %s\n", cause);
    fflush(replies);
    _exit(0);
}

static void tell_number(long long number) {
    fprintf(replies, "answer 0 %lld\n", number);
}

static void tell_list(const int *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++)
        (void)((const volatile int *)numbers)[i]; /* crash now, if at all */
    fprintf(replies, "answer 0 %s", numbers ? "[" : "NULL");
    for (size_t i = 0; numbers && i < count; i++) fprintf(replies, i ? ",%d" : "%d", numbers[i]);
    fputs(numbers ? "]\n" : "\n", replies);
}

/* Extra arguments do no harm, and an int comes back in the low half of a pointer's register. */
static __attribute__((noinline)) void call_library(const struct gridmill_case *in) {
    typedef int *any_solution(const char **, size_t, const char **, size_t);
    start();
    const int *result = ((any_solution *)entry)(in->gridmill_rows, in->gridmill_row_count,
                                                in->gridmill_requests, in->gridmill_request_count);
    stop();
    if (in->gridmill_requests)
        tell_number((int)(intptr_t)result);
    else
        tell_list(result, in->gridmill_length);
}

/* Each word gets its own allocation, for solutions write to them. */
static size_t split(char *text, const char ***words) {
    size_t count = 0, most = 2;
    if (!text) return 0;
    for (const char *space = text; (space = strchr(space, ' ')); space++) most++;
    if (!(*words = calloc(most, sizeof **words))) give_up(strerror(errno));
    for (char *word = strtok(text, " \n"); word; word = strtok(NULL, " \n"))
        if (!((*words)[count++] = strdup(word))) give_up(strerror(errno));
    return count;
}

static _Noreturn void serve(char *line, void (*call)(const struct gridmill_case *)) {
    static struct gridmill_case in = {.gridmill_start = start, stop, tell_number, tell_list};
    in.gridmill_length = strtoul(strsep(&line, "|"), NULL, 10);
    in.gridmill_row_count = split(strsep(&line, "|"), &in.gridmill_rows);
    in.gridmill_request_count = split(line, &in.gridmill_requests);
    dl_iterate_phdr(map_code, NULL);
    call(&in);
    fflush(NULL);
    _exit(0);
}

int main(int argc, char **argv) {
    FILE *cases = fdopen(3, "r");
    replies = fdopen(4, "w");
    if (argc != 4 || !cases || !replies) return 2;
    const int is_library = strcmp(argv[2], "gridmill_call") != 0;
    stack_top = (uintptr_t)argv;
    watch_for_crashes();
    fputs("started\n", replies);
    fflush(replies);
    void *object = dlopen(argv[1], RTLD_NOW | (is_library ? RTLD_DEEPBIND : 0));
    if (!object) give_up(dlerror());
    entry = dlsym(object, argv[2]);
    fprintf(replies, "ready %s\n", entry ? argv[3] : "0");
    char *line = NULL;
    for (size_t capacity = 0; fflush(NULL), getline(&line, &capacity, cases) > 0 && entry;) {
        int status;
        const pid_t child = fork();
        if (child == 0)
            serve(line, is_library ? call_library : (void (*)(const struct gridmill_case *))entry);
        if (child < 0 || waitpid(child, &status, 0) < 0) give_up(strerror(errno));
        if (WIFSIGNALED(status))
            fprintf(replies, "\nsignal %d\n", WTERMSIG(status));
        else
            fprintf(replies, "\ndone %d\n", WEXITSTATUS(status));
    }
    _exit(0);
}
