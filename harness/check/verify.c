/* The unit. Each FP32 operation is off by at most 2⁻²⁴ of its result, and no partial sum exceeds
 * Σ|a||b|, so errors are measured in units of 2⁻²⁴·Σ|a||b|. The worst case is K units, but with
 * signed random inputs the partial sums grow only as √K and the roundings add as a random walk:
 * about 2⁻²⁴·√K·√K in all, against Σ|a||b| ~ K. So the error in units does not grow with K, in any
 * order of summing, and one limit serves every shape.
 *
 * The projections. For a secret random x, C·x − A·(B·x) is each row's errors summed with random
 * weights, which no pattern of errors can be made to cancel. Rounding alone gives row i about
 * 2⁻²⁴·√(K·Σₖ aᵢₖ²·Σⱼ bₖⱼ²xⱼ²). Rows are ranked by their residual in that unit, and columns
 * likewise. A residual only chooses what to recompute: it never fails a kernel. */
#include "harness/check/verify.h"

#include "harness/base/random.h"
#include "harness/check/pass.h"

#include <math.h>
#include <stdlib.h>

#define SUSPECTS 16         /* every crossing of this many worst rows and columns is recomputed */
#define BYSTANDERS 16       /* together with this many random ones */
#define WHOLE_LINES_MOST 6  /* as many suspects as this are recomputed whole */
#define PLAINLY_SUSPECT 3.0 /* rounding alone stays under 2.3 */

_Static_assert(1 + WHOLE_LINES_MOST <= PASS_SWEEPS_MOST, "a projection shares their pass");

struct suspects {
    size_t lines[SUSPECTS + BYSTANDERS];
    double residuals[SUSPECTS]; /* falling */
    size_t count;
};

/* C seen as lines: its rows or, with every matrix transposed, its columns. For rows, `middle` is
 * B·x, `expected` is A·(B·x) and `found` is C·x, where x is `weights`. */
struct view {
    const struct problem *problem;
    bool by_rows;
    size_t lines, length, depth;
    struct sums weights, middle, expected, found;
    struct suspects suspects;
    /* The first suspects are recomputed whole: each from its vector of K, into its true values. */
    struct sums vectors[WHOLE_LINES_MOST], truths[WHOLE_LINES_MOST];
    size_t whole_count;
    double *memory;
};

static struct sums sums_take(double **memory, size_t count)
{
    struct sums taken = {*memory, *memory + count};
    *memory += 2 * count;
    return taken;
}

static bool view_init(struct view *view, const struct problem *problem, bool by_rows,
                      struct error *error)
{
    size_t m = (size_t)problem->shape.m, n = (size_t)problem->shape.n;
    size_t lines = by_rows ? m : n, length = by_rows ? n : m, depth = (size_t)problem->shape.k;
    double *memory =
        malloc(2 * (2 * lines + (1 + WHOLE_LINES_MOST) * (length + depth)) * sizeof *memory);
    *view = (struct view){problem, by_rows, lines, length, depth, .memory = memory};
    if (!memory)
        return error_memory(error);
    view->weights = sums_take(&memory, length);
    view->middle = sums_take(&memory, depth);
    view->expected = sums_take(&memory, lines);
    view->found = sums_take(&memory, lines);
    for (size_t i = 0; i < WHOLE_LINES_MOST; i++) {
        view->vectors[i] = sums_take(&memory, depth);
        view->truths[i] = sums_take(&memory, length);
    }
    return true;
}

double error_in_units(double found, struct exact exact)
{
    if (!isfinite(found))
        return INFINITY;
    return found == exact.value ? 0 : fabs(found - exact.value) / (0x1p-24 * exact.size);
}

struct exact exact_dot(const float *a, size_t a_stride, const float *b, size_t b_stride,
                       size_t count)
{
    struct exact exact = {0, 0};
    for (size_t i = 0; i < count; i++) {
        double term = (double)a[i * a_stride] * b[i * b_stride];
        exact.value += term;
        exact.size += fabs(term);
    }
    return exact;
}

