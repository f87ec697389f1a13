/* The table that language_support.h describes. */
#include "harness/explain/course_limits.h"
#include "harness/explain/cuda_review.h"
#include "harness/explain/review.h"
#include "harness/inspect/simulated_unit.h"
#include "harness/process/spawn.h"
#include "harness/source/build_log.h"
#include "harness/source/cuda_entry.h"
#include "harness/source/cuda_log.h"
#include "harness/supervisor/cuda_inspection.h"
#include "harness/supervisor/cuda_machine.h"
#include "harness/supervisor/cuda_planner.h"
#include "harness/supervisor/language_support.h"
#include "harness/supervisor/profiling.h"
#include "harness/supervisor/sanitizer.h"

static bool opencl_device_choose(const struct device_addresses *found, const char *wanted,
                                 struct device_list *list, struct device_address *address,
                                 struct error *error)
{
    const struct device_address *chosen = address_choose(found, wanted, list, error);
    if (chosen)
        *address = *chosen;
    return chosen != NULL;
}

static bool opencl_assemble(const struct source *source, struct shape shape,
                            enum unit_purpose purpose, struct unit *unit, struct error *error)
{
    return (purpose == UNIT_FOR_DEVICE ? unit_assemble : simulated_unit_assemble)(
        source, shape, purpose, frame_for(source), unit, error);
}

static const char *oclgrind_lack(void)
{
    char path[PATH_SIZE];
    return oclgrind_find(path) ? NULL : "Oclgrind is not installed";
}

static bool opencl_review(struct source *source, struct session *session,
                          const struct assignment *assignment, struct result *result,
                          struct error *error)
{
    return build_learn_macros(source, session, result, error) &&
           source_review(source, result, error) &&
           constant_arrays_review(source, &assignment->course_gpu, result, error);
}

#define TRIVIAL_BODY(column, row)                                                  \
    "{\n"                                                                          \
    "    int column = " column ", row = " row ";\n"                                \
    "    float SUM = 0;\n"                                                         \
    "    for (int k = 0; k < K; k++) SUM += A[row * K + k] * B[k * N + column];\n" \
    "    C[row * N + column] = SUM;\n"                                             \
    "}\n"                                                                          \
    "#define SGEMM_LOCAL 2, 2\n"                                                   \
    "#define SGEMM_GLOBAL N, M\n"

const struct language_support language_supports[LANGUAGE_COUNT] = {
    [LANGUAGE_OPENCL] =
        {
            .choose_device = opencl_device_choose,
            .assemble = opencl_assemble,
            .explain_log = build_log_explain,
            .plan = opencl_plan_make,
            .exceeds_course_gpu = plan_exceeds_course_gpu,
            .inspection_lack = oclgrind_lack,
            .profile_lack = profiling_lack,
            .counts_arithmetic = true,
            .inspect = inspection_run,
            .review_source = opencl_review,
            .review_outcome = outcome_review,
            .trivial_kernel =
                "__kernel void sgemm(__global float *A, __global float *B,\n"
                "                    __global float *C, int M, int N, int K)\n" TRIVIAL_BODY(
                    "get_global_id(0)", "get_global_id(1)"),
        },
    [LANGUAGE_CUDA] =
        {
            .choose_device = cuda_device_choose,
            .assemble = cuda_unit_assemble,
            .explain_log = cuda_log_explain,
            .plan = cuda_plan_make,
            .inspection_lack = cuda_compiler_lack,
            .profile_lack = cuda_compiler_lack,
            .inspect = cuda_inspection_run,
            .inspect_on_device = sanitizer_inspect,
            .review_outcome = cuda_outcome_review,
            .trivial_kernel =
                "__global__ void sgemm(float *A, float *B, float *C, int M, int N, int "
                "K)\n" TRIVIAL_BODY("blockIdx.x * 2 + threadIdx.x", "blockIdx.y * 2 + threadIdx.y"),
        },
};
