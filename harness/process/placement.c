#define _GNU_SOURCE /* sched_setaffinity, where there is one */
#include "harness/process/placement.h"

#include "harness/base/text.h"

#include <dirent.h>
#include <limits.h>
#include <sched.h>

#ifdef CPU_COUNT

struct crew {
    cpu_set_t cores;
    pid_t threads[CPU_SETSIZE];
    int count;
};

static bool crew_find(pid_t process, struct crew *crew)
{
    char path[64];
    text_format(path, sizeof path, "/proc/%ld/task", (long)process);
    DIR *tasks = opendir(path);
    if (!tasks)
        return false;
    crew->count = 0;
    for (struct dirent *entry; crew->count < CPU_SETSIZE && (entry = readdir(tasks));) {
        long thread;
        if (text_to_long(entry->d_name, 1, INT_MAX, &thread) && thread != process)
            crew->threads[crew->count++] = (pid_t)thread;
    }
    return closedir(tasks) == 0 && sched_getaffinity(0, sizeof crew->cores, &crew->cores) == 0;
}

static bool crew_release(const struct crew *crew)
{
    bool all = true;
    for (int i = 0; i < crew->count; i++)
        all &= sched_setaffinity(crew->threads[i], sizeof crew->cores, &crew->cores) == 0;
    return all;
}

bool threads_spread(pid_t process)
{
    struct crew crew;
    if (!crew_find(process, &crew) || crew.count != CPU_COUNT(&crew.cores))
        return false;
    int placed = 0;
    for (size_t core = 0; placed < crew.count; core++) {
        if (!CPU_ISSET(core, &crew.cores))
            continue;
        cpu_set_t alone;
        CPU_ZERO(&alone);
        CPU_SET(core, &alone);
        if (sched_setaffinity(crew.threads[placed++], sizeof alone, &alone) != 0) {
            crew_release(&crew);
            return false;
        }
    }
    return true;
}

bool threads_release(pid_t process)
{
    struct crew crew;
    return crew_find(process, &crew) && crew_release(&crew);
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
