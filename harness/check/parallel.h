/* Spreads a loop over the cores, and over the widest vectors that this CPU has. */
#pragma once

#include <stddef.h>
#include <stdlib.h> /* for __GLIBC__ */

/* Marks a function whose loops are worth compiling once for each vector width. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

/* These loops wait on memory, which a few cores saturate. */
#define THREADS_MOST 8

/* How many threads parallel_for would use, which is at least one. */
size_t parallel_threads(size_t count, size_t cost);

typedef void range_work(void *context, size_t begin, size_t end);

/* Calls `work` on ranges that together cover 0 to `count`. `cost` is the number of matrix elements
 * behind each index: a small job, or one for which no thread can be had, runs on the caller's. */
void parallel_for(size_t count, size_t cost, range_work *work, void *context);
