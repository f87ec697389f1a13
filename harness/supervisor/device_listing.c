#include "harness/supervisor/device_listing.h"

#include "harness/base/version.h"
#include "harness/process/descriptors.h"
#include "harness/process/worker_link.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define LISTING_SECONDS 120

static bool devices_ask_for(const struct keeper *keeper, enum language_id language,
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

bool devices_list(const struct keeper *keeper, enum language_id language,
                  struct device_addresses *found, struct error *error)
{
    const char *folder = getenv(DEVICE_CACHE_VARIABLE);
    if (!folder)
        return devices_ask_for(keeper, language, found, error);
    char path[PATH_SIZE];
    text_format(path, sizeof path, "%s/" GEMMGRADE_VERSION "-%s", folder, language_names[language]);
    int kept = descriptor_lift(open(path, O_RDWR | O_CREAT | O_NOFOLLOW, 0600));
    bool ok = (kept >= 0 && flock(kept, LOCK_EX) == 0) || error_errno(error, "cannot use %s", path);
    if (ok && pread(kept, found, sizeof *found, 0) != (ssize_t)sizeof *found)
        ok = devices_ask_for(keeper, language, found, error) &&
             (descriptor_write(kept, found, sizeof *found) ||
              error_errno(error, "cannot write %s", path));
    descriptor_close(&kept);
    return ok;
}
