/* The commands of gemm-bench. Both run from the top of the tree. */
#pragma once

#include "harness/base/command.h"

/* Measures the ladder, the baseline and the peers; writes table.md and chart.svg. */
bool compare_run(const struct arguments *arguments, struct error *error);

/* Tries every setting of a kernel's parameters; writes the fastest right one to a file. */
bool tune_run(const struct arguments *arguments, struct error *error);
