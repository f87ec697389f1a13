#include "harness/supervisor/device_access.h"

#include "harness/base/process.h"
#include "harness/process/worker_link.h"
#include "harness/supervisor/language_support.h"

#define LISTING_SECONDS 120

/* A worker does the asking, so that the supervisor loads no driver. */
static bool devices_list(const struct keeper *keeper, enum language_id language,
                         struct device_addresses *found, struct error *error)
{
    struct worker_link link;
    link_init(&link,
              (struct worker_setup){keeper, "listing", .arena = -1, .memory_bytes = SIZE_MAX});
    bool ok = worker_start(&link.worker) == WORKER_OK &&
              link_ask(&link, &(struct worker_request){REQUEST_LIST, .language = language}, NULL,
                       LISTING_SECONDS) == WORKER_OK &&
              payload_read(&link.payload, found, sizeof *found);
    if (!ok)
        error_set(error, ERROR_SYSTEM, "cannot list the OpenCL devices: %s %.300s",
                  link.worker.why.message, buffer_text(&link.worker.log));
    link_free(&link);
    return ok;
}

bool access_open(struct device_access *access, enum language_id language, const char *device,
                 struct error *error)
{
    struct device_addresses found;
    *access = (struct device_access){.language = language};
    account_enter(&access->account, &access->account.spent.starting);
    return keeper_start(&access->keeper, error) &&
           devices_list(&access->keeper, language, &found, error) &&
           language_supports[language].choose_device(&found, device, &access->devices,
                                                     &access->address, error) &&
           device_lock_open(&access->lock, access->address.identity, error);
}

void access_close(struct device_access *access)
{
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
    if (access->lock.mode == HOLD_EXCLUSIVE)
        access->account.spent.exclusive += clock_seconds() - access->held_since;
    double *phase = account_enter(&access->account, &access->account.spent.waiting);
    bool ok = device_lock_set(&access->lock,
                              access->alone && mode == HOLD_SHARED ? HOLD_EXCLUSIVE : mode, error);
    account_enter(&access->account, phase);
    access->held_since = clock_seconds();
    return ok;
}

bool access_take_turn(struct device_access *access, struct error *error)
{
    return access_hold(access, DEVICE_CPU, HOLD_NOTHING, error) &&
           access_hold(access, DEVICE_CPU, HOLD_SHARED, error);
}
