/* Takes results apart and puts them together case by case, so that the measurement of a case can be
 * carried over an edit of the other cases. Pure. */
#pragma once

#include "harness/model/result.h"

#include <stdint.h>

/* Some of an assignment's cases: bit i stands for cases[i]. */
typedef uint64_t case_set;
#define CASE_BIT(place) ((case_set)1 << (place))
#define EVERY_CASE (~(case_set)0)

case_set cases_on(const struct assignment *assignment, enum device_type type);
case_set timed_cases_on(const struct assignment *assignment, enum device_type type);

/* The cases whose times were unsteady in this result. */
case_set disturbed_cases_of(const struct result *result, const struct assignment *assignment);

/* Drops every case that is not in `wanted`, with its findings. Returns the cases that are left. */
case_set result_keep_cases(struct result *result, const struct assignment *assignment,
                           case_set wanted);

/* The same for a result that is to stand beside new measurements. It also drops what depended on a
 * dropped case, so that the two together are what one measurement of everything would give. */
case_set result_carry_cases(struct result *result, const struct assignment *assignment,
                            case_set wanted);

/* Adds the cases and findings of `part` to `whole`. They must have no case in common. */
bool result_join(struct result *whole, const struct result *part,
                 const struct assignment *assignment, struct error *error);
