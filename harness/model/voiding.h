/* When a fault in one case takes the speed points of a timed case that passed.
 *
 * A race or a memory error on an aligned shape is most likely in the timed cases too, where a GPU
 * hides it, and leaving out a barrier or a bounds test makes a kernel faster. So it voids them all.
 *
 * But a program that confuses M with N strays only where the two differ. Where `voided_by` says
 * so, a timed case survives memory errors if none is at a shape of its own proportions, and if such
 * a shape was inspected and is clean. A race voids under either rule. */
#pragma once

#include "harness/model/result.h"

/* Whether any aligned case has a race or a memory error. */
bool result_endangers_speed(const struct result *result);

/* `timed` is one of the result's cases. */
bool speed_is_voided(const struct assignment *assignment, const struct result *result,
                     const struct case_result *timed);

/* Whether the case is timed, has passed, and keeps its points despite such a fault. */
bool speed_is_spared(const struct assignment *assignment, const struct result *result,
                     const struct case_result *timed);

/* Whether it would, if only it were `clean_scaled_down`. Nothing else calls for that inspection. */
bool speed_could_be_spared(const struct assignment *assignment, const struct result *result,
                           const struct case_result *timed);
