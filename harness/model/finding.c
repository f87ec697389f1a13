#include "harness/model/finding.h"

#include <strings.h>

const struct finding_type finding_types[FINDING_KIND_COUNT] = {
    {FINDING_UNUSABLE_SOURCE, "unusable-source", "the file cannot be used", .topic = TOPIC_BUILD},
    {FINDING_CUDA_SOURCE, "cuda-source", "CUDA instead of OpenCL", .topic = TOPIC_BUILD},
    {FINDING_BUILD_FAILED, "build-failed", "does not compile", .topic = TOPIC_BUILD},
    {FINDING_LIBRARY_CALL, "library-call", "calls a library", .topic = TOPIC_BUILD,
     .advice = "The product must come from your own kernels, on one GPU. Your main may use a "
               "library, since it is ignored."},
    {FINDING_NO_ENTRY_POINT, "no-entry-point", "no entry point", .topic = TOPIC_BUILD,
     .advice =
         "Launch your kernel from void sgemm(const float *A, const float *B, float *C, int M, "
         "int N, int K), or name a function of your own: #define SGEMM_CALL my_product(A, B, "
         "C, M, N, K)\nFor a file with only a kernel, call it sgemm and define SGEMM_LOCAL and "
         "SGEMM_GLOBAL."},
    {FINDING_CANNOT_RECORD, "cannot-record", "host code that cannot be recorded",
     .topic = TOPIC_DECLARATION},
    {FINDING_HOST_TOUCHES_MATRIX, "host-touches-matrix", "host code that reads or writes a matrix",
     .topic = TOPIC_DECLARATION,
     .advice = "Host code only says what the GPU is to do, and never sees the numbers. Use a "
               "kernel, cudaMemcpy or cudaMemset for this."},
    {FINDING_HOST_STOPPED, "host-stopped", "host code that exits or crashes",
     .topic = TOPIC_DECLARATION},
    {FINDING_BAD_DECLARATION, "bad-declaration", "a mistake in the launch macros",
     .topic = TOPIC_DECLARATION},
    {FINDING_BAD_PLAN, "bad-plan", "a mistake in the host function", .topic = TOPIC_DECLARATION},
    {FINDING_PLANNING_FAILED, "planning-failed", "the host function is endless, or crashes",
     .topic = TOPIC_DECLARATION},
    {FINDING_KERNEL_NOT_FOUND, "kernel-not-found", "no kernel of that name",
     .topic = TOPIC_DECLARATION},
    {FINDING_BAD_SIGNATURE, "bad-signature", "unusable arguments", .topic = TOPIC_DECLARATION},
    {FINDING_EXTRA_ARGUMENT, "extra-argument", "an argument with no value",
     .topic = TOPIC_DECLARATION},
    {FINDING_PADDING_REFUSED, "padding-refused", "padding is not allowed",
     .topic = TOPIC_DECLARATION},
    {FINDING_ONLY_SQUARES, "only-squares", "right only for squares",
     .advice = "Look for one size in another's place, in the launch as well as in the kernel: C "
               "has M rows, a row of A is K long, and rows of B and C are N long."},
    {FINDING_LAUNCH_REFUSED, "launch-refused", "past the device's limits", .role = ROLE_FAULT},
    {FINDING_WRONG_LAUNCH, "wrong-launch", "a right kernel with a wrong launch", .role = ROLE_FAULT,
     .advice = "A global size counts work-items, not work-groups, and its first number is the "
               "range of get_global_id(0)."},
    {FINDING_STRAY_READ, "stray-read", "reads outside an array", .topic = TOPIC_MEMORY},
    {FINDING_STRAY_WRITE, "stray-write", "writes outside an array", .topic = TOPIC_MEMORY},
    {FINDING_INPUT_CHANGED, "input-changed", "changes A or B", .topic = TOPIC_MEMORY,
     .advice = "Only C may be written. Declare A and B const, and the compiler will "
               "point at the line."},
    {FINDING_MISALIGNED, "misaligned", "a misaligned vector access", .topic = TOPIC_MEMORY},
    {FINDING_DIVERGENT_BARRIER, "divergent-barrier", "a barrier that some work-items miss",
     .role = ROLE_FAULT},
    {FINDING_COPY_NOT_AWAITED, "copy-not-awaited", "a group copy that is not waited for",
     .role = ROLE_FAULT,
     .advice = "Pass each copy's event to wait_group_events before its data is used, and before "
               "the kernel ends."},
    {FINDING_DATA_RACE, "data-race", "a data race", .role = ROLE_FAULT},
    {FINDING_WRONG_FENCE, "wrong-fence", "a barrier with the wrong fence", .role = ROLE_FAULT},
    {FINDING_CRASH, "crash", "crashes", .role = ROLE_FAULT},
    {FINDING_TIMEOUT, "timeout", "too slow, or endless",
     .advice = "Look for a loop that never ends, or a launch in which few work-items do "
               "all the work."},
    {FINDING_WRONG_ANSWER, "wrong-answer", "a wrong answer", .role = ROLE_FAULT},
    {FINDING_TRANSPOSED, "transposed", "a transposed matrix", .role = ROLE_FAULT},
    {FINDING_COLUMN_MAJOR, "column-major", "a column-major program", .role = ROLE_FAULT},
    {FINDING_ADDS_TO_C, "adds-to-c", "adds to C", .role = ROLE_FAULT},
    {FINDING_NEVER_WRITTEN, "never-written", "leaves cells unwritten", .role = ROLE_FAULT},
    {FINDING_ALL_ZEROS, "all-zeros", "writes only zeros", .role = ROLE_FAULT},
    {FINDING_UNWRITTEN_SCRATCH, "unwritten-scratch", "reads scratch that was never written",
     .advice = "Scratch starts every run as garbage. Write all that is read, padding too, or "
               "clear it first with SGEMM_FILL."},
    {FINDING_NOT_FINITE, "not-finite", "NaN or infinity", .role = ROLE_FAULT},
    {FINDING_DROPS_TERMS, "drops-terms", "drops the end of K", .role = ROLE_FAULT},
    {FINDING_REDUCED_PRECISION, "reduced-precision", "reduced precision",
     .advice = "Load, multiply and add in float: half, bfloat16 and a single "
               "TF32 product all lose too many bits."},
    {FINDING_ONLY_MULTIPLES, "only-multiples", "right only for multiples of a size",
     .advice = "The last tile is cut short: load zeros for what lies outside A and "
               "B, sum every term up to K, and store only what lies inside C."},
    {FINDING_LAUNCH_NOT_FOUND, "launch-not-found", "no launch gives the product",
     .advice = "If that is not the launch you meant, declare yours with "
               "SGEMM_LOCAL and SGEMM_GLOBAL."},
    {FINDING_COMPILER_WARNING, "compiler-warning", "a compiler warning", .role = ROLE_SUSPECT},
    {FINDING_NOT_LAUNCHED, "not-launched", "a kernel that is never launched", .role = ROLE_SUSPECT,
     .advice = "To run more than one kernel, or to choose by shape, give each a SGEMM_LAUNCH "
               "in a host function, SGEMM_HOST { ... }."},
    {FINDING_EARLY_RETURN, "early-return", "threads that end before loading their share",
     .role = ROLE_SUSPECT,
     .advice = "Let every thread go on to load its share of each tile, with zeros for what lies "
               "outside A and B. Test the bounds again only where C is stored."},
    {FINDING_PRINTF, "printf", "prints", .role = ROLE_NOTE},
    {FINDING_SIZE_UNDER_IF, "size-under-if", "M, N or K under #if", .role = ROLE_NOTE},
    {FINDING_EXCEEDS_COURSE_GPU, "exceeds-course-gpu", "past the course GPU's limits",
     .role = ROLE_NOTE},
    {FINDING_NEEDS_GPU, "needs-gpu", "can be run only on a GPU", .role = ROLE_NOTE,
     .advice = "That is no fault of yours. Use `make submit` to test it on the course's GPU."},
    {FINDING_NOT_INSPECTED, "not-inspected", "not inspected", .role = ROLE_REVIEW},
    {FINDING_POCL_BUG, "pocl-bug", "may have met a PoCL bug", .role = ROLE_REVIEW},
    {FINDING_OTHER_KERNELS, "other-kernels", "may rely on another kernel for odd sizes",
     .role = ROLE_REVIEW},
    {FINDING_DISTURBED, "disturbed", "a disturbed timing", .role = ROLE_REVIEW},
    {FINDING_UNCONFINED, "unconfined", "ran unconfined", .role = ROLE_REVIEW},
};

const struct finding_type *finding_type(enum finding_kind kind)
{
    const struct finding_type *type = finding_types;
    while (type->kind != kind)
        type++;
    return type;
}

struct place_text place_shown(const char *file, int line)
{
    struct place_text place = {""};
    if (file[0])
        text_format(place.text, sizeof place.text, "%s:%d: ", file, line);
    return place;
}

static bool kind_parse(const char *text, void *kind, struct error *error)
{
    for (size_t i = 0; i < FINDING_KIND_COUNT; i++)
        if (strcasecmp(text, finding_types[i].name) == 0) {
            *(enum finding_kind *)kind = finding_types[i].kind;
            return true;
        }
    return error_input(error, "\"%.60s\" is not a kind of finding", text);
}

static void kind_spell(const void *kind, char *text, size_t size)
{
    text_copy(text, size, finding_type(*(const enum finding_kind *)kind)->name);
}

const struct field finding_fields[] = {
    {"kind", FIELD_PARSED, MEMBER(struct finding, kind), .parse = kind_parse, .spell = kind_spell,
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
