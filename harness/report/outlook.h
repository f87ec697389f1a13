/* What a report says of the speed on the course's GPU, of the rung, and of what to try next. */
#pragma once

#include "harness/report/printer.h"

/* The report of `gemm-harness profile`: the listing, the prediction and all the advice. */
void profile_report_write(const struct report *report, const char *listing, struct buffer *out);
