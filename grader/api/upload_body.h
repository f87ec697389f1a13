/* An upload and its answer, which docs/api.md describes: text to a value and back. Pure. */
#pragma once

#include "grader/api/timestamp.h"
#include "grader/base/json_cleanup.h"
#include "harness/model/result.h"

#define UPLOAD_FORMAT "gemmgrade-upload"
#define UPLOAD_VERSION 1
#define UPLOAD_LARGEST (32 * MIB)
#define UPLOAD_STUDENTS_MOST 20000
#define UPLOAD_FEEDBACK_LONGEST (64 * KIB)
#define STUDENT_ID_SIZE 256
#define BOARD_NAME_SIZE 64

/* A timed case that is not hidden. */
struct board_case {
    char name[CASE_NAME_SIZE];
    char shape[48];
    double baseline_gflops; /* or NAN */
};

/* What a board says of itself. All of it is public. */
struct board_head {
    char title[160];
    char device[DEVICE_NAME_SIZE];
    struct timestamp measured;
    enum board_keep keep;
    double baseline_gflops; /* or NAN */
    struct board_case cases[CASES_MOST];
    size_t case_count;
    struct rung rungs[RUNGS_MOST];
    size_t rung_count;
};
extern const struct field board_head_fields[];
bool board_head_from_json(const cJSON *json, struct board_head *head, struct error *error);

/* Whether `name` may name a board: the rule for an assignment's name. */
bool board_name_is_valid(const char *name);

struct upload_student {
    char id[STUDENT_ID_SIZE];
    char nickname[96];
    bool off_board;
    char source[72]; /* names the kernel, as a hash does; "" if there is none */
    struct timestamp submitted;
    struct timestamp cutoff; /* the student's own, with any extension and grace */
    enum verdict verdict;
    double score, maximum; /* or NAN */
    struct speed speed;    /* NAN unless the kernel may be ranked */
    cJSON *cases;          /* GFLOP/s by the name of a board's case; may be NULL */
    char *feedback;        /* from malloc, or NULL */
};

struct upload {
    char format[48];
    char run[72];
    int sequence;
    char setup[72]; /* times are compared only if this is the same */
    bool complete;  /* it names everyone in the run */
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

/* Appends indented JSON. */
bool upload_print(const struct upload *upload, struct buffer *out, struct error *error);

/* What the server answers. */
struct receipt {
    bool repeated; /* the board's last upload was the very same */
    int stored;
    int forgotten; /* students passed over because staff deleted them */
    int dropped;   /* students taken off the board because the run no longer has them */
};
extern const struct field receipt_fields[];
