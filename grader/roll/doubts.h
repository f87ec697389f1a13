/* Looks over the course's rules, and the roll that they gave, for what is likely a slip by staff.
 * Pure. */
#pragma once

#include "grader/roll/policy.h"
#include "grader/roll/student.h"

/* Adds a char * to `warnings` for each doubt. */
void doubts_find(const struct policy *policy, const GPtrArray *students, GPtrArray *warnings);

/* Whether the course site marks the chosen attempt LATE, though its listed time is on time. */
bool student_has_disputed_time(const struct student *student, const struct policy *policy);
