/* Traces declarations and control flow. */
#pragma once

#include "harness/infer/tracer.h"

struct value function_run(struct tracer *tracer, const struct function *function,
                          const struct call_values *arguments);
