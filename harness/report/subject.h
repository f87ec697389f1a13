/* What a report is about, and how its reader is to be addressed. */
#pragma once

#include "harness/model/points.h"

#define REPORT_LONGEST (256 * KIB)

struct report {
    const struct assignment *assignment;
    const struct result *result;
    const struct baseline *baseline; /* NULL: speed is not scored here */
    const char *subject;             /* what to call the kernel: its path, or a student's id */
    const char *repeat_options;      /* what `make test` needs besides a shape and seed, or NULL */
    const char *repeat_command; /* if not `make test`: a harness command that lacks those two */
    bool colour;
};
