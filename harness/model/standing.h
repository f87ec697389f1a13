/* Where a kernel stands on the course's ladder, and what its student should try next. Every report
 * and page takes its next idea from here. */
#pragma once

#include "harness/model/course_gpu.h"

#define NEXT_IDEA_SIZE 1024

/* It points into the result and the baselines. Each pointer may be NULL. */
struct ladder_standing {
    const struct baseline *ladder;
    const struct rung *reached;
    /* The next idea is the profile's best advice or, failing that, the next rung's: never both. */
    const struct profile_advice *advice;
    const struct rung *next;
};

/* `baseline` is the one that scores the result's own device, or NULL. Its rungs are compared with
 * the measured speed. Without them, the course's GPU's are compared with the predicted one. */
struct ladder_standing standing_find(const struct assignment *assignment,
                                     const struct result *result, const struct baseline *baseline);

/* The next idea as one paragraph, or "". */
void next_idea_spell(const struct ladder_standing *standing, char text[NEXT_IDEA_SIZE]);

/* "about 3 times as fast", or "about 20% faster". */
struct short_text speedup_shown(double speedup);
