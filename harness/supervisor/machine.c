#include "harness/supervisor/machine.h"

#include "harness/process/spawn.h"
#include "harness/supervisor/cuda_machine.h"
#include "harness/supervisor/device_listing.h"
#include "harness/supervisor/machine_check.h"
#include "harness/supervisor/profiling.h"

#include <pthread.h>
#include <stdlib.h>

static bool workers_try(struct session_setup setup, struct machine_report *machine,
                        struct error *error)
{
    struct session session;
    struct outcome outcome;
    char oclgrind[PATH_SIZE];
    struct opened opened = {0};
    bool works = machine_works(&setup, &opened, error);
    machine->confined = opened.confined;
    text_copy(machine->confinement, sizeof machine->confinement, opened.confinement);
    if (!works)
        return false;
    text_copy(machine->profiling, sizeof machine->profiling,
              profiling_lack() ? profiling_lack() : "");
    if (oclgrind_find(oclgrind)) {
        setup.role = SESSION_SIMULATOR;
        session_init(&session, setup);
        machine->oclgrind = session_start(&session, &outcome);
        session_free(&session);
        if (!machine->oclgrind) {
            text_copy(machine->inspection, sizeof machine->inspection, outcome.finding.summary);
            memory_limit_mention(machine->inspection, sizeof machine->inspection);
        }
    }
    return true;
}

/* CUDA's devices are listed while OpenCL is tried, since each driver is slow to start. */
struct cuda_listing {
    const struct keeper *keeper;
    bool is_whole;
    struct device_addresses found;
    struct error error;
};

static void *cuda_list(void *argument)
{
    struct cuda_listing *listing = argument;
    listing->is_whole = listing->keeper->pid > 0 && devices_list(listing->keeper, LANGUAGE_CUDA,
                                                                 &listing->found, &listing->error);
    return NULL;
}

static void cuda_describe(struct cuda_listing *listing, struct machine_report *machine)
{
    struct device_list devices;
    struct device_address gpu;
    char path[PATH_SIZE];
    machine->cuda_on_gpu = listing->is_whole && cuda_device_choose(&listing->found, "gpu", &devices,
                                                                   &gpu, &listing->error);
    if (cuda_compiler_lack())
        text_format(machine->cuda, sizeof machine->cuda, "no: %s", cuda_compiler_lack());
    else if (machine->cuda_on_gpu)
        text_format(machine->cuda, sizeof machine->cuda, "yes: on %s, %s compute-sanitizer",
                    gpu.device.name, cuda_sanitizer_find(path) ? "with" : "but without");
    else
        text_format(machine->cuda, sizeof machine->cuda, "on the CPU only, with no times: %s",
                    listing->error.message);
}

bool machine_examine(struct machine_report *machine, bool devices_only, struct error *error)
{
    struct assignment assignment;
    struct device_access access = {0};
    struct session_setup setup = {&access, &assignment.limits, .folder_name = "device"};
    bool ok = assignment_load(NULL, &assignment, error) &&
              access_open(&access, LANGUAGE_OPENCL, NULL, error);
    *machine = (struct machine_report){.devices = access.devices};
    if (!devices_only) {
        struct cuda_listing listing = {&access.keeper, .error = {ERROR_SYSTEM, "no worker starts"}};
        pthread_t thread;
        bool has_thread = pthread_create(&thread, NULL, cuda_list, &listing) == 0;
        ok = ok && workers_try(setup, machine, error);
        if (!has_thread)
            cuda_list(&listing);
        else if (pthread_join(thread, NULL) != 0)
            abort(); /* joining our own thread cannot fail, and it must not outlive the listing */
        cuda_describe(&listing, machine);
    }
    access_close(&access);
    if (!ok) {
        memory_limit_mention(error->message, sizeof error->message);
        text_copy(machine->fault, sizeof machine->fault, error->message);
    }
    return ok;
}
