/* Submissions for the tests of harness/launch. All live until the test ends. */
#pragma once

#include "harness/source/unit.h"
#include "tests/support/support.h"

#define LAUNCH_KERNELS "tests/kernels/launch/"

const struct source *test_source_at(const char *path);

/* Writes `text` as kernel.cl, beside whatever else the test has written, and loads it. */
const struct source *test_source(const char *text);

const struct unit *test_unit(const struct source *source, struct shape shape);

/* The line of the unit on which `part` first stands. */
int test_unit_line(const struct unit *unit, const char *part);
