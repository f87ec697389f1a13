/* A submission that g++ has built, loaded into this process, and where its shared memory lies. */
#pragma once

#include "harness/worker/cuda/cpu/symbols.h"
#include "harness/worker/cuda/runtime/bridge.h"

#define SHARED_SLOTS_MOST 1024

struct shared_variable {
    char *start; /* NULL in a slot that nothing fills */
    size_t size;
    const char *scope; /* the function that declares it, or "" */
    const char *name;
    bool is_dynamic;
};

struct cpu_library {
    void *handle;
    struct gemmgrade_place *place;
    char *base;   /* of its code and data */
    size_t size;  /* likewise */
    char *shared; /* where its thread-local variables begin, and so the first slot */
    struct shared_variable slots[SHARED_SLOTS_MOST]; /* a long variable is in each that it covers */
    size_t slot_count;
    struct library_symbols symbols;
};

/* Replaces the library that was loaded before, if any. Its constructors run. */
bool cpu_library_load(struct cpu_library *library, const char *path, struct gemmgrade_gpu gpu,
                      struct error *error);

/* The bytes of __shared__ variables that the function at this offset declares. */
size_t cpu_library_shared_bytes(const struct cpu_library *library, uintptr_t kernel);

/* The most that any one function declares. */
size_t cpu_library_shared_bytes_most(const struct cpu_library *library);

/* Leaves shared memory as a GPU might: holding finite numbers that are of no use. */
void cpu_library_spoil_shared(const struct cpu_library *library, size_t dynamic_bytes);
