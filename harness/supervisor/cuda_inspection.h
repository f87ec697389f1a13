/* Inspects a case of CUDA. The CPU's back end does that, whatever device ran the case. What it
 * cannot run is left for sanitizer.h, if the device is a GPU. */
#pragma once

#include "harness/supervisor/inspection.h"

void cuda_inspection_run(struct simulator *simulator, const struct plan *plan,
                         struct inspected *inspected);
