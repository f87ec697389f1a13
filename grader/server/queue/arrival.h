/* Takes a student's submission into the queue, or says why not. */
#pragma once

#include "grader/server/queue/queue.h"

struct arrival {
    struct job_key job; /* "" if the submission was refused */
    bool charged;       /* it used some of the allowance */
    char refusal[400];
    int retry_seconds; /* after a refusal; 0 if waiting will not help */
};

/* Sending the latest submission again gives its job again, with its first time. So a student who
 * lost the answer loses nothing, even past the cut-off. */
bool arrival_take(const struct queue *queue, const struct link_holder *holder,
                  const struct submission *submission, struct arrival *arrival,
                  struct error *error);
