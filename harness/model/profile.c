#include "harness/model/profile.h"

#include <math.h>

const char *const advice_names[ADVICE_KIND_COUNT + 1] = {
    [ADVICE_UNCOALESCED] = "uncoalesced",
    [ADVICE_BANK_CONFLICT] = "bank-conflict",
    [ADVICE_IDLE_LANES] = "idle-lanes",
    [ADVICE_REPEATED_STORE] = "repeated-store",
    [ADVICE_SPILL] = "spill",
    [ADVICE_NO_REUSE] = "no-reuse",
    [ADVICE_FEW_OUTPUTS] = "few-outputs",
    [ADVICE_NARROW_READS] = "narrow-reads",
    [ADVICE_INNER_TESTS] = "inner-tests",
    [ADVICE_OCCUPANCY] = "occupancy",
    [ADVICE_NO_PREFETCH] = "no-prefetch",
};

const char *const advice_labels[ADVICE_KIND_COUNT] = {
    [ADVICE_UNCOALESCED] = "uncoalesced accesses",
    [ADVICE_BANK_CONFLICT] = "bank conflicts",
    [ADVICE_IDLE_LANES] = "idle lanes",
    [ADVICE_REPEATED_STORE] = "sums kept in global memory",
    [ADVICE_SPILL] = "spilled registers",
    [ADVICE_NO_REUSE] = "no tiles in local memory",
    [ADVICE_FEW_OUTPUTS] = "few outputs for each work-item",
    [ADVICE_NARROW_READS] = "narrow reads of local memory",
    [ADVICE_INNER_TESTS] = "tests in the innermost loop",
    [ADVICE_OCCUPANCY] = "too few warps at once",
    [ADVICE_NO_PREFETCH] = "waiting for the next tile",
};

const char *const profile_limit_names[LIMIT_COUNT + 1] = {
    [LIMIT_INSTRUCTIONS] = "instructions",
    [LIMIT_LOCAL_MEMORY] = "local-memory",
    [LIMIT_GLOBAL_MEMORY] = "global-memory",
    [LIMIT_BANDWIDTH] = "bandwidth",
    [LIMIT_WAITING] = "waiting",
};

static const struct field advice_fields[] = {
    {"kind", FIELD_CHOICE, MEMBER(struct profile_advice, kind), .choices = advice_names,
     .required = true},
    {"file", FIELD_TEXT, MEMBER(struct profile_advice, file)},
    {"line", FIELD_INT, MEMBER(struct profile_advice, line)},
    {"speedup", FIELD_NUMBER, MEMBER(struct profile_advice, speedup), .high = 1e12,
     .required = true},
    {"source", FIELD_TEXT, MEMBER(struct profile_advice, source)},
    {"summary", FIELD_TEXT, MEMBER(struct profile_advice, summary)},
    {"remedy", FIELD_TEXT, MEMBER(struct profile_advice, remedy)},
    {0},
};

static const struct field shape_fields[] = {
    {SHAPE_FIELD(struct profile_shape)},
    {"gflops", FIELD_NUMBER, MEMBER(struct profile_shape, gflops), .high = 1e12},
    {"workload", FIELD_OBJECT, MEMBER(struct profile_shape, workload), .fields = workload_fields},
    {0},
};

const struct field profile_fields[] = {
    {"format", FIELD_TEXT, MEMBER(struct profile, format)},
    {"gpu", FIELD_TEXT, MEMBER(struct profile, gpu)},
    {"fitted", FIELD_BOOL, MEMBER(struct profile, fitted)},
    {"measured", FIELD_BOOL, MEMBER(struct profile, measured)},
    {"reason", FIELD_TEXT, MEMBER(struct profile, reason)},
    {"gflops", FIELD_NUMBER, MEMBER(struct profile, gflops), .high = 1e12},
    {"gflops_low", FIELD_NUMBER, MEMBER(struct profile, gflops_low), .high = 1e12},
    {"gflops_high", FIELD_NUMBER, MEMBER(struct profile, gflops_high), .high = 1e12},
    {"aligned_only", FIELD_BOOL, MEMBER(struct profile, aligned_only)},
    {"limit", FIELD_CHOICE, MEMBER(struct profile, limit), .choices = profile_limit_names},
    {"advice", FIELD_LIST, LIST_MEMBER(struct profile, advice, advice_count),
     .fields = advice_fields},
    {"shapes", FIELD_LIST, LIST_MEMBER(struct profile, shapes, shape_count),
     .fields = shape_fields},
    {0},
};

void profile_init(struct profile *profile, const struct gpu_model *gpu)
{
    *profile = (struct profile){
        .fitted = gpu->fitted, .gflops = NAN, .gflops_low = NAN, .gflops_high = NAN};
    text_format(profile->format, sizeof profile->format, "%s/%d", PROFILE_FORMAT, PROFILE_VERSION);
    text_copy(profile->gpu, sizeof profile->gpu, gpu->name);
}

bool profile_predicts(const struct profile *profile)
{
    return profile->gflops > 0;
}

const struct profile_advice *profile_advice_of(const struct profile *profile, enum advice_kind kind)
{
    for (size_t i = 0; i < profile->advice_count; i++)
        if (profile->advice[i].kind == kind)
            return &profile->advice[i];
    return NULL;
}
