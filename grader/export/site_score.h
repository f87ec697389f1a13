/* The figure that a course site shows for a score, which the sheet and the feedback must agree on.
 */
#pragma once

#include "grader/score/gradebook.h"

struct site_scale {
    enum site site;
    double maximum; /* the site's, or NAN if it is not known */
    bool unscaled;
};

/* To two decimals. */
double site_score(const struct site_scale *scale, const struct grade *grade);

/* Appends a line for the student, unless the site shows just what the feedback says already. */
void site_score_write(const struct site_scale *scale, const struct grade *grade,
                      struct buffer *out);

/* Records how a site's sheet was filled. */
bool site_scale_save(const struct store *store, const struct site_scale *scale,
                     struct error *error);

/* The scale of the last export, or before any, that of the sheet which the run keeps. */
bool site_scale_load(const struct gradebook *book, struct site_scale *scale, struct error *error);
