/* One thing that the harness learned about a kernel. A finding holds evidence; the advice that
 * goes with its kind is added when a report is written. */
#pragma once

#include "harness/model/assignment.h"

#define FINDING_DETAIL_LONGEST (6 * KIB)

/* Each has a row in finding_types. */
enum finding_kind {
    FINDING_UNUSABLE_SOURCE,
    FINDING_CUDA_SOURCE,
    FINDING_BUILD_FAILED,
    FINDING_LIBRARY_CALL,
    FINDING_NO_ENTRY_POINT,
    FINDING_CANNOT_RECORD,
    FINDING_HOST_TOUCHES_MATRIX,
    FINDING_HOST_STOPPED,
    FINDING_BAD_DECLARATION,
    FINDING_BAD_PLAN,
    FINDING_PLANNING_FAILED,
    FINDING_KERNEL_NOT_FOUND,
    FINDING_BAD_SIGNATURE,
    FINDING_EXTRA_ARGUMENT,
    FINDING_PADDING_REFUSED,
    FINDING_LAUNCH_REFUSED,
    FINDING_WRONG_LAUNCH,
    FINDING_STRAY_READ,
    FINDING_STRAY_WRITE,
    FINDING_INPUT_CHANGED,
    FINDING_MISALIGNED,
    FINDING_DIVERGENT_BARRIER,
    FINDING_COPY_NOT_AWAITED,
    FINDING_DATA_RACE,
    FINDING_WRONG_FENCE,
    FINDING_CRASH,
    FINDING_TIMEOUT,
    FINDING_WRONG_ANSWER,
    FINDING_TRANSPOSED,
    FINDING_COLUMN_MAJOR,
    FINDING_ADDS_TO_C,
    FINDING_NEVER_WRITTEN,
    FINDING_ALL_ZEROS,
    FINDING_UNWRITTEN_SCRATCH,
    FINDING_NOT_FINITE,
    FINDING_DROPS_TERMS,
    FINDING_REDUCED_PRECISION,
    FINDING_ONLY_MULTIPLES,
    FINDING_ONLY_SQUARES,
    FINDING_LAUNCH_NOT_FOUND,
    FINDING_COMPILER_WARNING,
    FINDING_NOT_LAUNCHED,
    FINDING_EARLY_RETURN,
    FINDING_PRINTF,
    FINDING_SIZE_UNDER_IF,
    FINDING_EXCEEDS_COURSE_GPU,
    FINDING_NEEDS_GPU,
    FINDING_NOT_INSPECTED,
    FINDING_POCL_BUG,
    FINDING_OTHER_KERNELS,
    FINDING_DISTURBED,
    FINDING_UNCONFINED,
    FINDING_KIND_COUNT,
};

enum finding_role {
    ROLE_FAULT,   /* why a case failed */
    ROLE_SUSPECT, /* costs nothing itself, but is the likeliest cause of a fault */
    ROLE_NOTE,    /* costs nothing, but the student should know */
    ROLE_REVIEW,  /* staff should look: the outcome may not be the student's doing */
};

enum finding_topic {
    TOPIC_RUN,         /* what a launch did, if it is none of the others */
    TOPIC_BUILD,       /* the file gave no program */
    TOPIC_DECLARATION, /* the program cannot be launched as it asks */
    TOPIC_MEMORY,      /* an access that is not allowed */
};

/* What all findings of one kind share. */
struct finding_type {
    enum finding_kind kind;
    const char *name;  /* the public spelling */
    const char *label; /* a few words for a list, such as "reads outside an array" */
    enum finding_role role;
    enum finding_topic topic;
    const char *advice; /* what a report adds to the summary, or NULL */
};

/* In the order that a report shows them, which puts a cause before its effects. */
extern const struct finding_type finding_types[FINDING_KIND_COUNT];
const struct finding_type *finding_type(enum finding_kind kind);

struct finding {
    enum finding_kind kind;
    int variant;                    /* tells apart the causes that share a kind; it is not stored */
    char case_name[CASE_NAME_SIZE]; /* the case that led to it; "" if it is about the file */
    struct shape shape;             /* where it was seen; zeros if nowhere */
    char file[128];                 /* "" if it has no place in the source */
    int line;
    char source[200];  /* the text of that line */
    char summary[400]; /* the evidence, as a sentence or two */
    char *detail;      /* lines to show as they are (a log, a map, code to add), or NULL */
};
extern const struct field finding_fields[];

/* Writes the finding's summary. */
#define finding_say(finding, ...) \
    text_format((finding)->summary, sizeof(finding)->summary, __VA_ARGS__)

/* "kernel.cl:8: ", to stand before a summary; "" if `file` is. */
struct place_text {
    char text[sizeof((struct finding *)0)->file + 16];
};
struct place_text place_shown(const char *file, int line);
