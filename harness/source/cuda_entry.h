/* The lines that close a unit of CUDA: a function that calls the submission's entry point.
 *
 * That is the first of these that the file has: SGEMM_CALL, a kernel declared by SGEMM_LOCAL and
 * SGEMM_GLOBAL, the functions of the assignment's `cuda.call`, or a host function `sgemm`. */
#pragma once

#include "harness/source/unit.h"

/* What unit_macro_at gives for the line that calls the course's functions, or `sgemm`. */
#define CUDA_ENTRY_PART "the entry point"

bool cuda_unit_assemble(const struct source *source, struct shape shape, enum unit_purpose purpose,
                        struct unit *unit, struct error *error);

/* Whether the file defines a function of the course's call, or a host function `sgemm`. */
bool cuda_has_entry_point(const struct source *source);

/* The call that the harness makes, as the student would write it after SGEMM_CALL; "" if the file
 * has no entry point, or declares a kernel. */
void cuda_call_spell(const struct source *source, char *out, size_t size);
