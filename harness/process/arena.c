#define _GNU_SOURCE /* memfd_create, where there is one */
#include "harness/process/arena.h"

#include "harness/base/file.h"
#include "harness/process/descriptors.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/mman.h> /* MADV_COLLAPSE, from Linux 6.1 on */
#endif

#define LARGE_PAGE (2 * MIB)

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

/* Large pages can be used only at an address that is a multiple of their size. */
static void *aligned_map(int descriptor, size_t size)
{
    char *room = mmap(NULL, size + LARGE_PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return room;
    size_t before = LARGE_PAGE - (uintptr_t)room % LARGE_PAGE;
    void *memory =
        mmap(room + before, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor, 0);
    munmap(room, memory == MAP_FAILED ? size + LARGE_PAGE : before);
    if (memory != MAP_FAILED && before < LARGE_PAGE)
        munmap(room + before + size, LARGE_PAGE - before);
    return memory;
}

bool arena_create(struct arena *arena, size_t size, const char *folder, struct error *error)
{
    *arena = (struct arena){.size = size,
                            .descriptor = descriptor_lift(unnamed_file_open(folder, error))};
    void *memory = MAP_FAILED;
    if (arena->descriptor >= 0 && ftruncate(arena->descriptor, (off_t)size) == 0)
        memory = aligned_map(arena->descriptor, size);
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

void arena_gather(struct arena *arena, size_t size)
{
    for (; arena->gathered + LARGE_PAGE <= size; arena->gathered += LARGE_PAGE) {
#ifdef MADV_COLLAPSE
        char *page = (char *)arena->memory + arena->gathered;
        /* Linux gathers only a range in which some page is present. */
        if (madvise(page, 1, MADV_POPULATE_WRITE) != 0 ||
            madvise(page, LARGE_PAGE, MADV_COLLAPSE) != 0)
            return;
#endif
    }
}
