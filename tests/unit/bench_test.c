/* The benchmark's arithmetic, table and chart, its check on peers, and the tuner's settings. */
#include "reference/bench/peer.h"
#include "reference/bench/space.h"
#include "tests/support/support.h"

#include <glob.h>
#include <math.h>

static const struct shape any_shape = {64, 32, 16};
static struct standings standings;

static struct cell *row_add(const char *name, enum role role, double gflops)
{
    standings.shapes = (struct shapes){{any_shape}, 1};
    struct row *row = &standings.rows[standings.row_count++];
    text_copy(row->name, sizeof row->name, name);
    row->role = role;
    cell_add(&row->cells[0], (struct sample){any_shape, VERDICT_PASSED, gflops, 2.5});
    return &row->cells[0];
}

static const char *text_kept(struct buffer *buffer)
{
    const char *text = test_format("%s", buffer_text(buffer));
    buffer_free(buffer);
    return text;
}

static const char *drawn_by(void (*draw)(const struct standings *, struct buffer *))
{
    struct buffer out = buffer_with_cap(MIB);
    draw(&standings, &out);
    return text_kept(&out);
}

START_TEST(a_cell_is_the_median_of_its_rounds)
{
    struct cell *cell = row_add("baseline", ROLE_BASELINE, 300);
    cell_add(cell, (struct sample){any_shape, VERDICT_PASSED, 100, 4});
    cell_add(cell, (struct sample){any_shape, VERDICT_PASSED, 280, NAN});
    ck_assert_double_eq_tol(cell_gflops(cell), 280, 1e-9);
    ck_assert_double_eq(cell->units, 4);
    ck_assert(standings_passed(&standings));
}
END_TEST

START_TEST(one_failed_round_leaves_no_speed)
{
    struct cell *cell = row_add("baseline", ROLE_BASELINE, 777);
    cell_add(cell, (struct sample){any_shape, VERDICT_WRONG_ANSWER, 777, 900});
    cell_add(cell, (struct sample){any_shape, VERDICT_PASSED, 777, 1});
    ck_assert(!standings_passed(&standings));
    assert_contains(drawn_by(standings_table), "wrong-answer");
    assert_lacks(drawn_by(standings_table), "777");
    assert_contains(drawn_by(standings_chart), "wrong-answer");
    assert_lacks(drawn_by(standings_chart), "777");
}
END_TEST

START_TEST(ratios_are_to_the_last_peer_or_else_the_baseline)
{
    row_add("01-naive", ROLE_RUNG, 500);
    assert_lacks(drawn_by(standings_table), "ratio");
    row_add("baseline", ROLE_BASELINE, 2000);
    assert_contains(drawn_by(standings_table), "500 (0.250)");
    row_add("CLBlast", ROLE_PEER, 1000);
    row_add("cuBLAS", ROLE_PEER, 4000);
    assert_contains(drawn_by(standings_table), "ratio to cuBLAS");
    assert_contains(drawn_by(standings_table), "2,000 (0.500) |   2.5 |");
}
END_TEST

START_TEST(bars_are_to_scale_and_names_stay_text)
{
    text_copy(standings.device.name, sizeof standings.device.name, "<b>&");
    row_add("01-naive", ROLE_RUNG, 50);
    row_add("baseline", ROLE_BASELINE, 100);
    const char *chart = drawn_by(standings_chart);
    assert_contains(chart, "y=\"70\" width=\"95\"");
    assert_contains(chart, "y=\"94\" width=\"190\"");
    assert_contains(chart, "&lt;b&gt;&amp;");
}
END_TEST

static int launch_count, launch_to_spoil;

static bool plain_multiply(const struct problem *problem, double *seconds, struct error *error)
{
    (void)error;
    const struct shape shape = problem->shape;
    for (int i = 0; i < shape.m * shape.n; i++) {
        problem->c[i] = 0;
        for (int k = 0; k < shape.k; k++)
            problem->c[i] +=
                problem->a[i / shape.n * shape.k + k] * problem->b[k * shape.n + i % shape.n];
    }
    if (++launch_count == launch_to_spoil)
        problem->c[7] += 0.01F;
    *seconds = 1e-6;
    return true;
}

