/* What this machine can grade with: the harness beside this program, and devices of one model. */
#pragma once

#include "harness/base/file.h"
#include "harness/model/assignment.h"

#define JOBS_MOST 1024

struct machine_request {
    char device[DEVICE_NAME_SIZE]; /* as for device_choose, or "" */
    char model[DEVICE_NAME_SIZE];  /* preferred among the devices that fit, or "" */
    bool no_inspect;
    bool profile;    /* even where nothing is inspected */
    bool unconfined; /* allowed, not asked for */
    bool no_speed;   /* a device that runs none of the timed cases is allowed */
    int jobs;        /* 0 to size the pool for the device */
};

struct grading_machine {
    char harness[PATH_SIZE];
    struct machine_request request;
    struct device_list devices; /* all of one model */
    bool cuda_on_gpu;           /* there is an NVIDIA GPU, and nvcc */
    int jobs;                   /* harnesses to run at once */
};

/* Refuses a machine that lacks Oclgrind or confinement, unless the request allows that. */
bool machine_find(const struct machine_request *request, struct grading_machine *machine,
                  struct error *error);

/* Refuses a device on which the assignment would lose its points for speed, unless the request
 * allows that. Warns of a CPU that stands in for the course's GPU when nobody asked for it. */
bool machine_check_fit(const struct grading_machine *machine, const struct assignment *assignment,
                       struct error *error);

/* Every device of the chosen model, unless the request names one by its index. */
bool machine_choose(const struct machine_request *request, const struct device_list *all,
                    struct device_list *chosen, struct error *error);
