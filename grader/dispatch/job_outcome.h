/* What a worker tells the server of a job that it has finished with. */
#pragma once

#include "grader/api/worker_body.h"
#include "grader/score/gradebook.h"

enum held_stage {
    HELD_NEW,
    HELD_MEASURING,
    HELD_MEASURED,
    HELD_ANSWERED
};

/* A job, without its files, from when it is leased until its answer can no longer change. */
struct held_job {
    struct job_key key;
    char id[STUDENT_ID_SIZE];
    char label[SOURCE_NAME_SIZE];
    struct hash source;
    enum held_stage stage;
    char problem[400]; /* why it could not be measured, or "" */
    double answered;   /* when, by clock_seconds */
};

/* The body for queue/finish, or NULL. It has the job's problem if there is one, and otherwise the
 * report that `test` would print for the book's result. */
cJSON *job_outcome_of(const struct held_job *job, const char *worker, const struct gradebook *book,
                      struct error *error);
