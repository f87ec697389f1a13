#include "harness/supervisor/time_account.h"

#include "harness/base/process.h"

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
