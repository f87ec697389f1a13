/* What a stored set-up was: its description in setup.txt or, since the first release wrote none,
 * whatever its results show of it. */
#pragma once

#include "grader/store/carry.h"
#include "grader/store/results.h"

/* Writes the description of this assignment on this device, unless it is there already. */
bool setup_file_save(const struct store *store, const struct assignment *assignment,
                     const struct device *device, struct error *error);

bool setup_is_described(const struct store *store, struct hash setup);

/* The cases of `now` that the set-up defined alike, if its limits and device are alike too. There
 * are none if it cannot be known. */
case_set setup_cases_shared(const struct store *store, struct hash setup,
                            const struct assignment *now, const struct device *device);

/* Gives any one result with all the set-up's cases. Free `sample` whether or not there is one. */
bool setup_find_sample(const struct store *store, struct hash setup, struct result *sample,
                       struct record *record);

/* Gives `guess` the sample's cases. A result tells all of a case's definition but its inputs and
 * whether it was inspected, so those come from the case of the same name in `now`. */
void setup_guess_cases(const struct result *sample, const struct assignment *now,
                       struct assignment *guess);
