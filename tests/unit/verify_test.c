#include "harness/base/random.h"
#include "harness/check/verify.h"
#include "tests/support/support.h"

#include <math.h>
#include <stdio.h>

#define LIMIT 64

struct terms {
    const float *a, *b;
    size_t b_stride;
    int count;
};

static float term_at(struct terms terms, int k)
{
    return terms.a[k] * terms.b[(size_t)k * terms.b_stride];
}

static float sum_forwards(struct terms terms)
{
    float sum = 0;
    for (int k = 0; k < terms.count; k++)
        sum += term_at(terms, k);
    return sum;
}

static float sum_backwards_fused(struct terms terms)
{
    float sum = 0;
    for (int k = terms.count - 1; k >= 0; k--)
        sum = fmaf(terms.a[k], terms.b[(size_t)k * terms.b_stride], sum);
    return sum;
}

static struct terms terms_from(struct terms terms, int first, int count)
{
    return (struct terms){terms.a + first, terms.b + (size_t)first * terms.b_stride, terms.b_stride,
                          count};
}

static float sum_pairwise(struct terms terms)
{
    int half = terms.count / 2;
    return half == 0 ? term_at(terms, 0)
                     : sum_pairwise(terms_from(terms, 0, half)) +
                           sum_pairwise(terms_from(terms, half, terms.count - half));
}

static float sum_by_tiles(struct terms terms)
{
    float sum = 0;
    for (int first = 0; first < terms.count; first += 16)
        sum += sum_forwards(terms_from(terms, first, MIN_OF(16, terms.count - first)));
    return sum;
}

static float sum_in_lanes(struct terms terms)
{
    float lanes[4] = {0};
    for (int k = 0; k < terms.count; k++)
        lanes[k % 4] += term_at(terms, k);
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

static float (*const orders[])(struct terms) = {sum_forwards, sum_backwards_fused, sum_pairwise,
                                                sum_by_tiles, sum_in_lanes};

static struct problem problem_solved(struct shape shape, enum input_style style, uint64_t key,
                                     size_t order)
{
    struct problem problem = {shape, shape, style, .input_key = key, .check_key = ~key};
    problem_draw(&problem, test_keep(g_malloc(layout_of(shape).size)));
    for (size_t row = 0; row < (size_t)shape.m; row++)
        for (size_t column = 0; column < (size_t)shape.n; column++)
            problem.c[row * shape.n + column] = orders[order](
                (struct terms){problem.a + row * shape.k, problem.b + column, shape.n, shape.k});
    return problem;
}

static struct mismatch worst_of(const struct problem *problem)
{
    struct mismatch worst;
    struct error error;
    assert_ok(verify_product(problem, &worst, &error), error);
    return worst;
}

START_TEST(a_thousand_right_products_raise_no_alarm)
{
    uint64_t random = 1;
    double worst = 0;
    for (size_t i = 0; i < 1000; i++) {
        int k = (int)lround(exp2(14.0 * (double)i / 999));
        struct shape shape = {1 + random_below(&random, 16), 1 + random_below(&random, 16), k};
        if (i == 500 || i == 998) /* large enough for the projections */
            shape.m = shape.n = (int)sqrt((double)VERIFY_WHOLE_VOLUME / k) + 1;
        struct problem problem =
            problem_solved(shape, i % 2 ? STYLE_WIDE : STYLE_UNIFORM, i, i % COUNT_OF(orders));
        worst = fmax(worst, worst_of(&problem).units);
    }
    printf("Worst error of 1,000 right products: %.2f units, a ratio of %.3f\n", worst,
           worst / LIMIT);
    ck_assert_double_lt(worst, 8);
    ck_assert_double_gt(worst, 1);
}
END_TEST

START_TEST(projections_find_one_element_just_past_the_limit)
{
    struct problem problem =
        problem_solved((struct shape){515, 257, 511}, _i ? STYLE_WIDE : STYLE_UNIFORM, 7, 0);
    ck_assert(shape_volume(problem.shape) > VERIFY_WHOLE_VOLUME);
    uint64_t random = 2;
    for (int trial = 0; trial < 40; trial++) {
        size_t row = (size_t)random_below(&random, 515),
               column = (size_t)random_below(&random, 257);
        struct exact exact = exact_dot(problem.a + row * 511, 1, problem.b + column, 257, 511);
        float *cell = &problem.c[row * 257 + column];
        float right = *cell;
        *cell = trial % 8 == 0 ? NAN : (float)(exact.value + 4 * LIMIT * 0x1p-24 * exact.size);
        problem.check_key = random_next(&random);
        struct mismatch worst = worst_of(&problem);
        ck_assert(worst.units > LIMIT && worst.row == (int)row && worst.column == (int)column);
        *cell = right;
    }
    ck_assert_double_lt(worst_of(&problem).units, 8);
}
END_TEST

START_TEST(damage_is_found_and_placed)
{
    struct problem problem = problem_solved((struct shape){3, 5, 1500}, STYLE_WIDE, 3, 0);
    struct {
        float *matrix;
        struct damage damage;
    } wounds[] = {{problem.c, {MATRIX_C, 15, false}},
                  {problem.c, {MATRIX_C, -1, false}},
                  {problem.a, {MATRIX_A, 4499, true}},
                  {problem.b, {MATRIX_B, 0, true}},
                  {problem.b, {MATRIX_B, 9000, false}}};
    struct damage found;
    ck_assert(!problem_find_damage(&problem, &found));
    wounds[_i].matrix[wounds[_i].damage.index] *= 2;
    ck_assert(problem_find_damage(&problem, &found));
    ck_assert(found.buffer == wounds[_i].damage.buffer && found.index == wounds[_i].damage.index &&
              found.inside == wounds[_i].damage.inside);
}
END_TEST

START_TEST(a_matrix_too_large_for_the_cache_is_drawn_like_any_other)
{
    struct shape shape = {2047, 1, 4099};
    struct problem problem = {shape, shape, STYLE_WIDE, .input_key = 5};
    problem_draw(&problem, test_keep(g_malloc0(layout_of(shape).size)));
    ck_assert(!problem_find_damage(&problem, &(struct damage){0}));
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_matrix_too_large_for_the_cache_is_drawn_like_any_other);
    tcase_add_test(tests, a_thousand_right_products_raise_no_alarm);
    tcase_add_loop_test(tests, projections_find_one_element_just_past_the_limit, 0, 2);
    tcase_add_loop_test(tests, damage_is_found_and_placed, 0, 5);
}
