#include "harness/model/finding.h"

const char *const finding_kind_names[FINDING_KIND_COUNT + 1] = {
    [FINDING_UNUSABLE_SOURCE] = "unusable-source",
    [FINDING_CUDA_SOURCE] = "cuda-source",
    [FINDING_BUILD_FAILED] = "build-failed",
    [FINDING_BAD_DECLARATION] = "bad-declaration",
    [FINDING_KERNEL_NOT_FOUND] = "kernel-not-found",
    [FINDING_BAD_SIGNATURE] = "bad-signature",
    [FINDING_EXTRA_ARGUMENT] = "extra-argument",
    [FINDING_PADDING_REFUSED] = "padding-refused",
    [FINDING_LAUNCH_REFUSED] = "launch-refused",
    [FINDING_STRAY_READ] = "stray-read",
    [FINDING_STRAY_WRITE] = "stray-write",
    [FINDING_INPUT_CHANGED] = "input-changed",
    [FINDING_MISALIGNED] = "misaligned",
    [FINDING_DIVERGENT_BARRIER] = "divergent-barrier",
    [FINDING_DATA_RACE] = "data-race",
    [FINDING_WRONG_FENCE] = "wrong-fence",
    [FINDING_CRASH] = "crash",
    [FINDING_TIMEOUT] = "timeout",
    [FINDING_WRONG_ANSWER] = "wrong-answer",
    [FINDING_TRANSPOSED] = "transposed",
    [FINDING_ADDS_TO_C] = "adds-to-c",
    [FINDING_NEVER_WRITTEN] = "never-written",
    [FINDING_ALL_ZEROS] = "all-zeros",
    [FINDING_NOT_FINITE] = "not-finite",
    [FINDING_DROPS_TERMS] = "drops-terms",
    [FINDING_REDUCED_PRECISION] = "reduced-precision",
    [FINDING_ONLY_MULTIPLES] = "only-multiples",
    [FINDING_ONLY_SQUARES] = "only-squares",
    [FINDING_LAUNCH_NOT_FOUND] = "launch-not-found",
    [FINDING_PRINTF] = "printf",
    [FINDING_COMPILER_WARNING] = "compiler-warning",
    [FINDING_SIZE_UNDER_IF] = "size-under-if",
    [FINDING_EXCEEDS_COURSE_GPU] = "exceeds-course-gpu",
    [FINDING_NOT_INSPECTED] = "not-inspected",
    [FINDING_POCL_BUG] = "pocl-bug",
    [FINDING_OTHER_KERNELS] = "other-kernels",
    [FINDING_DISTURBED] = "disturbed",
    [FINDING_UNCONFINED] = "unconfined",
};

static const char *const labels[FINDING_KIND_COUNT] = {
    [FINDING_UNUSABLE_SOURCE] = "the file cannot be used",
    [FINDING_CUDA_SOURCE] = "CUDA instead of OpenCL",
    [FINDING_BUILD_FAILED] = "does not compile",
    [FINDING_BAD_DECLARATION] = "a mistake in the launch macros",
    [FINDING_KERNEL_NOT_FOUND] = "no kernel of that name",
    [FINDING_BAD_SIGNATURE] = "unusable arguments",
    [FINDING_EXTRA_ARGUMENT] = "an argument with no value",
    [FINDING_PADDING_REFUSED] = "padding is not allowed",
    [FINDING_LAUNCH_REFUSED] = "past the device's limits",
    [FINDING_STRAY_READ] = "reads outside an array",
    [FINDING_STRAY_WRITE] = "writes outside an array",
    [FINDING_INPUT_CHANGED] = "changes A or B",
    [FINDING_MISALIGNED] = "a misaligned vector access",
    [FINDING_DIVERGENT_BARRIER] = "a barrier that some work-items miss",
    [FINDING_DATA_RACE] = "a data race",
    [FINDING_WRONG_FENCE] = "a barrier with the wrong fence",
    [FINDING_CRASH] = "crashes",
    [FINDING_TIMEOUT] = "too slow, or endless",
    [FINDING_WRONG_ANSWER] = "a wrong answer",
    [FINDING_TRANSPOSED] = "a transposed matrix",
    [FINDING_ADDS_TO_C] = "adds to C",
    [FINDING_NEVER_WRITTEN] = "leaves cells unwritten",
    [FINDING_ALL_ZEROS] = "writes only zeros",
    [FINDING_NOT_FINITE] = "NaN or infinity",
    [FINDING_DROPS_TERMS] = "drops the end of K",
    [FINDING_REDUCED_PRECISION] = "reduced precision",
    [FINDING_ONLY_MULTIPLES] = "right only for multiples of a size",
    [FINDING_ONLY_SQUARES] = "right only for squares",
    [FINDING_LAUNCH_NOT_FOUND] = "no launch gives the product",
    [FINDING_PRINTF] = "prints",
    [FINDING_COMPILER_WARNING] = "a compiler warning",
    [FINDING_SIZE_UNDER_IF] = "M, N or K under #if",
    [FINDING_EXCEEDS_COURSE_GPU] = "past the course GPU's limits",
    [FINDING_NOT_INSPECTED] = "not inspected",
    [FINDING_POCL_BUG] = "may have met a PoCL bug",
    [FINDING_OTHER_KERNELS] = "may rely on another kernel for odd sizes",
    [FINDING_DISTURBED] = "a disturbed timing",
    [FINDING_UNCONFINED] = "ran unconfined",
};

const struct field finding_fields[] = {
    {"kind", FIELD_CHOICE, MEMBER(struct finding, kind), .choices = finding_kind_names,
     .required = true},
    {"case", FIELD_TEXT, MEMBER(struct finding, case_name)},
    {"m", FIELD_INT, MEMBER(struct finding, shape.m)},
    {"n", FIELD_INT, MEMBER(struct finding, shape.n)},
    {"k", FIELD_INT, MEMBER(struct finding, shape.k)},
    {"file", FIELD_TEXT, MEMBER(struct finding, file)},
    {"line", FIELD_INT, MEMBER(struct finding, line)},
    {"source", FIELD_TEXT, MEMBER(struct finding, source)},
    {"summary", FIELD_TEXT, MEMBER(struct finding, summary)},
    {"detail", FIELD_LONG_TEXT, MEMBER(struct finding, detail)},
    {0},
};

const char *finding_label(enum finding_kind kind)
{
    return labels[kind];
}

enum finding_role finding_role(enum finding_kind kind)
{
    if (kind >= FINDING_NOT_INSPECTED)
        return ROLE_REVIEW;
    if (kind == FINDING_COMPILER_WARNING)
        return ROLE_SUSPECT;
    return kind >= FINDING_PRINTF ? ROLE_NOTE : ROLE_FAULT;
}
