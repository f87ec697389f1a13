/* Traces declarations and control flow. */
#ifndef INFER_STATEMENT_H
#define INFER_STATEMENT_H

#include "harness/infer/tracer.h"

struct value function_run(struct tracer *tracer, const struct function *function,
                          const struct call_values *arguments);

#endif
