/* Decides whether C is the product of A and B, to within FP32 rounding. */
#pragma once

#include "harness/check/problem.h"

/* Up to this M·N·K, every element is recomputed. */
#define VERIFY_WHOLE_VOLUME (1 << 26)

/* A sum of products in double precision, and the sum of their absolute values. */
struct exact {
    double value, size;
};

struct mismatch {
    int row, column;
    double found, expected;
    double units; /* the error ÷ (2⁻²⁴·Σ|a||b|); infinite if `found` is not finite */
};

double error_in_units(double found, struct exact exact);

/* The dot product of `count` values of `a` and `b`, each taken at its own stride. */
struct exact exact_dot(const float *a, size_t a_stride, const float *b, size_t b_stride,
                       size_t count);

/* Finds the worst element of those it recomputes: all of a small product; of a large one, the
 * rows and columns that random projections single out, and a random sample, in O(n²).
 * A and B must be as problem_draw left them. Fails only for lack of memory. */
bool verify_product(const struct problem *problem, struct mismatch *worst, struct error *error);

/* The error of every element, row by row, into M·N `units`: O(MNK). */
bool verify_elements(const struct problem *problem, float *units, struct error *error);
