/* An upload and its answer, which docs/api.md describes: text to a value and back. Pure. */
#pragma once

#include "grader/api/timestamp.h"
#include "grader/base/json_tree.h"
#include "grader/roll/counting.h"
#include "harness/model/result.h"

#define UPLOAD_FORMAT "gemmgrade-upload"
#define UPLOAD_VERSION 1
#define UPLOAD_LARGEST (32 * MIB)
#define UPLOAD_STUDENTS_MOST 20000
#define UPLOAD_HISTORY_LONGEST 20000
#define UPLOAD_FEEDBACK_LONGEST (64 * KIB)
#define STUDENT_ID_SIZE 256
#define BOARD_NAME_SIZE 64

/* A timed case that is not hidden. */
struct board_case {
    char name[CASE_NAME_SIZE];
    char shape[48];
    double baseline_gflops; /* or NAN */
};

/* The assignment's "submit". */
struct board_queue {
    int per_hour; /* 0 if there is no queue */
    bool hands_in;
    char edition[72]; /* names what students know of the assignment; answers last as long as it */
    char kernels[64]; /* the kernel file of each language taken, with spaces between; "" is any */
};

/* What a board says of itself. All of it is public. */
struct board_head {
    char title[160];
    char device[DEVICE_NAME_SIZE]; /* "" until the run has one */
    struct timestamp measured;     /* "" until it has a result */
    enum board_keep keep;
    double baseline_gflops; /* or NAN */
    struct board_case cases[CASES_MOST];
    size_t case_count;
    struct rung rungs[RUNGS_MOST];
    size_t rung_count;
    struct board_queue submit;
};
extern const struct field board_head_fields[];
bool board_head_from_json(const cJSON *json, struct board_head *head, struct error *error);

/* Whether `name` may name a board: the rule for an assignment's name. */
bool board_name_is_valid(const char *name);

extern const char *const holding_names[];

struct upload_attempt {
    char source[72]; /* names the kernel, as a hash does; "" if there is none */
    struct timestamp submitted;
    enum verdict verdict; /* `system-error` if it has not been measured */
    double score;         /* or NAN */
    struct speed speed;   /* NAN unless the kernel may be ranked */
    cJSON *cases;         /* GFLOP/s by the name of a board's case; may be NULL */
    enum attempt_content holds;
    bool chosen;   /* by staff */
    bool practice; /* it is never graded */
};

struct upload_student {
    char id[STUDENT_ID_SIZE];
    char site_id[STUDENT_ID_SIZE]; /* what a run with no roster would call them, or "" */
    char nickname[96];
    char team[STUDENT_ID_SIZE]; /* or "" */
    bool off_board, excused;
    struct timestamp due, cutoff;   /* the student's own, with any extension and grace */
    struct upload_attempt graded;   /* with the student's final score */
    double maximum;                 /* or NAN */
    char *feedback;                 /* from malloc, or NULL */
    struct upload_attempt *history; /* oldest first; NULL if the upload has none */
    size_t history_count;
    bool history_only; /* the server keeps the grade and the feedback that it has */
};

/* Gives the student a history of `count` attempts, whose numbers are NAN. */
void upload_history_init(struct upload_student *student, size_t count);

struct upload {
    char format[48];
    char run[72];
    int sequence;
    char setup[72]; /* times are compared only if this is the same */
    bool complete;  /* it names everyone in the run */
    bool excerpt;   /* it names a few, and may cross other uploads of the run on its way */
    enum board_names names;
    struct board_head head;
    struct upload_student *students;
    size_t student_count;
};

/* An empty upload with room for `most` students, whose numbers are NAN. Free it either way. */
bool upload_init(struct upload *upload, size_t most, struct error *error);
void upload_free(struct upload *upload);

/* Initialises `upload`; free it whether or not this succeeds. Errors name the key at fault. Text
 * that may become public is made safe to show. */
bool upload_parse(const char *text, size_t length, struct upload *upload, struct error *error);

/* It may point into the upload. NULL if memory ran out. */
cJSON *upload_to_json(const struct upload *upload);

/* Appends indented JSON. */
bool upload_print(const struct upload *upload, struct buffer *out, struct error *error);

/* What the server answers. */
struct receipt {
    bool repeated; /* the board's last upload was the very same */
    int stored;
    int forgotten;      /* students passed over because staff deleted them */
    int dropped;        /* students taken off the board because the run no longer has them */
    int dropped_hidden; /* those of them whom staff had hidden */
};
extern const struct field receipt_fields[];
