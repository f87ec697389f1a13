#include "grader/base/scratch.h"

#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SCRATCH_PREFIX "gemmgrade-pool"
#define MARK_NAME "in-use" /* made once the folder is locked, so a new one is never swept */
#define ROOM_NEEDED (64 * MIB)

/* Returns a descriptor that holds the lock on a folder of ours, or -1. */
static int folder_lock(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && status.st_uid == geteuid() &&
                           flock(descriptor, LOCK_EX | LOCK_NB) == 0))
        return descriptor;
    close(descriptor);
    return -1;
}

static void scratch_remove(const char *folder, int lock)
{
    struct error error;
    if (!folder_remove(folder, &error))
        fprintf(stderr, "warning: %s\n", error.message);
    if (lock >= 0)
        close(lock);
}

static void scratch_sweep(const char *root)
{
    g_autoptr(GDir) listing = g_dir_open(root, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_pattern_match_simple(SCRATCH_PREFIX "-??????", name))
            continue;
        g_autofree char *folder = g_build_filename(root, name, NULL);
        g_autofree char *mark = g_build_filename(folder, MARK_NAME, NULL);
        int lock = path_is_file(mark) ? folder_lock(folder) : -1;
        if (lock >= 0)
            scratch_remove(folder, lock);
    }
}

bool scratch_open(struct scratch *scratch, struct error *error)
{
    if (!folder_create_temporary(scratch->folder, SCRATCH_PREFIX, error))
        return false;
    char path[PATH_SIZE];
    path_folder(path, scratch->folder);
    scratch_sweep(path);
    /* Where folders cannot be locked, this one goes unmarked and is never swept. */
    scratch->lock = folder_lock(scratch->folder);
    if (scratch_check_room(scratch, error) &&
        (scratch->lock < 0 ||
         (path_join(path, scratch->folder, MARK_NAME, error) && file_write(path, "", 0, error))))
        return true;
    scratch_close(scratch);
    return false;
}

void scratch_close(struct scratch *scratch)
{
    scratch_remove(scratch->folder, scratch->lock);
}

bool scratch_check_room(const struct scratch *scratch, struct error *error)
{
    struct statvfs disk;
    struct rlimit file_size;
    if (statvfs(scratch->folder, &disk) != 0 || getrlimit(RLIMIT_FSIZE, &file_size) != 0)
        return error_system(error, "cannot tell how much room %s has", scratch->folder);
    if (file_size.rlim_cur < ROOM_NEEDED)
        return error_system(error,
                            "files are limited (ulimit -f) to under the %zu MiB that "
                            "building kernels needs",
                            ROOM_NEEDED / MIB);
    if (disk.f_blocks > 0 && (double)disk.f_bavail * (double)disk.f_frsize < (double)ROOM_NEEDED)
        return error_system(error,
                            "%s has under the %zu MiB free that building kernels needs; "
                            "make room or set TMPDIR, and run the same command again",
                            scratch->folder, ROOM_NEEDED / MIB);
    return true;
}
