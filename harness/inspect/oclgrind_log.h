/* Turns Oclgrind's log into findings at the student's own lines. */
#pragma once

#include "harness/plan/plan.h"

#define OCLGRIND_FINDINGS_MOST 4

struct oclgrind_findings {
    enum verdict verdict; /* memory-error, else race, else passed */
    bool gave_up;         /* Oclgrind failed, or fell silent after too many messages */
    bool lacks_lines;     /* an unoptimised build would place the findings better */
    struct finding findings[OCLGRIND_FINDINGS_MOST]; /* root cause first; none has a detail */
    size_t count;
};

/* The log is untrusted. It is of one run of the plan, whose buffers are the only live ones, and
 * were created in order. */
void oclgrind_log_read(const char *log, const struct unit *unit, const struct plan *plan,
                       struct oclgrind_findings *found);
