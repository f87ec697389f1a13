/* A copy of the grader beside tests/e2e/scripted-harness, in the scratch folder's bin/. */
#pragma once

#include "tests/support/class.h"

#define grader(...) test_run(scratch_path("bin/gemm-grader"), __VA_ARGS__)
#define DEVICE(name, type, index) \
    "{\"name\":\"" name "\",\"type\":\"" type "\",\"driver\":\"1\",\"index\":" #index "}"
#define CPU DEVICE("Test CPU", "cpu", 0)

/* Sets it up with one CPU, a reference kernel of 100 GFLOP/s and a kernel "a" of 50. */
void machine_make(void);

/* Sets it up with tests/e2e/remembering-harness instead, which runs kernels on the real machine. */
void real_machine_make(void);

void doctor_says(const char *devices, const char *oclgrind, const char *confined);

/* What the harness does from the kernel's `run`th run on. The kernel is put in class/NAME. */
void run_does(const char *name, int run, const char *script);
void run_gives_result(const char *name, int run, const struct result *result);
void run_gives(const char *name, int run, double gflops);

int runs_of(const char *name);

/* Fails the test unless the program exited with 0. */
struct finished succeeded(struct finished finished);
