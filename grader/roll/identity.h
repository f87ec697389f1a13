/* Decides which student of the roster handed something in. Pure. */
#pragma once

#include "grader/roll/policy.h"

struct identity {
    const struct roster_entry *entry; /* NULL if the roster lacks them */
    const char *doubt;                /* how it was guessed, as in "by name"; NULL if it was not */
};

/* The student whom a site knows by this id and name. The name may be "". */
struct identity identity_of(const struct policy *policy, enum site site, const char *id,
                            const char *name);

/* The student of whom only some of the course's own ids and addresses, as lines, are known. */
struct identity identity_by_ids(const struct roster *roster, const char *ids, const char *name);

/* The row that the site's grade sheet has for the site's id, or NULL. */
const struct roster_entry *identity_sheet_row(const struct policy *policy, enum site site,
                                              const char *id);
