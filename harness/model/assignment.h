/* Everything that a course may change: the contents of assignment.json, which
 * docs/assignment.md describes. A plain value with nothing to free. */
#pragma once

#include "harness/model/device.h"
#include "harness/model/gpu_model.h"
#include "harness/model/language.h"
#include "harness/model/shape.h"

#define ASSIGNMENT_FORMAT "gemmgrade-assignment"
#define ASSIGNMENT_VERSION 1
#define ASSIGNMENT_LARGEST (256 * KIB)
#define CASES_MOST 64
#define CASE_NAME_SIZE 48
#define BASELINES_MOST 8
#define RUNGS_MOST 16
#define STEPS_MOST 256
#define USUAL_STEPS 64
#define USUAL_SCRATCH_MIB 4096
#define PARTS_MOST 8
#define LATE_SECTIONS_MOST 64

enum case_group {
    GROUP_CORRECTNESS,
    GROUP_ODD,
    GROUP_TIMED,
    GROUP_COUNT
};
extern const char *const case_group_names[GROUP_COUNT + 1];

enum case_inputs {
    INPUTS_UNIFORM = 0, /* in [-1, 1] */
    INPUTS_WIDE = 1,    /* the same, with A's rows and B's columns scaled by powers of two */
};

struct test_case {
    char name[CASE_NAME_SIZE]; /* unique among the cases that one device runs */
    enum case_group group;
    struct shape shape;
    double points;
    bool hidden;
    enum device_type device;
    enum case_inputs inputs;
    bool inspect; /* also run under Oclgrind */
};

struct limits {
    double build_seconds;
    double launch_seconds;   /* one launch of one case */
    double inspect_seconds;  /* one case under Oclgrind */
    double timing_seconds;   /* the budget for one timed case's repeats */
    double timing_precision; /* repeats end once the median is known to this fraction */
    int memory_mib;          /* the worker's resident memory, beyond the matrices */
    int steps;               /* in one plan */
    int scratch_mib;         /* all of one plan's scratch buffers together */
};

/* What the course's GPU allows, so that a student at home can be warned. */
struct course_gpu {
    char name[DEVICE_NAME_SIZE];
    int work_group_size;
    int local_memory_bytes;
    int work_group_depth; /* the most work-items in a group's third dimension */
    int constant_memory_bytes;
    struct gpu_model model; /* as `calibrate` fitted it; zeros until then */
};

enum speed_curve_kind {
    CURVE_LOGARITHMIC,
    CURVE_LINEAR
};

/* Which memory errors take a timed case's points: see voiding.h. */
enum voided_by {
    VOIDED_BY_ANY_PROPORTIONS,
    VOIDED_BY_OWN_PROPORTIONS
};

/* A timed case earns nothing at `zero_at` times the baseline, and everything at `full_at`. Where a
 * threshold is also given in GFLOP/s, that takes the share's place. */
struct speed_curve {
    enum speed_curve_kind curve;
    double zero_at, full_at;
    double zero_at_gflops, full_at_gflops; /* or NAN */
    bool far_above_baseline;               /* a large `full_at` is meant, and is no percentage */
    enum voided_by voided_by;
};

struct baseline_speed {
    struct shape shape;
    double gflops;
};

/* What a rung's idea needs of a course and a device. All zeros if any will do. */
struct rung_needs {
    enum language_id language;
    int steps, scratch_mib; /* the least limits on a plan */
    char gpus[80];          /* parts of devices' names, joined by commas */
};
extern const struct field rung_needs_fields[];

struct rung {
    char name[48];
    char title[80];
    char idea[256];
    struct rung_needs needs;
    double gflops; /* over the timed cases, as a result's is */
};
extern const struct field rung_fields[];

/* The reference kernels' speeds on one device model. */
struct baseline {
    char device[DEVICE_NAME_SIZE];
    struct baseline_speed speeds[16];
    size_t speed_count;
    struct rung rungs[RUNGS_MOST]; /* in teaching order; only those that the course can take */
    size_t rung_count;
};
extern const struct field baseline_fields[];

/* Kernels to time when no baseline is stated, relative to the assignment's file; "" is built in. */
struct reference_kernels {
    char cpu[256];
    char gpu[256];
};

