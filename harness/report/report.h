/* A result as text for its student: what to fix first, said once. Hidden cases show their verdict
 * and nothing else. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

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

/* Appends valid UTF-8 that is safe for a terminal. */
void report_write(const struct report *report, struct buffer *out);

/* The result's one-line message, or a stand-in if it comes from a hidden case. */
const char *report_message(const struct assignment *assignment, const struct result *result);

#endif
