/* The rules of advice. Each looks in a launch for one kind of cost, and says what the workload
 * would be without it. What that gains is then the model's to say. */
#pragma once

#include "harness/profile/analysis.h"
#include "harness/profile/predict.h"

struct advice_trial {
    const struct analysis *analysis;
    const struct gpu_model *gpu;
    struct workload changed;      /* starts as the launch's own */
    struct profile_advice advice; /* its line is in the text that was built */
};

/* False if the launch has no such cost. */
typedef bool advice_rule(struct advice_trial *trial);

/* Faults, which are mended where they are. */
advice_rule uncoalesced_remove, bank_conflicts_remove, idle_lanes_remove, repeated_stores_remove,
    spills_remove, narrow_reads_remove, inner_tests_remove, low_occupancy_remove;

/* Changes of design. */
advice_rule tiles_add, outputs_add, prefetch_add;

#define advice_say(trial, ...) \
    text_format((trial)->advice.summary, sizeof(trial)->advice.summary, __VA_ARGS__)
#define advice_suggest(trial, ...) \
    text_format((trial)->advice.remedy, sizeof(trial)->advice.remedy, __VA_ARGS__)
