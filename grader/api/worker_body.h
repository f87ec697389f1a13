/* What `gemm-grader work` and the server's queue say to each other, which docs/api.md describes:
 * JSON to a value and back. Pure. */
#pragma once

#include "grader/api/submission_body.h"
#include "grader/api/upload_body.h"

#define QUEUE_FORMAT "gemmgrade-queue"
#define QUEUE_VERSION 1
#define JOB_KEY_SIZE 17
#define JOBS_HELD_MOST 256
#define QUEUE_REQUEST_LARGEST (64 * KIB)
#define JOB_OUTCOME_LARGEST (4 * MIB)

/* Names a job for good, on any server. It is random, and in hexadecimal. */
struct job_key {
    char text[JOB_KEY_SIZE]; /* "" is none */
};
bool job_key_parse(const char *text, void *key, struct error *error);

/* Reads a body of this format into `target`, by one of the tables below. Returns the tree, for the
 * members that no table describes, or NULL. */
cJSON *queue_body_parse(const char *text, size_t length, const struct field *fields, void *target,
                        struct error *error);

/* NULL if memory ran out. */
cJSON *queue_body_write(const struct field *fields, const void *source);

/* A worker says that it is alive, and asks for work. */
struct worker_poll {
    char worker[96]; /* names one run of the program */
    char device[DEVICE_NAME_SIZE];
    int slots;                              /* the jobs that it can measure at once */
    int wanted;                             /* the jobs that it has room for now */
    bool leaving;                           /* it is about to stop */
    struct job_key holding[JOBS_HELD_MOST]; /* any other job of its own goes back to the queue */
    size_t holding_count;
};
extern const struct field worker_poll_fields[];

/* A worker has a job's answer, or could not get one. The body also has the harness's "result". */
struct job_outcome {
    char worker[96];
    struct job_key job;
    enum verdict verdict; /* `system-error` if there is no answer; `problem` says why */
    char problem[400];
    char edition[72]; /* as in the board's head, when it was measured */
    double gflops, points, maximum;
    char *report; /* from malloc, or NULL */
};
extern const struct field job_outcome_fields[];

/* A body that names one job. In a request for the inbox, it is the last that the run folder has. */
extern const struct field job_key_fields[];

/* A job, as the server gives it to a worker. */
struct job {
    struct job_key key;
    char id[STUDENT_ID_SIZE];
    char label[SOURCE_NAME_SIZE];
    struct timestamp submitted;
    bool hands_in;
    bool answered; /* it needs no worker */
    struct submission submission;
};

/* The "jobs" of the server's answer, as a list of struct job, or NULL. */
GPtrArray *jobs_from_json(const cJSON *answer, struct error *error);
