/* The settings that a kernel offers for tuning. A parameter is a line such as
 *
 *     #define TILE 32
 *
 * followed on the same line by a comment that holds "tune:" and the whole numbers to try. */
#pragma once

#include "harness/base/buffer.h"

#define TUNED_MOST 12
#define CHOICES_MOST 12
#define SETTINGS_MOST 1024

struct tuned_parameter {
    char name[48];
    size_t start, end; /* where its value stands in the source */
    long choices[CHOICES_MOST];
    size_t choice_count;
};

struct space {
    const char *source; /* borrowed */
    struct tuned_parameter parameters[TUNED_MOST];
    size_t parameter_count;
    size_t setting_count; /* settings are numbered from 0 */
};

/* Refuses a source with no parameter, or one past the limits above. */
bool space_read(const char *source, struct space *space, struct error *error);

/* Appends the source with each parameter at its value in `setting`. */
void space_write_source(const struct space *space, size_t setting, struct buffer *out);

/* Appends "TILE=32 OUTPUTS=8". */
void space_describe(const struct space *space, size_t setting, struct buffer *out);
