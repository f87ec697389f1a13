/* A run that takes in sites' downloads and is then asked through the real grader. No kernel runs:
 * each states its own speed, and so its score. */
#pragma once

#include "grader/admit/admit.h"
#include "tests/support/archives.h"
#include "tests/support/class.h"

/* An entry's text for a kernel that earns 60 points, and 0.4 more for each GFLOP/s. */
#define KERNEL_AT(gflops) .text = "__kernel void sgemm() {} // GFLOP/s: " #gflops

/* Starts the run, "run" in the scratch folder. `more` is as for class_assignment. */
void site_run_make(const char *more);

/* Takes in a download, which may be NULL, and gives a result to each kernel that lacks one. */
void site_run_take(const char *download);

/* Takes in the entries as a zip. */
#define site_run_download(...) site_run_take(archive_of("download.zip", __VA_ARGS__))

/* Each student's score by id, as "s1=100 s2=0 s3=-". */
const char *site_run_scores(void);

/* What every command would warn of, as lines. */
const char *site_run_warnings(void);
