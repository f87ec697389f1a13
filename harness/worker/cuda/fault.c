#include "harness/worker/cuda/fault.h"

#include "harness/base/text.h"

#include <stdarg.h>
#include <stdio.h>

void cuda_fault_set(struct cuda_fault *fault, enum verdict verdict, enum finding_kind kind,
                    const void *site, const char *format, ...)
{
    if (fault->found)
        return;
    char text[2 * sizeof fault->summary];
    va_list list;
    va_start(list, format);
    if (vsnprintf(text, sizeof text, format, list) < 0)
        text[0] = '\0';
    va_end(list);
    *fault = (struct cuda_fault){true, verdict, kind, {(uintptr_t)site}, ""};
    text_copy(fault->summary, sizeof fault->summary, text);
}

void cuda_fault_need_gpu(struct cuda_fault *fault, const char *what, const void *site)
{
    cuda_fault_set(fault, VERDICT_SKIPPED, FINDING_NEEDS_GPU, site,
                   "This file uses %.60s, which only a GPU can run.", what);
}

void cuda_fault_undefined(struct cuda_fault *fault, const void *site)
{
    cuda_fault_set(fault, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED, site,
                   "This calls a function that is declared, but not defined. Only this file and "
                   "its headers are built.");
}
