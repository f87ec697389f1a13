#include "harness/process/census.h"

#include "harness/base/file.h"
#include "harness/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEPTH_MOST 16

static long status_number(const char *status, const char *label)
{
    const char *found = strstr(status, label);
    return found ? strtol(found + strlen(label), NULL, 10) : 0;
}

/* A process that has just gone adds nothing. */
static void process_count(long pid, struct census *census)
{
    char path[64];
    struct error error;
    struct buffer status = buffer_with_cap(64 * KIB);
    text_format(path, sizeof path, "/proc/%ld/status", pid);
    if (file_read(path, &status, &error)) {
        census->processes++;
        census->threads += status_number(buffer_text(&status), "\nThreads:");
        census->resident_bytes += (size_t)status_number(buffer_text(&status), "\nVmRSS:") * KIB;
    }
    buffer_free(&status);
}

struct census census_of_group(pid_t group)
{
    struct census census = {0};
    DIR *all = opendir("/proc");
    if (!all)
        return census;
    for (struct dirent *entry; (entry = readdir(all));) {
        long pid;
        if (text_to_long(entry->d_name, 1, INT_MAX, &pid) && getpgid((pid_t)pid) == group)
            process_count(pid, &census);
    }
    closedir(all);
    return census;
}

static void folder_count(int parent, const char *name, int depth, struct footprint *footprint)
{
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor >= 0 && depth < DEPTH_MOST ? fdopendir(descriptor) : NULL;
    if (!folder) {
        if (descriptor >= 0 || errno == EACCES)
            footprint->files += FOOTPRINT_FILES_MOST;
        if (descriptor >= 0)
            close(descriptor);
        return;
    }
    struct dirent *entry;
    while (footprint->files <= FOOTPRINT_FILES_MOST && (entry = readdir(folder))) {
        struct stat status;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        footprint->files++;
        footprint->bytes += (size_t)status.st_size;
        if (S_ISDIR(status.st_mode))
            folder_count(descriptor, entry->d_name, depth + 1, footprint);
    }
    closedir(folder);
}

struct footprint footprint_of_folder(const char *path)
{
    struct footprint footprint = {0};
    folder_count(AT_FDCWD, path, 0, &footprint);
    return footprint;
}
