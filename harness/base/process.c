#define _GNU_SOURCE /* sched_getaffinity, where there is one */
#include "harness/base/process.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const char *started_as;

double clock_seconds(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0)
        abort(); /* POSIX requires this clock, and no limit could be kept without it */
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void process_remember_name(const char *first_argument)
{
    started_as = first_argument;
}

bool process_program(char out[PATH_SIZE], struct error *error)
{
    return realpath("/proc/self/exe", out) || (started_as && realpath(started_as, out)) ||
           error_system(error, "cannot find this program's file; start it by its path");
}

int process_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}
