/* Where a test's wall-clock time goes. Each moment is charged to one phase. */
#pragma once

#include "harness/model/result.h"

struct time_account {
    struct time_spent spent;
    double *phase; /* the member of `spent` that is running, or NULL */
    double phase_start;
};

/* Charges time to `phase` from now on, and returns the phase that was running. */
double *account_enter(struct time_account *account, double *phase);

/* The time so far, less what was spent waiting for the device. */
double account_working_seconds(struct time_account *account);

/* Ends the last phase, and sets the processor time, for which every worker must have ended. */
void account_close(struct time_account *account);
