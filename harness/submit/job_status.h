/* What the server says of a student's job, and that in words. Pure. */
#pragma once

#include "harness/base/fields.h"
#include "harness/model/verdict.h"

enum job_state {
    JOB_WAITING,
    JOB_RUNNING,
    JOB_DONE,
    JOB_REPLACED,
    JOB_SET_ASIDE,
    JOB_DROPPED
};

/* docs/api.md describes each member. */
struct job_status {
    char job[24];
    enum job_state state;
    char name[128], sha256[72];
    char submitted[24], due[24];
    bool hands_in, late;
    bool charged; /* this very request used some of the allowance */
    int per_hour, left;
    int place;
    int workers; /* the queue's, which are machines that take jobs */
    bool paused;
    double wait_seconds, poll_seconds;
    enum verdict verdict;
    char entry[300];
    int rank, ranked;
    bool frozen;
};

/* Its text is made safe to show. */
bool job_status_read(const cJSON *json, struct job_status *status, struct error *error);

/* When the submission arrived, and what it counts as. */
void job_receipt_write(const struct job_status *status, struct buffer *out);

/* One line, with no newline, about a job that is waiting or running. */
void job_progress_spell(const struct job_status *status, char *out, size_t size);

/* Where the student now stands on the board. */
void job_rank_write(const struct job_status *status, struct buffer *out);

/* Fails as `test` would for the job's verdict, or says why a finished job has none. */
bool job_conclude(const struct job_status *status, struct error *error);
