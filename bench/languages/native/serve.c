/* Serves native code; docs/languages.md has the protocol. A fork gives a case its fresh state.
 * Usage: serve SHARED_OBJECT [library] */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "gridmill_call.h"
#include <dirent.h>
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

enum {
    MAX_FRAMES = 64,
    MAX_THREADS = 256,
    MAX_FRAME_BYTES = 16 << 20,
    PAGE = 4096,
    SLOW_NS = 1000000
};

static FILE *replies;
static uintptr_t stack_top;
static volatile long position = -1; /* of the kept instance that is being solved */

/* What the shared object has of gridmill_call.h. */
static __typeof__(gridmill_call_c) *call_c;
static __typeof__(gridmill_prepare) *prepare_cpp;
static __typeof__(gridmill_call) *call_cpp;

static _Noreturn void give_up(const char *cause) {
    fprintf(replies, "missing 0 %s\n", cause);
    fflush(replies);
    _exit(0);
}

static void *resize(void *memory, size_t size) {
    memory = realloc(memory, size + 1);
    if (!memory) give_up(strerror(errno));
    return memory;
}

/* ---- Crashes. The process is lost anyway, so unsafe calls are worth the risk. ---- */

static _Unwind_Reason_Code tell_frame(struct _Unwind_Context *frame, void *count) {
    int is_exact; /* rather than the address after a call */
    char *address = (char *)_Unwind_GetIPInfo(frame, &is_exact);
    Dl_info place;
    if (dladdr(address, &place) && strstr(place.dli_fname, "/solution.so"))
        fprintf(replies, " %tx", address - (char *)place.dli_fbase - (is_exact ? 0 : 1));
    return ++*(int *)count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void tell_frames(int number, siginfo_t *info, void *context) {
    (void)context;
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    const uintptr_t depth = stack_top - (uintptr_t)info->si_addr;
    const int is_at_edge = depth > stack.rlim_cur / 2 && depth < stack.rlim_cur + MAX_FRAME_BYTES;
    fflush(stdout);
    if (position >= 0) fprintf(replies, "\nat %ld", position);
    fprintf(replies, "\nframes %d", number == SIGSEGV && is_at_edge);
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

/* A sanitizer calls this with a line such as "SUMMARY: AddressSanitizer: double-free ...". */
__attribute__((visibility("default"))) void __sanitizer_report_error_summary(const char *summary);

void __sanitizer_report_error_summary(const char *summary) {
    char sanitizer[64] = "", kind[64] = "";
    sscanf(summary, "SUMMARY: %63s %63s", sanitizer, kind);
    fprintf(replies, "\nfinding 0 %s %s\n", sanitizer, kind);
    fflush(replies);
}

/* ---- Instances ---- */

typedef struct instance {
    struct gridmill_instance given;
    size_t size;  /* of its text */
    int *numbers; /* that came with it */
    size_t count;
} instance;

static size_t count_of(char letter, const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, letter)); text++) count++;
    return count;
}

static instance parse(char *line) {
    instance made = {0};
    char *numbers = strchr(strsep(&line, "|"), ' ');
    made.numbers = resize(NULL, count_of(' ', numbers) * sizeof(int));
    while (*numbers) made.numbers[made.count++] = (int)strtol(numbers, &numbers, 10);

    char *text = resize(NULL, 2 * strlen(line)), *end = text;
    char *rows = strsep(&line, "|");
    for (const char *row = strtok(rows, " \n"); row; row = strtok(NULL, " \n")) {
        end = stpcpy(end, row) + 1;
        made.given.rows++;
    }
    made.given.cols = strlen(text);
    made.given.has_requests = line != NULL;
    for (const char *word = line ? strtok(line, " \n") : NULL; word; word = strtok(NULL, " \n")) {
        strncpy(end, word, GRIDMILL_REQUEST_BYTES);
        end += GRIDMILL_REQUEST_BYTES;
        made.given.requests++;
    }
    made.size = (size_t)(end - text);
    made.given.text = resize(text, made.size);
    return made;
}

/* The arguments of one call in C. Both lists end with NULL, and are followed by their text. */
typedef struct arguments {
    const char **rows, **requests;
    size_t capacity;
} arguments;

static arguments slots[GRIDMILL_MAX_GROUP];

/* A solution may write to its words and reorder its lists, so each call gets a copy of both. */
static void prepare(size_t slot, const instance *asked) {
    if (prepare_cpp) {
        prepare_cpp(slot, &asked->given);
        return;
    }
    const struct gridmill_instance given = asked->given;
    arguments *made = &slots[slot];
    const size_t pointers = given.rows + given.requests + 2;
    const size_t size = pointers * sizeof(char *) + asked->size;
    if (size > made->capacity) {
        made->rows = resize(made->rows, size);
        made->capacity = size;
    }
    const char **rows = made->rows, **requests = rows + given.rows + 1;
    const char *text = memcpy(rows + pointers, given.text, asked->size);
    for (size_t i = 0; i < given.rows; i++, text += given.cols + 1) rows[i] = text;
    for (size_t i = 0; i < given.requests; i++, text += GRIDMILL_REQUEST_BYTES) requests[i] = text;
    rows[given.rows] = NULL;
    requests[given.requests] = NULL;
    made->requests = requests;
}

