/* Linked into a C, C++ or Rust program that was too slow. Every few milliseconds of CPU time it
 * prints the calls under way, innermost first, as addresses in the program's file. */
#include <execinfo.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define DEPTH 24

#ifdef __cplusplus
extern "C" {
#endif
extern char __executable_start, etext;
#ifdef __cplusplus
}
#endif

static void arbiter_sample(int signal) {
    (void)signal;
    void *frames[DEPTH];
    char line[32 + DEPTH * 20] = "\narbiter-sample";
    size_t length = strlen(line);
    uintptr_t start = (uintptr_t)&__executable_start;
    /* A position-independent program says so in its ELF header, and its file counts from 0. */
    uintptr_t shift = *(const uint16_t *)(start + 16) == 3 ? start : 0;
    /* The first two are this handler and the kernel's way back from it. */
    for (int count = backtrace(frames, DEPTH), at = 2; at < count; at++) {
        /* A caller's address is that of the instruction after its call. */
        uintptr_t address = (uintptr_t)frames[at] - (at > 2);
        if (address < start || address >= (uintptr_t)&etext) continue;
        line[length++] = ' ';
        for (int bit = 28; bit >= 0; bit -= 4)
            line[length++] = "0123456789abcdef"[(address - shift) >> bit & 15];
    }
    line[length++] = '\n';
    if (write(2, line, length) < 0) return;
}

__attribute__((constructor)) static void arbiter_start_sampling(void) {
    /* Its first call loads a library, which a signal handler must not do. */
    void *frame;
    backtrace(&frame, 1);
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = arbiter_sample;
    action.sa_flags = SA_RESTART;
    sigaction(SIGPROF, &action, 0);
    struct itimerval often = {{0, 10000}, {0, 10000}};
    setitimer(ITIMER_PROF, &often, 0);
}
