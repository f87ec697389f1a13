/* The one loop behind grading, resuming and regrading: produce the results that a run lacks. */
#pragma once

#include "grader/measure/batch.h"
#include "grader/score/gradebook.h"

/* Finds the machine, preferring the run's device model. It refuses another model, unless the run
 * has none or `may_switch`. `store` may be NULL. */
bool measure_find_machine(const struct store *store, const struct machine_request *request,
                          bool may_switch, struct grading_machine *machine, struct error *error);

/* Makes this model the one whose results count. */
bool measure_adopt_device(struct store *store, const struct device *device, struct error *error);

/* The sources that a grade or a rank rests on and that `wanted` accepts, as a GArray of struct
 * batch_item. */
typedef bool measurement_test(const struct measurement *measurement, const void *context);
GArray *measure_items(const struct gradebook *book, measurement_test *wanted, const void *context);

/* The sources with no result, or with one that --no-inspect left short of this request. */
GArray *measure_missing_items(const struct gradebook *book, const struct machine_request *request);

/* Whether there is anything to measure, the baseline included. */
bool measure_is_needed(const struct gradebook *book, const GArray *items);

/* Measures those on this machine. */
bool measure_missing(struct store *store, const struct grading_machine *machine,
                     struct error *error);
