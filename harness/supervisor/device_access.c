#include "harness/supervisor/device_access.h"

#include "harness/supervisor/device_listing.h"
#include "harness/supervisor/language_support.h"

bool access_open(struct device_access *access, enum language_id language, const char *device,
                 struct error *error)
{
    struct device_addresses found;
    *access = (struct device_access){.language = language};
    account_enter(&access->account, &access->account.spent.starting);
    bool ok = keeper_start(&access->keeper, error) &&
              devices_list(&access->keeper, language, &found, error) &&
              language_supports[language].choose_device(&found, device, &access->devices,
                                                        &access->address, error) &&
              device_lock_open(&access->lock, access->address.identity, error);
    access->lock.favours_short_holds = !access_is_cpu(access);
    return ok;
}

void access_close(struct device_access *access)
{
    access->account.spent.exclusive = access->lock.all_exclusive_seconds;
    device_lock_close(&access->lock);
    keeper_stop(&access->keeper);
    account_close(&access->account);
}

bool access_is_cpu(const struct device_access *access)
{
    return access->address.device.type == DEVICE_CPU;
}

bool access_emulates(const struct device_access *access)
{
    return access->address.back_end == BACK_END_CUDA_CPU;
}

bool access_hold(struct device_access *access, enum device_type type, enum lock_mode mode,
                 struct error *error)
{
    if (type != access->address.device.type)
        return true;
    double *phase = account_enter(&access->account, &access->account.spent.waiting);
    bool ok = device_lock_set(&access->lock,
                              access->alone && mode == HOLD_SHARED ? HOLD_EXCLUSIVE : mode, error);
    account_enter(&access->account, phase);
    return ok;
}

bool access_take_turn(struct device_access *access, struct error *error)
{
    return access_hold(access, DEVICE_CPU, HOLD_NOTHING, error) &&
           access_hold(access, DEVICE_CPU, HOLD_SHARED, error);
}