/* `length` is that of the right list. */
static inline struct gridmill_answer call(size_t slot, const struct gridmill_instance *given,
                                          size_t length) {
    static int count;
    if (call_cpp) return call_cpp(slot);
    /* Extra arguments do no harm, and an int comes back in the low half of a pointer's register. */
    const long result =
        call_c(slots[slot].rows, given->rows, slots[slot].requests, given->requests);
    if (!given->has_requests)
        return (struct gridmill_answer){.numbers = (const int *)result, .count = length};
    count = (int)result;
    return (struct gridmill_answer){.numbers = &count, .count = 1};
}

static void tell_answer(const instance *asked, struct gridmill_answer got) {
    if (!got.numbers) {
        fputs("answer 0 NULL\n", replies);
        return;
    }
    for (size_t i = 0; i < got.count; i++)
        (void)((const volatile int *)got.numbers)[i]; /* crash now, if at all */
    const int is_list = !asked->given.has_requests;
    fprintf(replies, "answer 0 %s", is_list ? "[" : "");
    for (size_t i = 0; i < got.count; i++) fprintf(replies, i ? ",%d" : "%d", got.numbers[i]);
    fputs(is_list ? "]\n" : "\n", replies);
}

/* ---- Measuring ---- */

static long long now(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static clockid_t other_threads[MAX_THREADS]; /* their clocks */
static size_t other_count;

static void find_other_threads(void) {
    enum { OF_THREAD = 6 }; /* the low bits of such a clock, as in pthread_getcpuclockid() */
    DIR *threads = opendir("/proc/self/task");
    if (!threads) return;
    other_count = 0;
    for (const struct dirent *entry; other_count < MAX_THREADS && (entry = readdir(threads));) {
        const long id = strtol(entry->d_name, NULL, 10);
        if (id && id != getpid()) other_threads[other_count++] = (clockid_t)(~id * 8 + OF_THREAD);
    }
    closedir(threads);
}

/* The process's clock lags by up to a tick for each thread that is running elsewhere, unless that
 * thread's own clock has just been read. */
static long long process_ns(void) {
    for (size_t i = 0; i < other_count; i++) now(other_threads[i]);
    return now(CLOCK_PROCESS_CPUTIME_ID);
}

static long long wall_start, cpu_start;

static void start_clocks(void) {
    cpu_start = process_ns();
    wall_start = now(CLOCK_MONOTONIC);
}

static void tell_cost(void) {
    const long long wall_ns = now(CLOCK_MONOTONIC) - wall_start;
    const long long cpu_ns = process_ns() - cpu_start;
    fprintf(replies, "cost %lld %lld\n", wall_ns, cpu_ns);
    if (wall_ns > SLOW_NS) fflush(replies);
}

/* ---- From fresh state ---- */

/* getrusage() would give it only in steps of many pages. Code that is merely mapped is left out. */
static long long peak_kib(void) {
    char text[4096] = "";
    const int file = open("/proc/self/status", O_RDONLY);
    if (file < 0 || read(file, text, sizeof text - 1) < 0) return 0;
    close(file);
    const char *peak = strstr(text, "VmHWM:"), *mapped = strstr(text, "RssFile:");
    if (!peak || !mapped) return 0;
    return strtoll(strchr(peak, ':') + 1, NULL, 10) - strtoll(strchr(mapped, ':') + 1, NULL, 10);
}

/* A fork starts without its code mapped, and mapping it is no part of the solution's time. */
static int map_code(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size;
    (void)unused;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &object->dlpi_phdr[i];
        const volatile char *bytes = (const char *)(object->dlpi_addr + part->p_vaddr);
        if (part->p_type != PT_LOAD || part->p_flags & PF_W || part->p_filesz >= 64 * PAGE)
            continue;
        for (size_t at = 0; at < part->p_filesz; at += PAGE) (void)bytes[at];
    }
    return 0;
}

/* Each word gets its own allocation, so that a sanitizer sees where it ends. */
static void separate(const char **words) {
    for (; words && *words; words++) {
        const size_t size = strlen(*words);
        *words = memcpy(resize(NULL, size), *words, size + 1);
    }
}

