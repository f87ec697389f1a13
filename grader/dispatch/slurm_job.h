/* The files of one Slurm job, by which `grade --slurm` and its tasks talk. */
#pragma once

#include "grader/measure/batch.h"

#define SLURM_TASKS_MOST 1000 /* Slurm's own default limit */

/* Task t takes items t, t + tasks, and so on. */
struct slurm_job {
    struct machine_request machine;
    int tasks;
    GArray *items; /* of struct batch_item */
    cJSON *json;   /* holds the labels of a loaded job */
};

bool slurm_job_save(const struct slurm_job *job, const char *folder, struct error *error);

/* Free the job whether or not this succeeds. */
bool slurm_job_load(const char *folder, struct slurm_job *job, struct error *error);
void slurm_job_free(struct slurm_job *job);

struct slurm_note {
    struct device device; /* its name is "" if the task found none */
    char node[256];
    struct speed_doubt doubt;
    bool finished;
    char message[1024]; /* why not, if it knows */
};

bool slurm_note_save(const struct slurm_note *note, const char *folder, int task,
                     struct error *error);

/* All zeros for a task that left none. */
void slurm_note_load(const char *folder, int task, struct slurm_note *note);
