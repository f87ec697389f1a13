/* The class roll: joins the roster, the attempts, the times and the overrides, and decides which
 * attempt counts for each student. It needs no result, and touches no file. */
#ifndef ROLL_ROLL_H
#define ROLL_ROLL_H

#include "grader/roll/policy.h"
#include "grader/store/manifest.h"

struct member {
    char *id;
    const char *name;
    const struct roster_entry *student; /* NULL if the roster lacks them */
    const struct override *override;    /* or NULL */
    GPtrArray *attempts;                /* all of theirs */
    struct attempt *chosen;             /* the one that counts, or NULL */
    int64_t submitted;                  /* when that was handed in */
    struct lateness late;
    GString *notes;      /* lines that end in "\n" */
    bool doubtful;       /* something had to be guessed */
    int64_t listed_time; /* from the sheet or the file of times */
};

/* It points into the policy and the manifest, which must outlive it. */
struct roll {
    const struct policy *policy;
    GPtrArray *members;  /* of struct member, by id */
    GPtrArray *warnings; /* of char * */
    GHashTable *by_id;
    GHashTable *by_key;
    GHashTable *by_site[SITE_COUNT]; /* by what that site's download calls them */
};

/* Free the roll whether or not this succeeds. */
bool roll_call(const struct policy *policy, const struct manifest *manifest, struct roll *roll,
               struct error *error);
void roll_free(struct roll *roll);

/* Writes the listed times into the manifest's attempts that have none, so that an attempt keeps its
 * time when a newer download, and a newer list, follow it. */
void roll_date_attempts(const struct roll *roll);

/* The member whom `site` calls `id`, or NULL. */
struct member *roll_find(const struct roll *roll, enum site site, const char *id);

/* Whether there is a roster, and the member is not on it. */
bool member_is_stranger(const struct roll *roll, const struct member *member);

#endif
