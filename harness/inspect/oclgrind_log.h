/* Turns Oclgrind's log into findings at the student's own lines. */
#pragma once

#include "harness/source/unit.h"

#define OCLGRIND_FINDINGS_MOST 4

struct oclgrind_findings {
    enum verdict verdict; /* memory-error, else race, else passed */
    bool gave_up;         /* Oclgrind reported a failure of its own */
    bool lacks_lines;     /* an unoptimised build would place the findings better */
    struct finding findings[OCLGRIND_FINDINGS_MOST]; /* root cause first; none has a detail */
    size_t count;
};

/* The log is untrusted. It is of one launch on `shape`, with A, B and C as the only live buffers,
 * created in that order. */
void oclgrind_log_read(const char *log, const struct unit *unit, struct shape shape,
                       struct oclgrind_findings *found);
