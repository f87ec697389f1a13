#include "harness/worker/priority.h"

#include <stdio.h>
#include <sys/resource.h>

#define NICENESS 10

void priority_lower(void)
{
    (void)setpriority(PRIO_PROCESS, 0, NICENESS);
    /* Linux may share the cores out by sessions first, and each worker is a session. */
    FILE *session = fopen("/proc/self/autogroup", "w");
    if (session) {
        (void)fprintf(session, "%d", NICENESS);
        (void)fclose(session);
    }
}
