#include "harness/supervisor/machine.h"

#include "harness/process/spawn.h"
#include "harness/supervisor/cuda_machine.h"
#include "harness/supervisor/machine_check.h"
#include "harness/supervisor/profiling.h"

static bool workers_try(struct session_setup setup, struct machine_report *machine,
                        struct error *error)
{
    struct session session;
    struct outcome outcome;
    char oclgrind[PATH_SIZE];
    session_init(&session, setup);
    bool ok = session_start_confined(&session, &outcome) ||
              error_system(error, "%s", outcome.finding.summary);
    machine->confined = session.opened.confined;
    text_copy(machine->confinement, sizeof machine->confinement, session.opened.confinement);
    setup = session.setup;
    session_free(&session);
    if (!ok || !machine_works(setup, error))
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

static void cuda_examine(struct machine_report *machine)
{
    struct device_access access;
    struct error error;
    char path[PATH_SIZE];
    machine->cuda_on_gpu = access_open(&access, LANGUAGE_CUDA, "gpu", &error);
    if (cuda_compiler_lack())
        text_format(machine->cuda, sizeof machine->cuda, "no: %s", cuda_compiler_lack());
    else if (machine->cuda_on_gpu)
        text_format(machine->cuda, sizeof machine->cuda, "yes: on %s, %s compute-sanitizer",
                    access.address.device.name, cuda_sanitizer_find(path) ? "with" : "but without");
    else
        text_format(machine->cuda, sizeof machine->cuda, "on the CPU only, with no times: %s",
                    error.message);
    access_close(&access);
}

bool machine_examine(struct machine_report *machine, bool devices_only, struct error *error)
{
    struct assignment assignment;
    struct device_access access = {0};
    struct session_setup setup = {&access, &assignment.limits, .folder_name = "device"};
    bool ok = assignment_load(NULL, &assignment, error) &&
              access_open(&access, LANGUAGE_OPENCL, NULL, error);
    *machine = (struct machine_report){.devices = access.devices};
    ok = ok && (devices_only || workers_try(setup, machine, error));
    access_close(&access);
    if (!devices_only)
        cuda_examine(machine);
    if (!ok) {
        memory_limit_mention(error->message, sizeof error->message);
        text_copy(machine->fault, sizeof machine->fault, error->message);
    }
    return ok;
}
