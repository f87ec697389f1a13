#include "harness/profile/predict.h"

#include "harness/profile/banks.h"

#include <math.h>

#define LAUNCH_SECONDS 3e-6
#define MEMORY_EFFICIENCY 0.85
#define GLOBAL_REQUEST_INSTRUCTIONS 2.5 /* with the arithmetic on its address */
#define GROUP_LOCAL_BYTES 1024          /* that the driver adds */

double workload_warps_in_group(const struct workload *workload)
{
    return ceil(workload->group_size / WARP_LANES);
}

void workload_divide(struct workload *workload, double parts)
{
    double *amounts[] = {
        &workload->fmas,          &workload->other_instructions, &workload->local_requests,
        &workload->local_passes,  &workload->global_requests,    &workload->global_passes,
        &workload->l2_read_bytes, &workload->l2_written_bytes,   &workload->spills,
        &workload->waits,         &workload->barriers,           &workload->trips};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        *amounts[i] /= parts;
    workload->groups *= parts;
}

double transfer_seconds(double bytes, const struct gpu_model *gpu)
{
    return LAUNCH_SECONDS + bytes / (MEMORY_EFFICIENCY * gpu->memory_gb_per_second * 1e9);
}

static void residency_find(const struct workload *workload, const struct gpu_model *gpu,
                           struct prediction *prediction)
{
    double warps = workload_warps_in_group(workload);
    double by_registers = REGISTERS_IN_UNIT / (workload->registers * warps * WARP_LANES);
    const double allowed[] = {
        [RESIDENCY_FULL] = floor(gpu->warps / warps),
        [RESIDENCY_GROUPS] = gpu->groups,
        [RESIDENCY_LOCAL_MEMORY] =
            floor(gpu->local_kib * KIB / (workload->local_bytes + GROUP_LOCAL_BYTES)),
        [RESIDENCY_REGISTERS] = floor(by_registers),
        [RESIDENCY_GRID] = ceil(workload->groups / gpu->units),
    };
    size_t least = 0;
    for (size_t i = 1; i < COUNT_OF(allowed); i++)
        least = allowed[i] < allowed[least] ? i : least;
    prediction->residency_limit = (enum residency_limit)least;
    prediction->resident_groups = fmax(1, allowed[least]);
    prediction->occupancy = fmin(1, prediction->resident_groups * warps / gpu->warps);
}

struct prediction workload_predict(const struct workload *workload, const struct gpu_model *gpu)
{
    struct prediction prediction;
    residency_find(workload, gpu, &prediction);
    double warps = workload_warps_in_group(workload), resident = prediction.resident_groups;

    double instructions = workload->fmas + workload->other_instructions + workload->local_requests +
                          GLOBAL_REQUEST_INSTRUCTIONS * workload->global_requests +
                          workload->spills;
    double issue =
        fmax(gpu->issue_cycles * instructions, workload->fmas * WARP_LANES / gpu->fp32_lanes);
    double local = gpu->local_pass_cycles * workload->local_passes;
    double global =
        gpu->global_pass_cycles * workload->global_passes + gpu->spill_cycles * workload->spills;
    double l2 = (gpu->l2_read_cycles * workload->l2_read_bytes +
                 gpu->l2_write_cycles * workload->l2_written_bytes) /
                LINE_BYTES;
    double p = gpu->pipe_overlap;
    double busy = pow(pow(issue, p) + pow(local + global, p) + pow(l2, p), 1 / p);

    bool near = workload->reread_bytes <= gpu->l2_mib * MIB / 2;
    double idle = workload->waits * (near ? gpu->near_wait_cycles : gpu->far_wait_cycles) +
                  workload->barriers * gpu->barrier_cycles + workload->trips * gpu->trip_cycles +
                  instructions * gpu->instruction_cycles;
    /* Alone, a group takes its idle and its busy time. Among many, only the busy time counts. */
    double own = workload->barriers > workload->waits / 64 ? warps * busy : busy;
    double all = resident * warps * busy, q = gpu->wait_overlap;
    double wave = pow(pow(all, q) + pow(idle + own, q) - pow(own, q), 1 / q);

    double waves = ceil(workload->groups / gpu->units) / resident;
    prediction.seconds = LAUNCH_SECONDS + waves * wave / (gpu->megahertz * 1e6);
    double largest = fmax(issue, fmax(local + global, l2));
    prediction.limit = wave > 1.5 * all   ? LIMIT_WAITING
                       : largest == issue ? LIMIT_INSTRUCTIONS
                       : largest == l2    ? LIMIT_BANDWIDTH
                       : local > global   ? LIMIT_LOCAL_MEMORY
                                          : LIMIT_GLOBAL_MEMORY;

    /* A launch that only moves data finds none of it in a cache. */
    double moving = transfer_seconds(
        workload->groups * warps * (workload->l2_read_bytes + workload->l2_written_bytes), gpu);
    if (workload->fmas == 0 && moving > prediction.seconds) {
        prediction.seconds = moving;
        prediction.limit = LIMIT_BANDWIDTH;
    }
    return prediction;
}
