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
#include "harness/check/sweep.h"

#include <math.h>
#include <stdlib.h>

#define SUSPECTS 16         /* every crossing of this many worst rows and columns is recomputed */
#define BYSTANDERS 16       /* together with this many random ones */
#define WHOLE_LINES_MOST 6  /* as many suspects as this are recomputed whole */
#define PLAINLY_SUSPECT 3.0 /* rounding alone stays under 2.3 */

/* C seen as lines: its rows or, with every matrix transposed, its columns. */
struct view {
    struct matrix_cells own;   /* holds a vector of K for each line: A for rows */
    struct matrix_cells other; /* B for rows */
    struct matrix_cells c;
    bool by_rows;
    size_t lines, length, depth;
};

struct workspace {
    struct sums weights, middle, expected, found;
    double *memory;
};

static struct view view_of(const struct problem *problem, bool by_rows)
{
    size_t m = (size_t)problem->shape.m, n = (size_t)problem->shape.n, k = (size_t)problem->shape.k;
    struct matrix_cells a = {problem->a, m, k}, b = {problem->b, k, n}, c = {problem->c, m, n};
    return by_rows ? (struct view){a, b, c, true, m, n, k} : (struct view){b, a, c, false, n, m, k};
}

static bool workspace_init(struct workspace *space, struct shape shape, struct error *error)
{
    size_t longest = (size_t)MAX_OF(shape.k, MAX_OF(shape.m, shape.n));
    struct sums *parts[] = {&space->weights, &space->middle, &space->expected, &space->found};
    space->memory = calloc(2 * COUNT_OF(parts) * longest, sizeof(double));
    if (!space->memory)
        return error_memory(error);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] =
            (struct sums){space->memory + 2 * i * longest, space->memory + (2 * i + 1) * longest};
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

static void element_judge(struct matrix_cells c, size_t row, size_t column, struct exact exact,
                          struct mismatch *worst)
{
    double found = c.cells[row * c.columns + column];
    double units = error_in_units(found, exact);
    if (units > worst->units)
        *worst = (struct mismatch){(int)row, (int)column, found, exact.value, units};
}

/* Leaves the line's true values in space->expected. */
static void line_compute(const struct view *view, size_t line, const struct workspace *space)
{
    for (size_t k = 0; k < view->depth; k++) {
        size_t at = view->by_rows ? line * view->depth + k : k * view->lines + line;
        space->middle.value[k] = view->own.cells[at];
        space->middle.size[k] = fabs(space->middle.value[k]);
    }
    (view->by_rows ? sweep_columns : sweep_rows)(view->other, space->middle, SIZE_ABSOLUTE,
                                                 space->expected);
}

static void line_judge(const struct view *view, size_t line, const struct workspace *space,
                       struct mismatch *worst)
{
    line_compute(view, line, space);
    for (size_t i = 0; i < view->length; i++)
        element_judge(view->c, view->by_rows ? line : i, view->by_rows ? i : line,
                      (struct exact){space->expected.value[i], space->expected.size[i]}, worst);
}

/* ±[1, 2], divided by the scale of its column (or row), so that small ones count as much. */
static void weights_draw(const struct view *view, uint64_t *random, struct sums weights)
{
    size_t sampled = MIN_OF(view->depth, 16);
    for (size_t i = 0; i < view->length; i++) {
        double scale = 0;
        for (size_t k = 0; k < sampled; k++)
            scale += fabsf(
                view->other.cells[view->by_rows ? k * view->length + i : i * view->depth + k]);
        double weight = (1 + random_fraction(random)) / (scale > 0 ? scale : 1);
        weights.value[i] = random_next(random) & 1 ? weight : -weight;
        weights.size[i] = weight * weight;
    }
}

struct suspects {
    size_t lines[SUSPECTS + BYSTANDERS];
    double residuals[SUSPECTS]; /* falling */
    size_t count;
};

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

static struct suspects suspects_find(const struct view *view, const struct workspace *space,
                                     uint64_t *random)
{
    sweep *project = view->by_rows ? sweep_rows : sweep_columns;
    weights_draw(view, random, space->weights);
    project(view->other, space->weights, SIZE_SQUARED, space->middle);
    project(view->own, space->middle, SIZE_SQUARED, space->expected);
    project(view->c, space->weights, SIZE_SQUARED, space->found);
    struct suspects suspects = {.count = 0};
    for (size_t line = 0; line < view->lines; line++) {
        struct exact expected = {space->expected.value[line],
                                 sqrt((double)view->depth * space->expected.size[line])};
        suspects_offer(&suspects, line, error_in_units(space->found.value[line], expected));
    }
    return suspects;
}

static void large_judge(const struct problem *problem, const struct workspace *space,
                        struct mismatch *worst)
{
    uint64_t random = problem->check_key;
    struct view views[2] = {view_of(problem, true), view_of(problem, false)};
    struct suspects suspects[2];
    for (int side = 0; side < 2; side++) {
        const struct view *view = &views[side];
        suspects[side] = suspects_find(view, space, &random);
        for (size_t i = 0; i < MIN_OF(suspects[side].count, WHOLE_LINES_MOST); i++)
            if (i == 0 || suspects[side].residuals[i] > PLAINLY_SUSPECT)
                line_judge(view, suspects[side].lines[i], space, worst);
        for (int i = 0; i < BYSTANDERS; i++)
            suspects[side].lines[suspects[side].count++] =
                (size_t)random_below(&random, (int)view->lines);
    }
    size_t n = views[0].length, k = views[0].depth;
    for (size_t j = 0; j < suspects[1].count; j++) {
        /* Gathered once, since walking down a column of B misses the cache at every step. */
        size_t column = suspects[1].lines[j];
        for (size_t i = 0; i < k; i++) {
            space->middle.value[i] = problem->b[i * n + column];
            space->middle.size[i] = fabs(space->middle.value[i]);
        }
        for (size_t i = 0; i < suspects[0].count; i++) {
            size_t row = suspects[0].lines[i];
            struct exact exact;
            sweep_rows((struct matrix_cells){problem->a + row * k, 1, k}, space->middle,
                       SIZE_ABSOLUTE, (struct sums){&exact.value, &exact.size});
            element_judge(views[0].c, row, column, exact, worst);
        }
    }
}

bool verify_product(const struct problem *problem, struct mismatch *worst, struct error *error)
{
    struct workspace space;
    if (!workspace_init(&space, problem->shape, error))
        return false;
    *worst = (struct mismatch){.units = -1};
    struct view rows = view_of(problem, true);
    if (shape_volume(problem->shape) > VERIFY_WHOLE_VOLUME)
        large_judge(problem, &space, worst);
    else
        for (size_t row = 0; row < rows.lines; row++)
            line_judge(&rows, row, &space, worst);
    free(space.memory);
    return true;
}

bool verify_elements(const struct problem *problem, float *units, struct error *error)
{
    struct workspace space;
    if (!workspace_init(&space, problem->shape, error))
        return false;
    struct view rows = view_of(problem, true);
    for (size_t row = 0; row < rows.lines; row++) {
        line_compute(&rows, row, &space);
        for (size_t column = 0; column < rows.length; column++) {
            size_t at = row * rows.length + column;
            struct exact exact = {space.expected.value[column], space.expected.size[column]};
            units[at] = (float)fmin(error_in_units(problem->c[at], exact), 1e30);
        }
    }
    free(space.memory);
    return true;
}
