/* Finds all the students who handed in an attempt, since each site files a team's work under one
 * name. Pure. */
#pragma once

#include "grader/roll/identity.h"
#include "grader/store/attempt.h"

struct sender {
    struct identity identity;
    char *id, *name; /* what to call them if the roster lacks them */
    char *site_id;   /* the site's id for this student; "" if the attempt does not tell it */
};

enum team_sign {
    TEAM_SIGN_NONE,
    TEAM_SIGN_UNPLACED, /* its name is not that of the student with its number, so it is nobody's */
    TEAM_SIGN_UNCHECKED, /* it is that student's, under a name that may be a team's */
};

struct senders {
    GArray *list;        /* of struct sender; never empty. The attempt is filed under the first */
    char *team;          /* "" unless the site's files show that they are a team */
    enum team_sign sign; /* of a team whose students nothing names */
};

struct senders senders_find(const struct policy *policy, const struct attempt *attempt);
void senders_free(struct senders *senders);
