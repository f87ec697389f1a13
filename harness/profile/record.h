/* Reads a record. It comes from a process that ran a student's code, so nothing in it is trusted.
 */
#pragma once

#include "harness/base/error.h"
#include "harness/profile/record_format.h"

#include <stddef.h>

/* One launch. Every site that an event or a site names exists and is of the right kind, a loop
 * comes before its contents, every number is finite, and every name is safe to show. */
struct recording {
    struct record_launch launch;
    struct record_site *sites;
    struct record_event *events;
};

/* Free the recording whatever this returns. */
bool record_read(const char *bytes, size_t count, struct recording *record, struct error *error);
void record_free(struct recording *record);

double record_group_size(const struct recording *record);
