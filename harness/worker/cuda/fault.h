/* What went wrong in a student's host code or kernel, as the code that saw it can say. */
#pragma once

#include "harness/model/finding.h"
#include "harness/model/verdict.h"

#include <stdint.h>

struct cuda_fault {
    bool found;
    enum verdict verdict; /* VERDICT_SKIPPED if the code needs a GPU, which is no failure */
    enum finding_kind kind;
    uintptr_t sites[2]; /* where it happened and, for a race, the other access; 0 if unknown */
    char summary[400];
};

/* Keeps the first fault: a later one is most likely its effect. */
void cuda_fault_set(struct cuda_fault *fault, enum verdict verdict, enum finding_kind kind,
                    const void *site, const char *format, ...) PRINTF_LIKE(5);

/* A function was called that the file declares, but does not define. */
void cuda_fault_undefined(struct cuda_fault *fault, const void *site);

/* The file uses `what`, which only a GPU can run. */
void cuda_fault_need_gpu(struct cuda_fault *fault, const char *what, const void *site);