/* Work that staff mark by hand, such as a report. */
struct marked_part {
    char name[48];
    double points;
};

struct section_dates {
    char name[96];
    char due[48];
    char cutoff[48];
};

enum penalty_base {
    PENALTY_ON_KERNEL,
    PENALTY_ON_TOTAL /* the kernel's points and the parts' marks */
};

/* Dates stay text here: only the grader knows time zones. "" is none. */
struct late_policy {
    char due[48];
    char cutoff[48];
    char time_zone[64];
    double grace_minutes;
    double penalty_per_day; /* a fraction of the points, for each day begun */
    enum penalty_base applies_to;
    int free_days;
    struct section_dates sections[LATE_SECTIONS_MOST];
    size_t section_count;
};

/* Which of a student's attempts is kept, for the grade or for the board. */
enum board_keep {
    KEEP_LATEST,
    KEEP_BEST
};
enum board_names {
    NAMES_PSEUDONYM,
    NAMES_NICKNAME,
    NAMES_ID
};

extern const char *const board_keep_names[];
extern const char *const board_names_names[];

struct board_policy {
    enum board_keep keep;
    enum board_names names;
};

/* The queue through which students submit to the course's GPU. */
struct submit_policy {
    int per_hour; /* 0 if there is no queue */
    bool hands_in;
    char server[256]; /* for the handout */
};

enum c_starts {
    C_STARTS_GARBAGE = 0,
    C_STARTS_ZERO = 1
};

#define CUDA_CALL_SIZE 400

struct course_header {
    char name[64];
    char text[16 * KIB];
};

/* How a course's own CUDA files are called, and the headers that they may include. */
struct cuda_setup {
    char call[CUDA_CALL_SIZE]; /* "" for the usual entry points */
    struct course_header headers[8];
    size_t header_count;
};
extern const struct field cuda_setup_fields[];

struct assignment {
    char format[48];
    char name[64]; /* letters, digits, "-", "_" and ".": safe in a URL and a file name */
    char title[160];
    struct language_list languages;
    struct cuda_setup cuda;
    double tolerance;
    enum c_starts c_starts;
    bool allow_padding;
    bool release_hidden;
    struct limits limits;
    struct course_gpu course_gpu;
    struct test_case cases[CASES_MOST];
    size_t case_count;
    double hidden_points; /* in a handout: what the cases that it leaves out are worth */
    struct marked_part parts[PARTS_MOST];
    size_t part_count;
    enum board_keep counts; /* the attempt that is graded */
    struct speed_curve speed;
    struct baseline baselines[BASELINES_MOST];
    size_t baseline_count;
    struct reference_kernels reference;
    struct late_policy late;
    struct board_policy board;
    struct submit_policy submit;
};

/* Errors name the key at fault. */
bool assignment_from_json(const cJSON *json, struct assignment *assignment, struct error *error);

/* Reads the file, or the built-in assignment if `path` is NULL. Errors name the file too. */
bool assignment_load(const char *path, struct assignment *assignment, struct error *error);

/* The built-in assignment's text. */
extern const char default_assignment_text[];

bool assignment_name_is_valid(const char *name);

bool case_runs_on(const struct test_case *test_case, enum device_type type);

/* Whether devices of this type run any timed case. */
bool assignment_is_timed(const struct assignment *assignment, enum device_type type);

/* The type of device that the course means to grade on. */
enum device_type assignment_device_type(const struct assignment *assignment);

/* NULL if devices of this type run no such case. */
const struct test_case *assignment_case(const struct assignment *assignment, enum device_type type,
                                        const char *name);

/* Whether a student may see only this case's verdict. */
bool assignment_hides(const struct assignment *assignment, enum device_type type, const char *name);

/* The stated baseline, if there is one for this device that covers all its timed cases. */
const struct baseline *assignment_baseline(const struct assignment *assignment,
                                           const struct device *device);

/* NAN if the baseline has no figure for this shape. */
double baseline_gflops_at(const struct baseline *baseline, struct shape shape);

/* Appends a canonical text of everything that can change a measurement on such a device, and of
 * no policy. Stored results are keyed by it, so its spelling must never change, nor may the numbers
 * of the enums in it. */
void assignment_describe_setup(const struct assignment *assignment, enum device_type type,
                               struct buffer *out);
