/* The memory that a student's host code holds while it is recorded.
 *
 * Its matrices and its allocations on the device are addresses that lead nowhere, far apart, so
 * that any pointer says which buffer it is into, even inside a struct. Memory from malloc or new is
 * real, until the recorder makes it a buffer because a matrix is copied into it. */
#pragma once

#include "harness/plan/plan.h"

#define ALLOCATIONS_MOST 256 /* on the device, and as many on the host */

struct allocation {
    uintptr_t start; /* 0 in an unused row */
    size_t bytes;
    const void *site;
    uint64_t variable; /* as in struct plan_buffer */
    bool is_buffer;    /* false while it is the host's own memory */
    bool is_freed;
    bool is_listed; /* a step has used it, and `index` is its place in the record */
    uint32_t index;
};

struct allocation *allocation_of_matrix(enum matrix matrix, size_t bytes);

/* These two give NULL if there are too many. A variable keeps the allocation that it got first. */
struct allocation *allocation_on_device(size_t bytes, const void *site);
struct allocation *allocation_of_variable(uint64_t variable, size_t bytes, const void *site);

/* Zeros, in whole pages of their own, so that those can be taken away. NULL if it will not track so
 * much. */
void *allocation_on_host(size_t bytes);

/* Returns false if the memory is the host's own, and so the caller's to free. */
bool allocation_release(void *memory);

void *allocation_pointer(const struct allocation *allocation);

/* What an address is in, or on the device near to; NULL if there is nothing. */
struct allocation *allocation_find(uintptr_t address);

/* The same, but only among the buffers. */
struct allocation *allocation_find_buffer(const void *address);
