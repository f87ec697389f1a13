/* Joins the students of each team, so that they share their attempts and one late rule. A student
 * with no team is a team of one. Pure. */
#pragma once

#include "grader/roll/policy.h"
#include "grader/roll/student.h"

/* Returns a table from each team's team_key to a GPtrArray of its students, to free with
 * g_hash_table_unref. Teammates' spellings of its name are made the same. */
GHashTable *teams_gather(GPtrArray *students);

/* Gives every student their history and their rule. Where teammates' dates or free days differ,
 * the most generous serve them all, and a warning (a char *) is added. */
void teams_share(GHashTable *teams, GPtrArray *students, const struct policy *policy,
                 const struct manifest *manifest, GPtrArray *warnings);
