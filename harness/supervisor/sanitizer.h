/* Inspects plans on the GPU itself, under NVIDIA's compute-sanitizer.
 *
 * It takes seconds to start, so all of a test's plans share one run for stray accesses and one for
 * races in shared memory, side by side. A report does not say which plan it is about, so the plans
 * of a run that finds something are run again one by one.
 *
 * The sanitizer cannot work confined, so its worker never loads the student's host code. It loads
 * the cubin that the device's worker has built, and carries out the plans that were recorded there.
 */
#pragma once

#include "harness/supervisor/inspection.h"

/* As `inspect_on_device` in struct language_support. */
void sanitizer_inspect(const struct simulator *simulator, const struct plan_inspection *plans,
                       size_t count);