static _Noreturn void solve_here(char *line) {
    const instance asked = parse(line);
    const size_t length = asked.count ? (size_t)asked.numbers[0] : 0;
    prepare(0, &asked);
    separate(slots[0].rows);
    separate(slots[0].requests);
    dl_iterate_phdr(map_code, NULL);
    const long long before = peak_kib();
    start_clocks(); /* the first reading after a fork is slow */
    start_clocks();
    const struct gridmill_answer got = call(0, &asked.given, length);
    tell_cost();
    const long long grown = peak_kib() - before;
    if (grown > 0) fprintf(replies, "peak %lld\n", grown * 1024);
    tell_answer(&asked, got);
    fflush(NULL);
    _exit(0);
}

static void solve(char *line) {
    int status;
    const pid_t child = fork();
    if (child == 0) solve_here(line);
    if (child < 0 || waitpid(child, &status, 0) < 0) give_up(strerror(errno));
    if (WIFSIGNALED(status))
        fprintf(replies, "\nsignal %d\n", WTERMSIG(status));
    else
        fprintf(replies, "\nexit %d\n", WEXITSTATUS(status));
}

/* ---- Warm ---- */

static instance *kept;
static size_t kept_count;

static void keep(char *line) {
    const int is_full = (kept_count & (kept_count - 1)) == 0;
    if (is_full) kept = resize(kept, (2 * kept_count + 1) * sizeof *kept);
    kept[kept_count++] = parse(line);
}

static inline int is_right(const instance *asked, struct gridmill_answer got) {
    if (!got.numbers || got.count != asked->count) return 0;
    int differences = 0; /* memcmp() takes longer over a short list */
    for (size_t i = 0; i < got.count; i++) differences |= got.numbers[i] ^ asked->numbers[i];
    return !differences;
}

/* The judge asks C for a list from malloc(), so a loop would free it. A solution that gave its
 * first two at one address plainly keeps it. If freeing harms any other, gridmill sets KEEP_LISTS.
 */
static void release(const int *list) {
    static enum { FIRST, SECOND, FREEING, KEEPING } stage;
    static const int *first;
    if (stage == FREEING) {
        free((void *)list);
    } else if (stage == FIRST) {
        first = list;
        stage = getenv("KEEP_LISTS") ? KEEPING : SECOND;
    } else if (stage == SECOND) {
        stage = list == first ? KEEPING : FREEING;
        if (stage == FREEING) fputs("frees\n", replies);
    }
}

/* Each answer is compared at once, since the next call may reuse its memory. */
static void time_calls(char *line) {
    static size_t positions[GRIDMILL_MAX_GROUP];
    size_t next = strtoul(strchr(line, ' '), &line, 10);
    size_t calls = strtoul(line, &line, 10);
    size_t group = strtoul(line, NULL, 10);
    find_other_threads();
    for (; calls; calls -= group) {
        if (group > calls) group = calls;
        for (size_t i = 0; i < group; i++) {
            positions[i] = next;
            __builtin_prefetch(kept[next].numbers);
            prepare(i, &kept[next]);
            if (++next == kept_count) next = 0;
        }
        start_clocks();
        for (size_t i = 0; i < group; i++) {
            position = (long)positions[i];
            const instance *asked = &kept[positions[i]];
            const struct gridmill_answer got = call(i, &asked->given, asked->count);
            if (!is_right(asked, got)) {
                fprintf(replies, "at %ld\n", position);
                tell_answer(asked, got);
                return;
            }
            if (call_c && !asked->given.has_requests) release(got.numbers);
        }
        tell_cost();
    }
}

/* ---- Serving ---- */

static unsigned load(const char *path, int is_library) {
    void *object = dlopen(path, RTLD_NOW | (is_library ? RTLD_DEEPBIND : 0));
    if (!object) give_up(dlerror());
    *(void **)&call_c = dlsym(object, is_library ? "solution" : "gridmill_call_c");
    if (is_library) return call_c ? 3 : 0;
    __typeof__(gridmill_takes) *takes;
    *(void **)&takes = dlsym(object, "gridmill_takes");
    *(void **)&prepare_cpp = dlsym(object, "gridmill_prepare");
    *(void **)&call_cpp = dlsym(object, "gridmill_call");
    return takes();
}

static void tell_done(void) {
    fflush(stdout);
    fputs("done\n", replies);
    fflush(replies);
}

static int asks(const char *line, const char *verb) {
    return strncmp(line, verb, strlen(verb)) == 0;
}

int main(int argc, char **argv) {
    FILE *requests = fdopen(3, "r");
    replies = fdopen(4, "w");
    if (argc < 2 || !requests || !replies) return 2;
    stack_top = (uintptr_t)argv;
    watch_for_crashes();
    fputs("started\n", replies);
    fflush(replies);
    fprintf(replies, "ready %u\n", load(argv[1], argc > 2));
    tell_done();
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, requests) > 0;) {
        if (asks(line, "keep")) {
            keep(line);
            continue;
        }
        if (asks(line, "solve")) {
            solve(line);
        } else if (asks(line, "time")) {
            time_calls(line);
        } else {
            execv(argv[0], argv);
            give_up(strerror(errno));
        }
        tell_done();
    }
    _exit(0);
}