START_TEST(every_launch_of_a_peer_is_verified)
{
    const struct peer peer = {.name = "plain", .multiply = plain_multiply};
    static const struct setup setup = {.assignment.tolerance = 64};
    struct sample sample;
    struct error error;
    launch_to_spoil = _i;
    assert_ok(peer_measure(&peer, &setup, (struct shape){5, 10, 20}, &sample, &error), error);
    ck_assert_int_eq(sample.verdict, _i ? VERDICT_WRONG_ANSWER : VERDICT_PASSED);
    ck_assert_double_eq_tol(sample.gflops, 2, 1e-9);
}
END_TEST

START_TEST(settings_cover_every_combination)
{
    static const char *const expected[] = {"A=8 B=-1", "A=16 B=-1", "A=8 B=100", "A=16 B=100"};
    struct space space;
    struct error error;
    assert_ok(space_read("#define A 32 /* tune: 8 16 */\n#define FIXED 3 /* not to tune: 4 */\n"
                         "#define B 2  // tune: -1, 100\nrest",
                         &space, &error),
              error);
    ck_assert_uint_eq(space.setting_count, COUNT_OF(expected));
    struct buffer out = buffer_with_cap(MIB);
    for (size_t i = 0; i < space.setting_count; i++) {
        buffer_clear(&out);
        space_describe(&space, i, &out);
        ck_assert_str_eq(buffer_text(&out), expected[i]);
    }
    buffer_clear(&out);
    space_write_source(&space, 2, &out);
    const char *source = text_kept(&out);
    ck_assert_str_eq(source, "#define A 8 /* tune: 8 16 */\n#define FIXED 3 /* not to tune: 4 */\n"
                             "#define B 100  // tune: -1, 100\nrest");
}
END_TEST

#define ELEVEN_CHOICES "#define A 1 /* tune: 1 2 3 4 5 6 7 8 9 10 11 */\n"
static const char *const refusals[][2] = {
    {"#define A 1\n", "nothing to tune"},
    {"#define A 1 /* tune: */\n", "A needs 1 to 12 whole numbers"},
    {"#define A 1 /* tune: 1 two */\n", "A needs 1 to 12 whole numbers"},
    {"#define A 1 /* tune: 1 2 3 4 5 6 7 8 9 10 11 12 13 */\n", "A needs 1 to 12 whole numbers"},
    {ELEVEN_CHOICES ELEVEN_CHOICES ELEVEN_CHOICES, "more than 1024 settings"},
};

START_TEST(a_bad_space_is_refused)
{
    struct space space;
    struct error error;
    ck_assert(!space_read(refusals[_i][0], &space, &error));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    assert_contains(error.message, refusals[_i][1]);
}
END_TEST

START_TEST(each_reference_kernel_is_one_of_its_own_settings)
{
    glob_t kernels;
    ck_assert_int_eq(glob("reference/*/*/kernel.cl", 0, NULL, &kernels), 0);
    for (size_t i = 0; i < kernels.gl_pathc; i++) {
        struct space space;
        struct error error;
        assert_ok(space_read(test_read(kernels.gl_pathv[i]), &space, &error), error);
        bool found = false;
        for (size_t setting = 0; setting < space.setting_count; setting++) {
            struct buffer out = buffer_with_cap(MIB);
            space_write_source(&space, setting, &out);
            found |= strcmp(text_kept(&out), space.source) == 0;
        }
        ck_assert_msg(found, "%s", kernels.gl_pathv[i]);
    }
    globfree(&kernels);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_cell_is_the_median_of_its_rounds);
    tcase_add_test(tests, one_failed_round_leaves_no_speed);
    tcase_add_test(tests, ratios_are_to_the_last_peer_or_else_the_baseline);
    tcase_add_test(tests, bars_are_to_scale_and_names_stay_text);
    tcase_add_loop_test(tests, every_launch_of_a_peer_is_verified, 0, 5);
    tcase_add_test(tests, settings_cover_every_combination);
    tcase_add_loop_test(tests, a_bad_space_is_refused, 0, COUNT_OF(refusals));
    tcase_add_test(tests, each_reference_kernel_is_one_of_its_own_settings);
}
