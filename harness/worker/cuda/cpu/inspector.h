/* Watches every access of a launch, and finds stray accesses and races.
 *
 * Each word of memory remembers its last write and an earlier read. Two accesses are in order if
 * one thread made both, or if a barrier that both threads met lies between them. Otherwise, unless
 * both read or both are atomic, they race. A write of the value that was there harms nobody. */
#pragma once

#include "harness/worker/cuda/cpu/memory_map.h"
#include "harness/worker/cuda/cpu/threads.h"

/* Runs the launch under watch. A stray access ends it, and replaces a race that was found.
 * Failing both, it may report FINDING_EARLY_RETURN, which is only the likely cause of a wrong C. */
bool inspector_run(struct cpu_launch *launch, const struct memory_map *map,
                   struct cuda_fault *fault, struct error *error);
