/* Runs a case under Oclgrind, for the faults that real devices hide. */
#pragma once

#include "harness/inspect/oclgrind_log.h"
#include "harness/supervisor/simulator.h"

struct inspected {
    bool finished; /* a fault that was found counts as finishing */
    char why_not[200];
    bool awaits_device; /* it is unfinished, but the device itself may be able to inspect it */
    struct oclgrind_findings found;
    struct finding late_wait; /* has a line if the kernel copies by groups, and its C was wrong */
};

struct plan_inspection {
    const struct plan *plan;
    struct inspected *inspected;
};

/* Whether Oclgrind gets through two work-groups of this shape in seconds. */
bool inspection_is_practical(struct shape shape);

void inspection_run(struct simulator *simulator, const struct plan *plan,
                    struct inspected *inspected);

/* For a case whose C was right on the device: makes a wrong one in the simulator a race. */
void inspection_blame_late_wait(struct inspected *inspected);
