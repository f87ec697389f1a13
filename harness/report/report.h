/* A result as text for its student: what to fix first, said once. Hidden cases show their verdict
 * and nothing else. */
#pragma once

#include "harness/report/subject.h"

/* Appends valid UTF-8 that is safe for a terminal. */
void report_write(const struct report *report, struct buffer *out);

/* The result's one-line message, or a stand-in if it comes from a hidden case. */
const char *report_message(const struct assignment *assignment, const struct result *result);
