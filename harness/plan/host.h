/* Makes a plan of what a host function recorded. The record is untrusted. A mistake in it returns
 * false, and fills `fault`. */
#pragma once

#include "harness/plan/host_record.h"
#include "harness/plan/signature.h"

/* Fills all of the plan but its launches' arguments, and checks it against the limits. `unit` is
 * the text that holds the host function. */
bool host_plan_read(const struct host_record *record, struct shape shape, const struct unit *unit,
                    const struct limits *limits, struct plan *plan, struct finding *fault);

/* Gives a launch of that plan its arguments. `signature` is its kernel's. The fault's detail, if it
 * has one, is the text in `detail`. */
bool host_launch_bind(const struct host_record *record, size_t step,
                      const struct signature *signature, const struct unit *unit, struct plan *plan,
                      struct finding *fault, struct buffer *detail);
