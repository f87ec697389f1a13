/* Traces the operands of an expression: names, calls, casts, subscripts and assignments. */
#pragma once

#include "harness/infer/tracer.h"

/* An evaluator's `operand`, whose context is the tracer. */
bool operand_trace(struct evaluator *evaluator, struct value *value);
