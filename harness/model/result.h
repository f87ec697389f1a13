/* What the harness measured for one kernel on one device. It holds no score: see points.h. */
#pragma once

#include "harness/model/finding.h"
#include "harness/model/profile.h"
#include "harness/model/verdict.h"

#define RESULT_FORMAT "gemmgrade-result"
#define RESULT_VERSION 1
#define RESULT_LARGEST (2 * MIB)
#define FINDINGS_MOST 32

/* A median, and the interval that the same kernel's next measurement is expected in. All are NAN
 * where nothing was timed. */
struct speed {
    double gflops;
    double low, high;
};

enum inspection {
    INSPECTION_NONE,       /* not called for */
    INSPECTION_DONE,       /* its findings, if any, are in the verdict */
    INSPECTION_UNFINISHED, /* called for, but Oclgrind is absent or gave up */
};

struct case_result {
    char name[CASE_NAME_SIZE];
    enum case_group group;
    struct shape shape;
    enum verdict verdict;
    char message[200];
    double error_ratio; /* worst error ÷ limit, or NAN */
    enum inspection inspection;
    struct speed speed;
    int repeats;
    bool disturbed;         /* the repeats stayed far apart, even when measured again */
    bool left_for_gpu;      /* it was skipped only because CUDA on a CPU cannot run it */
    bool clean_scaled_down; /* a smaller shape of its proportions was inspected, and passed */
};

enum launch_origin {
    LAUNCH_DECLARED,
    LAUNCH_INFERRED
};

struct launch_record {
    enum launch_origin origin;
    char local[64]; /* when inferred: the values for SGEMM_LOCAL and SGEMM_GLOBAL that pin it */
    char global[128];
    int trials;
};

/* Where the wall-clock time went. */
struct time_spent {
    double starting, building, inferring, checking, timing, inspecting, explaining, waiting, total;
    /* What the test took from others on the machine. These are no parts of the total. */
    double exclusive, processor;
};
extern const struct field time_spent_fields[];

struct result {
    char format[48];
    char harness_version[32]; /* "" in a result of 1.0.0, which did not say */
    enum language_id language;
    enum verdict verdict;
    char message[400];
    char seed[24];
    struct speed speed; /* the geometric mean over the timed cases, if all of them passed */
    bool partial;       /* from --shape or --group: never scored */
    bool confined;
    bool inspected; /* no inspection was left unfinished */
    struct device device;
    struct launch_record launch;
    struct case_result cases[CASES_MOST];
    size_t case_count;
    struct finding findings[FINDINGS_MOST];
    size_t finding_count;
    struct profile profile;
    struct time_spent seconds;
};

void result_init(struct result *result);
void result_free(struct result *result);

/* Adds a case as skipped. There is room for every case of an assignment. */
struct case_result *result_add_case(struct result *result, const struct test_case *test_case);

/* NULL if there is no such case. */
const struct case_result *result_case(const struct result *result, const char *name);

/* The measured speed of a case that passed at this shape, or NAN. */
double result_gflops_at(const struct result *result, struct shape shape);

/* Copies the finding, with its text made safe to show. One of the same kind and place as an
 * earlier one is dropped, as are any past a few of its kind or past FINDINGS_MOST. Fails only for
 * lack of memory. */
bool result_add_finding(struct result *result, const struct finding *finding, struct error *error);

/* Keeps only the first `count` findings. */
void result_keep_findings(struct result *result, size_t count);

/* The first finding of this kind, or NULL. */
const struct finding *result_finding(const struct result *result, enum finding_kind kind);

/* Whether the result says that its times are not to be trusted. */
bool result_is_disturbed(const struct result *result);

/* Whether it was made by CUDA on a CPU, which checks a kernel but says nothing of its speed. */
bool result_is_emulated(const struct result *result);

/* Whether some case could earn points on a GPU that CUDA on a CPU could not give it. */
bool result_awaits_gpu(const struct result *result);

/* Derives the top verdict, message, speed and `inspected` from the cases. */
void result_conclude(struct result *result);

/* Puts its messages, findings and advice into the words of its language. */
void result_reword(struct result *result);

/* NULL if memory ran out. */
cJSON *result_to_json(const struct result *result);

/* These initialise `result`; free it whether or not they succeed. */
bool result_from_json(const cJSON *json, struct result *result, struct error *error);
bool result_load(const char *path, struct result *result, struct error *error);
