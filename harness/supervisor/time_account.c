#include "harness/supervisor/time_account.h"

#include "harness/base/process.h"

#include <sys/resource.h>

double *account_enter(struct time_account *account, double *phase)
{
    double now = clock_seconds();
    double *left = account->phase;
    if (left) {
        *left += now - account->phase_start;
        account->spent.total += now - account->phase_start;
    }
    account->phase = phase;
    account->phase_start = now;
    return left;
}

double account_working_seconds(struct time_account *account)
{
    account_enter(account, account->phase);
    return account->spent.total - account->spent.waiting;
}

static double processor_seconds_of(int who)
{
    struct rusage usage;
    if (getrusage(who, &usage) != 0)
        return 0;
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

void account_close(struct time_account *account)
{
    account_enter(account, NULL);
    account->spent.processor =
        processor_seconds_of(RUSAGE_SELF) + processor_seconds_of(RUSAGE_CHILDREN);
}
