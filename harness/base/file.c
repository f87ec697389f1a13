#include "harness/base/file.h"

#include "harness/base/random.h"
#include "harness/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool path_join(char out[PATH_SIZE], const char *folder, const char *name, struct error *error)
{
    size_t length = strlen(folder);
    const char *slash = length > 0 && folder[length - 1] == '/' ? "" : "/";
    return text_format(out, PATH_SIZE, "%s%s%s", folder, slash, name) ||
           error_input(error, "the path is too long: %.200s...", folder);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void path_folder(char out[PATH_SIZE], const char *path)
{
    const char *slash = strrchr(path, '/');
    if (slash)
        text_format(out, PATH_SIZE, "%.*s", slash == path ? 1 : (int)(slash - path), path);
    else
        text_copy(out, PATH_SIZE, ".");
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_read(const char *path, struct buffer *out, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_errno(error, "cannot read %s", path);
    ssize_t count;
    do {
        char chunk[16 * KIB];
        count = read(descriptor, chunk, sizeof chunk);
        if (count >= 0)
            buffer_append(out, chunk, (size_t)count);
    } while ((count > 0 && !out->truncated && !out->out_of_memory) ||
             (count < 0 && errno == EINTR));
    bool ok = count >= 0 || error_errno(error, "cannot read %s", path);
    close(descriptor);
    if (ok && out->truncated)
        return error_input(error, "%s is larger than the limit of %zu KiB", path, out->cap / KIB);
    return ok && buffer_check(out, error);
}

bool descriptor_write(int descriptor, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, count - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* Closes the descriptor, and reports the first failure of the writing or the closing. */
static bool file_finish(int descriptor, bool written, const char *path, struct error *error)
{
    bool ok = written || error_errno(error, "cannot write %s", path);
    if (descriptor >= 0 && close(descriptor) != 0 && ok)
        return error_errno(error, "cannot write %s", path);
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t count, struct error *error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return file_finish(descriptor, descriptor >= 0 && descriptor_write(descriptor, bytes, count),
                       path, error);
}

/* Makes a rename in the file's folder survive a power cut, where the file system can. */
static bool folder_sync(const char *path, struct error *error)
{
    char folder[PATH_SIZE];
    path_folder(folder, path);
    int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
    bool synced = descriptor < 0 || fsync(descriptor) == 0 || errno == EINVAL;
    return file_finish(descriptor, synced, folder, error);
}

bool file_replace(const char *path, const void *bytes, size_t count, struct error *error)
{
    char temporary[PATH_SIZE];
    uint64_t unique;
    if (!random_from_system(&unique, error))
        return false;
    if (!text_format(temporary, sizeof temporary, "%s.tmp-%06x", path, (unsigned)(unique >> 40)))
        return error_input(error, "the path is too long: %.200s...", path);
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool written =
        descriptor >= 0 && descriptor_write(descriptor, bytes, count) && fsync(descriptor) == 0;
    bool ok = file_finish(descriptor, written, path, error) &&
              (rename(temporary, path) == 0 || error_errno(error, "cannot write %s", path));
    if (!ok && descriptor >= 0)
        unlink(temporary);
    return ok && folder_sync(path, error);
}

bool folder_create(const char *path, struct error *error)
{
    if (path_is_folder(path))
        return true;
    char parent[PATH_SIZE];
    path_folder(parent, path);
    if (strlen(parent) < strlen(path) && !folder_create(parent, error))
        return false;
    if (mkdir(path, 0777) == 0 || (errno == EEXIST && path_is_folder(path)))
        return true;
    if (errno == EEXIST)
        return error_input(error, "%s is a file, where a folder is needed", path);
    return error_errno(error, "cannot make the folder %s", path);
}

bool folder_create_temporary(char out[PATH_SIZE], const char *prefix, struct error *error)
{
    const char *root = getenv("TMPDIR");
    if (!root || root[0] != '/' || !path_is_folder(root))
        root = "/tmp";
    if (!text_format(out, PATH_SIZE, "%s/%s-XXXXXX", root, prefix))
        return error_system(error, "TMPDIR is too long");
    return mkdtemp(out) ||
           error_system(error, "cannot make a folder in %s: %s", root, strerror(errno));
}

/* Works by descriptors, so that depth is no limit on the length of a path. Sets errno. */
static bool entry_remove(int parent, const char *name)
{
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return unlinkat(parent, name, 0) == 0;
    if ((status.st_mode & S_IRWXU) != S_IRWXU && fchmodat(parent, name, S_IRWXU, 0) != 0)
        return false;
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder) {
        if (descriptor >= 0)
            close(descriptor);
        return false;
    }
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            ok = entry_remove(descriptor, entry->d_name);
    closedir(folder);
    return ok && unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool folder_remove(const char *path, struct error *error)
{
    return entry_remove(AT_FDCWD, path) || error_errno(error, "cannot remove %s", path);
}
