/* Learns what the machine can do by trying it. */
#include "harness/process/spawn.h"
#include "harness/supervisor/runner.h"
#include "harness/supervisor/supervisor.h"

#include <string.h>

static bool workers_try(struct rig *rig, struct machine *machine, struct error *error)
{
    struct runner runner;
    struct outcome outcome;
    char oclgrind[PATH_SIZE];
    rig_make_room(rig, NULL, 0);
    runner_init(&runner, rig, NULL);
    bool ok = runner_start_confined(&runner, &outcome) ||
              error_system(error, "%s", outcome.finding.summary);
    machine->confined = runner.opened.confined;
    text_copy(machine->confinement, sizeof machine->confinement, runner.opened.confinement);
    runner_free(&runner);
    if (oclgrind_find(oclgrind)) {
        runner_init(&runner, rig, oclgrind);
        machine->oclgrind = runner_start(&runner, &outcome);
        runner_free(&runner);
    }
    return ok;
}

bool supervisor_examine_machine(struct machine *machine, bool devices_only, struct error *error)
{
    struct assignment assignment;
    struct rig rig = {&assignment, .confine = true};
    memset(machine, 0, sizeof *machine);
    bool ok = assignment_load(NULL, &assignment, error) && rig_open(&rig, NULL, error);
    machine->devices = rig.devices;
    ok = ok && (devices_only || workers_try(&rig, machine, error));
    rig_close(&rig);
    return ok;
}
