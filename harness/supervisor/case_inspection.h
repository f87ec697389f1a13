/* Whether a case is inspected, and what the inspection does to its verdict. */
#pragma once

#include "harness/supervisor/case_work.h"

/* Follows the launch on the device. If the test overlaps its work, a case that has passed so far is
 * added to the open ones rather than waited for. So is one that only the device can inspect. */
bool case_inspect(struct case_work *work);

/* Waits for the job. What it finds replaces what the device showed, since it is the root cause. */
bool inspection_collect(struct case_work *work, struct inspection_job *job);
