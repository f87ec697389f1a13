#include "harness/model/gpu_model.h"

#include "harness/base/text.h"

#include <string.h>

#define NUMBER(member, least, most) \
#member, FIELD_NUMBER, MEMBER(struct gpu_model, member), .low = (least), .high = (most)

const struct field gpu_model_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct gpu_model, name)},
    {"fitted", FIELD_BOOL, MEMBER(struct gpu_model, fitted)},
    {NUMBER(spread, 1, 100), .required = true},
    {NUMBER(units, 1, 1e4), .required = true},
    {NUMBER(megahertz, 10, 1e5), .required = true},
    {NUMBER(memory_gb_per_second, 1, 1e6), .required = true},
    {NUMBER(l2_mib, 0.01, 1e5), .required = true},
    {NUMBER(fp32_lanes, 1, 1e4), .required = true},
    {NUMBER(warps, 1, 1e4), .required = true},
    {NUMBER(groups, 1, 1e4), .required = true},
    {NUMBER(local_kib, 1, 1e5), .required = true},
    {NUMBER(issue_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(local_pass_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(global_pass_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(l2_read_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(l2_write_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(spill_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(near_wait_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(far_wait_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(barrier_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(trip_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(instruction_cycles, 1e-3, 1e6), .required = true},
    {NUMBER(pipe_overlap, 1, 12), .required = true},
    {NUMBER(wait_overlap, 1, 12), .required = true},
    {0},
};

#define AMOUNT(member) #member, FIELD_NUMBER, MEMBER(struct workload, member), .high = 1e30

const struct field workload_fields[] = {
    {AMOUNT(groups)},
    {AMOUNT(group_size)},
    {AMOUNT(local_bytes)},
    {AMOUNT(registers)},
    {AMOUNT(reread_bytes)},
    {AMOUNT(fmas)},
    {AMOUNT(other_instructions)},
    {AMOUNT(local_requests)},
    {AMOUNT(local_passes)},
    {AMOUNT(global_requests)},
    {AMOUNT(global_passes)},
    {AMOUNT(l2_read_bytes)},
    {AMOUNT(l2_written_bytes)},
    {AMOUNT(spills)},
    {AMOUNT(waits)},
    {AMOUNT(barriers)},
    {AMOUNT(trips)},
    {0},
};

/* `make study-profile` prints these. Other GPUs borrow them, with `slower` times the cycles for a
 * pass: Turing's unit has half the paths to its memory. */
#define H100_COSTS(slower)                                                                         \
    0.294, 1.01 * (slower), 0.977 * (slower), 2.44, 7.93, 4.02, 163, 329, 78.1, 7.64, 0.189, 4.11, \
        1.41
#define UNFITTED_SPREAD 1.6

static const struct gpu_model models[] = {
    {"NVIDIA H100", true, 1.18, 132, 1980, 3350, 50, 128, 64, 32, 228, H100_COSTS(1)},
    {"NVIDIA A100", false, UNFITTED_SPREAD, 108, 1410, 1555, 40, 64, 64, 32, 164, H100_COSTS(1)},
    {"NVIDIA V100", false, UNFITTED_SPREAD, 80, 1530, 900, 6, 64, 64, 32, 96, H100_COSTS(1)},
    {"NVIDIA T4", false, UNFITTED_SPREAD, 40, 1590, 320, 4, 64, 32, 16, 64, H100_COSTS(2)},
    {"NVIDIA RTX 3090", false, UNFITTED_SPREAD, 82, 1695, 936, 6, 128, 48, 16, 100, H100_COSTS(1)},
    {"NVIDIA RTX 4090", false, UNFITTED_SPREAD, 128, 2520, 1008, 72, 128, 48, 24, 100,
     H100_COSTS(1)},
};

const struct gpu_model *gpu_model_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        /* Drivers say "Tesla T4" and "NVIDIA GeForce RTX 3090"; a T400 is another GPU. */
        const char *part = models[i].name + strlen("NVIDIA ");
        char longer[sizeof models[i].name];
        text_format(longer, sizeof longer, "%s0", part);
        if (text_contains_folded(name, part) && !text_contains_folded(name, longer))
            return &models[i];
    }
    return NULL;
}

const struct gpu_model *gpu_model_default(void)
{
    return &models[0];
}
