/* Turns the log of NVIDIA's compute-sanitizer into a finding at the student's line. */
#pragma once

#include "harness/inspect/oclgrind_log.h"

/* Takes the first fault. A log that has no summary at its end counts as giving up. */
void sanitizer_log_read(const char *log, const struct unit *unit, struct oclgrind_findings *found);
