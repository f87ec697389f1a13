/* How fast a kernel should be on a GPU, and what would make it faster. It is never scored. */
#pragma once

#include "harness/model/gpu_model.h"
#include "harness/model/shape.h"

#define PROFILE_FORMAT "gemmgrade-profile"
#define PROFILE_VERSION 1
#define PROFILE_SHAPES_MOST 4
#define ADVICE_MOST 6

enum advice_kind {
    ADVICE_UNCOALESCED,
    ADVICE_BANK_CONFLICT,
    ADVICE_IDLE_LANES,
    ADVICE_REPEATED_STORE,
    ADVICE_SPILL,
    ADVICE_NO_REUSE,
    ADVICE_FEW_OUTPUTS,
    ADVICE_NARROW_READS,
    ADVICE_INNER_TESTS,
    ADVICE_OCCUPANCY,
    ADVICE_NO_PREFETCH,
    ADVICE_KIND_COUNT,
};
extern const char *const advice_names[ADVICE_KIND_COUNT + 1];

/* A few words for a list, such as "bank conflicts". */
extern const char *const advice_labels[ADVICE_KIND_COUNT];

struct profile_advice {
    enum advice_kind kind;
    char file[128]; /* "" if it has no place in the source */
    int line;
    char source[200];  /* the text of that line */
    char summary[240]; /* the evidence */
    char remedy[400];
    double speedup; /* the model's answer with this one cost removed */
};

/* What the time mostly goes on. */
enum profile_limit {
    LIMIT_INSTRUCTIONS,
    LIMIT_LOCAL_MEMORY,
    LIMIT_GLOBAL_MEMORY,
    LIMIT_BANDWIDTH,
    LIMIT_WAITING,
    LIMIT_COUNT,
};
extern const char *const profile_limit_names[LIMIT_COUNT + 1];

struct profile_shape {
    struct shape shape;
    double gflops;
    struct workload workload; /* of the plan's longest launch */
};

/* All zeros if no profile was tried. */
struct profile {
    char format[48];
    char gpu[128];
    bool fitted;                            /* the GPU's model was fitted to measurements */
    bool measured;                          /* the speeds were timed on `gpu`, and not predicted */
    char reason[300];                       /* why there is no prediction, or "" */
    double gflops, gflops_low, gflops_high; /* the geometric mean over the shapes, or NAN */
    bool aligned_only; /* the kernel is wrong on odd sizes, so those were left out */
    enum profile_limit limit;
    struct profile_shape shapes[PROFILE_SHAPES_MOST];
    size_t shape_count;
    struct profile_advice advice[ADVICE_MOST]; /* best first */
    size_t advice_count;
};
extern const struct field profile_fields[];

/* Starts a profile with no prediction. */
void profile_init(struct profile *profile, const struct gpu_model *gpu);

bool profile_predicts(const struct profile *profile);

/* The advice of this kind, or NULL. */
const struct profile_advice *profile_advice_of(const struct profile *profile,
                                               enum advice_kind kind);
