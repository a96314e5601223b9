/*
 * Preloaded into a program, makes its allocations fail, those of its libraries included.
 *
 *   FAIL_ALLOCATION=N    allocation N fails, counting from 1
 *   FAIL_ALLOCATION=N+   so does every later one
 *
 * The first failure is announced on standard error. Child processes are left alone.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static unsigned long first; /* 0 while the libraries start up */
static bool lasting;
static pid_t process;
static atomic_ulong made;

__attribute__((constructor)) static void arm(void) {
    char *end = getenv("FAIL_ALLOCATION");
    if (end) first = strtoul(end, &end, 10);
    lasting = end && *end == '+';
    process = getpid();
    unsetenv("LD_PRELOAD");
}

static bool fails(void) {
    static const char notice[] = "[allocation failed]\n";
    if (!first) return false;
    unsigned long number = ++made;
    if (number < first || (number > first && !lasting)) return false;
    if (getpid() != process) return false;
    if (number == first && write(STDERR_FILENO, notice, sizeof notice - 1) < 0) abort();
    errno = ENOMEM;
    return true;
}

#define INTERPOSE(type, name, parameters, arguments, failure)                                      \
    type name parameters {                                                                         \
        static __typeof__(name) *_Atomic real;                                                     \
        if (!real) real = dlsym(RTLD_NEXT, #name);                                                 \
        return fails() ? (failure) : real arguments;                                               \
    }

INTERPOSE(void *, malloc, (size_t size), (size), NULL)
INTERPOSE(void *, calloc, (size_t nmemb, size_t size), (nmemb, size), NULL)
INTERPOSE(void *, realloc, (void *ptr, size_t size), (ptr, size), NULL)
INTERPOSE(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
INTERPOSE(int, posix_memalign, (void **memptr, size_t alignment, size_t size),
          (memptr, alignment, size), ENOMEM)
