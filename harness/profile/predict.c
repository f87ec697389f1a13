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

/* The cycles for which one warp would keep each pipe busy. Local and global memory share one. */
struct pipes {
    double issue, local, global, l2;
};

static double instructions_of(const struct workload *workload)
{
    return workload->fmas + workload->other_instructions + workload->local_requests +
           GLOBAL_REQUEST_INSTRUCTIONS * workload->global_requests + workload->spills;
}

static struct pipes pipes_of(const struct workload *workload, const struct gpu_model *gpu)
{
    return (struct pipes){.issue = fmax(gpu->issue_cycles * instructions_of(workload),
                                        workload->fmas * WARP_LANES / gpu->fp32_lanes),
                          .local = gpu->local_pass_cycles * workload->local_passes,
                          .global = gpu->global_pass_cycles * workload->global_passes +
                                    gpu->spill_cycles * workload->spills,
                          .l2 = (gpu->l2_read_cycles * workload->l2_read_bytes +
                                 gpu->l2_write_cycles * workload->l2_written_bytes) /
                                LINE_BYTES};
}

static double busy_cycles(struct pipes pipes, const struct gpu_model *gpu)
{
    double p = gpu->pipe_overlap;
    return pow(pow(pipes.issue, p) + pow(pipes.local + pipes.global, p) + pow(pipes.l2, p), 1 / p);
}

static double idle_cycles(const struct workload *workload, const struct gpu_model *gpu)
{
    bool near = workload->reread_bytes <= gpu->l2_mib * MIB / 2;
    return workload->waits * (near ? gpu->near_wait_cycles : gpu->far_wait_cycles) +
           workload->barriers * gpu->barrier_cycles + workload->trips * gpu->trip_cycles +
           instructions_of(workload) * gpu->instruction_cycles;
}

static enum profile_limit busiest_pipe(struct pipes pipes)
{
    double memory = pipes.local + pipes.global;
    if (pipes.issue >= fmax(memory, pipes.l2))
        return LIMIT_INSTRUCTIONS;
    if (pipes.l2 >= memory)
        return LIMIT_BANDWIDTH;
    return pipes.local > pipes.global ? LIMIT_LOCAL_MEMORY : LIMIT_GLOBAL_MEMORY;
}

struct prediction workload_predict(const struct workload *workload, const struct gpu_model *gpu)
{
    struct prediction prediction;
    residency_find(workload, gpu, &prediction);
    double warps = workload_warps_in_group(workload), resident = prediction.resident_groups;
    struct pipes pipes = pipes_of(workload, gpu);
    double busy = busy_cycles(pipes, gpu), idle = idle_cycles(workload, gpu);

    /* A wave is the groups that a unit holds at once. Alone, a group takes its idle and its busy
     * time. Among many, only the busy time counts. */
    double own = workload->barriers > workload->waits / 64 ? warps * busy : busy;
    double all = resident * warps * busy, q = gpu->wait_overlap;
    double wave = pow(pow(all, q) + pow(idle + own, q) - pow(own, q), 1 / q);
    double waves = ceil(workload->groups / gpu->units) / resident;
    prediction.seconds = LAUNCH_SECONDS + waves * wave / (gpu->megahertz * 1e6);
    prediction.limit = wave > 1.5 * all ? LIMIT_WAITING : busiest_pipe(pipes);

    /* A launch that only moves data finds none of it in a cache. */
    double moving = transfer_seconds(
        workload->groups * warps * (workload->l2_read_bytes + workload->l2_written_bytes), gpu);
    if (workload->fmas == 0 && moving > prediction.seconds) {
        prediction.seconds = moving;
        prediction.limit = LIMIT_BANDWIDTH;
    }
    return prediction;
}