static void element_judge(const struct problem *problem, size_t row, size_t column,
                          struct exact exact, struct mismatch *worst)
{
    double found = problem->c[row * (size_t)problem->shape.n + column];
    double units = error_in_units(found, exact);
    if (units > worst->units)
        *worst = (struct mismatch){(int)row, (int)column, found, exact.value, units};
}

static void line_judge(const struct view *view, size_t line, struct sums truths,
                       struct mismatch *worst)
{
    for (size_t i = 0; i < view->length; i++)
        element_judge(view->problem, view->by_rows ? line : i, view->by_rows ? i : line,
                      (struct exact){truths.value[i], truths.size[i]}, worst);
}

/* The row of A or the column of B that goes into this line. A column is drawn again, since walking
 * down it would miss the cache at every step. */
static void vector_fetch(const struct view *view, size_t line, struct sums vector)
{
    for (size_t k = 0; k < view->depth; k++) {
        float cell;
        if (view->by_rows)
            cell = view->problem->a[line * view->depth + k];
        else
            problem_values(view->problem, MATRIX_B, k, line, 1, &cell);
        vector.value[k] = cell;
        vector.size[k] = fabsf(cell);
    }
}

/* The true values of one row of a small product, which last until the next call. */
static struct sums row_compute(const struct view *rows, size_t row)
{
    struct sweep sweep = {false, SIZE_ABSOLUTE, rows->vectors[0], rows->truths[0]};
    vector_fetch(rows, row, sweep.in);
    sums_clear(sweep.out, rows->length);
    sweep_add((struct matrix_cells){rows->problem->b, rows->depth, rows->length}, &sweep);
    return sweep.out;
}

/* ±[1, 2], divided by the scale of its column (or row), so that small ones count as much. */
static void weights_draw(const struct view *view, uint64_t *random)
{
    const struct problem *problem = view->problem;
    size_t sampled = MIN_OF(view->depth, 16);
    for (size_t i = 0; i < view->length; i++) {
        double scale = 0;
        for (size_t k = 0; k < sampled; k++)
            scale += fabsf(view->by_rows ? problem->b[k * view->length + i]
                                         : problem->a[i * view->depth + k]);
        double weight = (1 + random_fraction(random)) / (scale > 0 ? scale : 1);
        view->weights.value[i] = random_next(random) & 1 ? weight : -weight;
        view->weights.size[i] = weight * weight;
    }
}

static void suspects_offer(struct suspects *suspects, size_t line, double residual)
{
    size_t at = suspects->count;
    if (at < SUSPECTS)
        suspects->count++;
    else if (residual <= suspects->residuals[--at])
        return;
    for (; at > 0 && suspects->residuals[at - 1] < residual; at--) {
        suspects->lines[at] = suspects->lines[at - 1];
        suspects->residuals[at] = suspects->residuals[at - 1];
    }
    suspects->lines[at] = line;
    suspects->residuals[at] = residual;
}

/* Once `expected` and `found` are known. */
static void suspects_find(struct view *view, uint64_t *random)
{
    struct suspects *suspects = &view->suspects;
    for (size_t line = 0; line < view->lines; line++) {
        struct exact expected = {view->expected.value[line],
                                 sqrt((double)view->depth * view->expected.size[line])};
        suspects_offer(suspects, line, error_in_units(view->found.value[line], expected));
    }
    view->whole_count = 1;
    while (view->whole_count < MIN_OF(suspects->count, WHOLE_LINES_MOST) &&
           suspects->residuals[view->whole_count] > PLAINLY_SUSPECT)
        view->whole_count++;
    for (int i = 0; i < BYSTANDERS; i++)
        suspects->lines[suspects->count++] =
            (size_t)random_below(random, (int)MAX_OF(view->lines, 1));
}

static struct sweep projection(const struct view *view, struct sums in, struct sums out)
{
    return (struct sweep){view->by_rows, SIZE_SQUARED, in, out};
}

