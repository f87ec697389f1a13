/* Inspects a plan on the GPU itself, under NVIDIA's compute-sanitizer: once for stray accesses, and
 * once for races in shared memory.
 *
 * The sanitizer cannot work confined, so its worker runs nothing native of the student's. It loads
 * the cubin that the device's worker has built, and carries out the plan that was recorded there.
 */
#pragma once

#include "harness/supervisor/inspection.h"

/* `inspected` is unfinished so far, and says why. */
void sanitizer_inspect(const struct simulator *simulator, const struct plan *plan,
                       struct inspected *inspected);
