#include "harness/process/device_listing.h"

#include "harness/process/worker_link.h"

#define SURVEY_SECONDS 120

bool devices_survey(const struct keeper *keeper, struct device_survey *survey,
                    struct device_list *list, struct error *error)
{
    struct worker worker;
    worker_init(&worker,
                (struct worker_setup){keeper, "survey", .arena = -1, .memory_bytes = SIZE_MAX});
    bool ok = worker_start(&worker) == LINK_OK &&
              worker_ask(&worker, &(struct request){.kind = REQUEST_LIST}, NULL, SURVEY_SECONDS) ==
                  LINK_OK &&
              payload_read(&worker.payload, survey, sizeof *survey);
    if (!ok)
        error_set(error, ERROR_SYSTEM, "cannot list the OpenCL devices: %s %.300s",
                  worker.why.message, buffer_text(&worker.said));
    worker_free(&worker);
    list->count = ok ? survey->count : 0;
    for (size_t i = 0; i < list->count; i++)
        list->devices[i] = survey->addresses[i].device;
    return ok;
}