/* Recomputes the worst suspects whole. Rows need a pass over B, and columns one over A, which may
 * have other sweeps to do as well. */
static bool whole_lines_judge(const struct view *view, struct pass pass, struct mismatch *worst,
                              struct error *error)
{
    for (size_t i = 0; i < view->whole_count; i++) {
        vector_fetch(view, view->suspects.lines[i], view->vectors[i]);
        pass.sweeps[pass.sweep_count++] =
            (struct sweep){!view->by_rows, SIZE_ABSOLUTE, view->vectors[i], view->truths[i]};
    }
    if (!pass_make(view->problem, &pass, error))
        return false;
    for (size_t i = 0; i < view->whole_count; i++)
        line_judge(view, view->suspects.lines[i], view->truths[i], worst);
    return true;
}

static void crossings_judge(const struct view *rows, const struct view *columns,
                            struct mismatch *worst)
{
    const struct problem *problem = rows->problem;
    for (size_t j = 0; j < columns->suspects.count; j++) {
        size_t column = columns->suspects.lines[j];
        vector_fetch(columns, column, columns->vectors[0]);
        for (size_t i = 0; i < rows->suspects.count; i++) {
            size_t row = rows->suspects.lines[i];
            struct exact exact = {0, 0};
            sweep_add((struct matrix_cells){problem->a + row * rows->depth, 1, rows->depth},
                      &(struct sweep){
                          true, SIZE_ABSOLUTE, columns->vectors[0], {&exact.value, &exact.size}});
            element_judge(problem, row, column, exact, worst);
        }
    }
}

/* The rows' work needs B and then A, and the columns' A and then B, so they share their passes. */
static bool large_judge(struct view *rows, struct view *columns, struct mismatch *worst,
                        struct error *error)
{
    const struct problem *problem = rows->problem;
    uint64_t random = problem->check_key;
    weights_draw(rows, &random);
    weights_draw(columns, &random);
    const struct pass first[] = {
        {MATRIX_B, {projection(rows, rows->weights, rows->middle)}, 1},
        {MATRIX_A,
         {projection(rows, rows->middle, rows->expected),
          projection(columns, columns->weights, columns->middle)},
         2},
        {MATRIX_C,
         {projection(rows, rows->weights, rows->found),
          projection(columns, columns->weights, columns->found)},
         2},
    };
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (!pass_make(problem, &first[i], error))
            return false;
    suspects_find(rows, &random);
    struct pass over_b = {MATRIX_B, {projection(columns, columns->middle, columns->expected)}, 1};
    if (!whole_lines_judge(rows, over_b, worst, error))
        return false;
    suspects_find(columns, &random);
    if (!whole_lines_judge(columns, (struct pass){.matrix = MATRIX_A}, worst, error))
        return false;
    crossings_judge(rows, columns, worst);
    return true;
}

bool verify_product(const struct problem *problem, struct mismatch *worst, struct error *error)
{
    struct view rows, columns = {0};
    bool ok = view_init(&rows, problem, true, error);
    *worst = (struct mismatch){.units = -1};
    if (ok && shape_volume(problem->shape) > VERIFY_WHOLE_VOLUME)
        ok = view_init(&columns, problem, false, error) &&
             large_judge(&rows, &columns, worst, error);
    else if (ok)
        for (size_t row = 0; row < rows.lines; row++)
            line_judge(&rows, row, row_compute(&rows, row), worst);
    free(rows.memory);
    free(columns.memory);
    return ok;
}

bool verify_elements(const struct problem *problem, float *units, struct error *error)
{
    struct view rows;
    if (!view_init(&rows, problem, true, error))
        return false;
    for (size_t row = 0; row < rows.lines; row++) {
        struct sums truths = row_compute(&rows, row);
        for (size_t column = 0; column < rows.length; column++) {
            size_t at = row * rows.length + column;
            struct exact exact = {truths.value[column], truths.size[column]};
            units[at] = (float)fmin(error_in_units(problem->c[at], exact), 1e30);
        }
    }
    free(rows.memory);
    return true;
}
