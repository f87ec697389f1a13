#define _GNU_SOURCE /* memfd_create, where there is one */
#include "harness/process/arena.h"

#include "harness/base/file.h"
#include "harness/process/descriptors.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static int unnamed_file_open(const char *folder, struct error *error)
{
#ifdef MFD_CLOEXEC
    int anonymous = memfd_create("matrices", MFD_CLOEXEC);
    if (anonymous >= 0)
        return anonymous;
#endif
    char path[PATH_SIZE];
    int descriptor = path_join(path, folder, "matrices", error)
                         ? open(path, O_RDWR | O_CREAT | O_EXCL, 0600)
                         : -1;
    if (descriptor >= 0 && unlink(path) != 0)
        descriptor_close(&descriptor);
    return descriptor;
}

bool arena_create(struct arena *arena, size_t size, const char *folder, struct error *error)
{
    *arena = (struct arena){NULL, size, descriptor_lift(unnamed_file_open(folder, error))};
    void *memory = MAP_FAILED;
    if (arena->descriptor >= 0 && ftruncate(arena->descriptor, (off_t)size) == 0)
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, arena->descriptor, 0);
    if (memory == MAP_FAILED) {
        error_set_errno(error, "cannot set aside %zu MiB for the matrices", size / MIB);
        error->kind = ERROR_SYSTEM;
        descriptor_close(&arena->descriptor);
        return false;
    }
    arena->memory = memory;
    return true;
}

void arena_free(struct arena *arena)
{
    if (!arena->memory)
        return;
    munmap(arena->memory, arena->size);
    descriptor_close(&arena->descriptor);
    arena->memory = NULL;
}
