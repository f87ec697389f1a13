#define _GNU_SOURCE /* sched_setaffinity, where there is one */
#include "harness/process/placement.h"

#include "harness/base/text.h"

#include <dirent.h>
#include <limits.h>
#include <sched.h>

#ifdef CPU_COUNT

struct driver_threads {
    cpu_set_t cores;
    pid_t threads[CPU_SETSIZE];
    int count;
};

static bool driver_threads_find(pid_t process, struct driver_threads *found)
{
    char path[64];
    text_format(path, sizeof path, "/proc/%ld/task", (long)process);
    DIR *tasks = opendir(path);
    if (!tasks)
        return false;
    found->count = 0;
    for (struct dirent *entry; found->count < CPU_SETSIZE && (entry = readdir(tasks));) {
        long thread;
        if (text_to_long(entry->d_name, 1, INT_MAX, &thread) && thread != process)
            found->threads[found->count++] = (pid_t)thread;
    }
    return closedir(tasks) == 0 && sched_getaffinity(0, sizeof found->cores, &found->cores) == 0;
}

static bool driver_threads_release(const struct driver_threads *found)
{
    bool all = true;
    for (int i = 0; i < found->count; i++)
        all &= sched_setaffinity(found->threads[i], sizeof found->cores, &found->cores) == 0;
    return all;
}

bool threads_spread(pid_t process)
{
    struct driver_threads found;
    if (!driver_threads_find(process, &found) || found.count != CPU_COUNT(&found.cores))
        return false;
    int placed = 0;
    for (size_t core = 0; placed < found.count; core++) {
        if (!CPU_ISSET(core, &found.cores))
            continue;
        cpu_set_t alone;
        CPU_ZERO(&alone);
        CPU_SET(core, &alone);
        if (sched_setaffinity(found.threads[placed++], sizeof alone, &alone) != 0) {
            driver_threads_release(&found);
            return false;
        }
    }
    return true;
}

bool threads_release(pid_t process)
{
    struct driver_threads found;
    return driver_threads_find(process, &found) && driver_threads_release(&found);
}

#else

bool threads_spread(pid_t process)
{
    (void)process;
    return false;
}

bool threads_release(pid_t process)
{
    (void)process;
    return true;
}

#endif
