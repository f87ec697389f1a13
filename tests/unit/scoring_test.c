/* Properties of scoring and ranking, over seeded random classes and policies. */
#include "grader/roll/counting.h"
#include "grader/score/grade.h"
#include "harness/base/random.h"
#include "tests/support/class.h"

#include <math.h>

#define ROUNDS 2000
#define DUE 1770000000
#define DAY ((int64_t)86400)
#define CLASS_SIZE 24

static struct gradebook book;

static void book_draw(uint64_t *seed)
{
    struct error error;
    if (!book.baseline) {
        assert_ok(assignment_from_json(test_json(class_assignment(CLASS_BASELINE)),
                                       &book.assignment, &error),
                  error);
        book.baseline = &book.assignment.baselines[0];
        book.timed[book.timed_count++] = &book.assignment.cases[3];
        book.maximum = 100;
    }
    double zero_at = 0.001 + random_fraction(seed) * 0.3;
    book.assignment.speed =
        (struct speed_curve){random_below(seed, 2) ? CURVE_LINEAR : CURVE_LOGARITHMIC, zero_at,
                             zero_at + 0.01 + random_fraction(seed), NAN, NAN};
}

static struct late_rule rule_draw(uint64_t *seed)
{
    return (struct late_rule){DUE,
                              random_below(seed, 2) ? TIME_NONE : DUE + random_below(seed, 5 * DAY),
                              random_below(seed, 7200), random_fraction(seed) * 0.5, ""};
}

static double speed_draw(uint64_t *seed)
{
    return exp(random_fraction(seed) * 8 - 2);
}

static int64_t time_draw(uint64_t *seed)
{
    return DUE - DAY + random_below(seed, 8 * DAY);
}

static struct grade grade_of(struct classmate_result stated, const struct late_rule *rule,
                             int64_t submitted)
{
    static struct result result;
    class_result(&stated, &result);
    struct points points;
    points_award(&book.assignment, &result, book.baseline, &points);
    struct measurement *measurement = test_keep(measurement_new((struct hash){"1"}, 0));
    measurement_take(measurement, &result, &(struct record){0}, &points);

    static struct attempt *attempt;
    static GArray *none;
    if (!attempt) {
        attempt = attempt_new(SITE_PLAIN, "a");
        attempt->state = ATTEMPT_READY;
        none = g_array_new(FALSE, FALSE, sizeof(struct dated_attempt));
    }
    const struct dated_attempt dated = {attempt, {submitted, HOLDS_KERNEL}};
    const struct graded_attempt graded = attempt_grade(&dated, rule, measurement);
    struct student student = {.id = (char *)stated.id,
                              .team = "",
                              .attempts = none,
                              .chosen = &dated,
                              .late = graded.late};
    struct grade grade;
    grade_begin(&grade, &student, &book.assignment, NULL);
    grade.history = test_keep(g_memdup2(&graded, sizeof graded));
    grade.history_count = 1;
    grade_finish(&grade, &student, &book.assignment, measurement);
    ck_assert(grade.score >= 0 && grade.score <= book.maximum);
    return grade;
}

static double score_of(double gflops, const struct late_rule *rule, int64_t submitted)
{
    return grade_of((struct classmate_result){"a", gflops}, rule, submitted).score;
}

START_TEST(faster_never_scores_lower)
{
    uint64_t seed = 1;
    int gains = 0;
    for (int round = 0; round < ROUNDS; round++) {
        book_draw(&seed);
        struct late_rule rule = rule_draw(&seed);
        int64_t time = time_draw(&seed);
        double slow = speed_draw(&seed);
        double gain = score_of(slow * (1 + random_fraction(&seed)), &rule, time) -
                      score_of(slow, &rule, time);
        ck_assert_msg(gain >= 0, "round %d", round);
        gains += gain > 0;
    }
    ck_assert_int_gt(gains, ROUNDS / 20);
}
END_TEST

START_TEST(later_never_scores_higher)
{
    uint64_t seed = 2;
    int losses = 0;
    for (int round = 0; round < ROUNDS; round++) {
        book_draw(&seed);
        struct late_rule rule = rule_draw(&seed);
        int64_t time = time_draw(&seed);
        double speed = speed_draw(&seed);
        double loss = score_of(speed, &rule, time) -
                      score_of(speed, &rule, time + random_below(&seed, 2 * DAY));
        ck_assert_msg(loss >= 0, "round %d", round);
        losses += loss > 0;
    }
    ck_assert_int_gt(losses, ROUNDS / 20);
}
END_TEST

START_TEST(an_extension_or_a_mended_case_never_costs)
{
    static const char *const cases[] = {"aligned", "odd", "secret", "timed"};
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        book_draw(&seed);
        struct late_rule rule = rule_draw(&seed);
        struct override extension = {.due = TIME_NONE,
                                     .extra_seconds = random_below(&seed, 3 * DAY)};
        struct late_rule extended = late_rule_extended(&rule, &extension);
        int64_t time = time_draw(&seed);
        struct classmate_result faulty = {"a", speed_draw(&seed), cases[random_below(&seed, 4)],
                                          VERDICT_WRONG_ANSWER + random_below(&seed, 3)};
        double plain = score_of(faulty.gflops, &rule, time);
        ck_assert_msg(score_of(faulty.gflops, &extended, time) >= plain, "round %d", round);
        ck_assert_msg(grade_of(faulty, &rule, time).score <= plain, "round %d", round);
    }
}
END_TEST

static void ranks_check(const struct grade *grades)
{
    for (int i = 0; i < CLASS_SIZE; i++) {
        ck_assert((grades[i].rank > 0) ==
                  (grades[i].verdict == VERDICT_PASSED && !grades[i].late.past_cutoff));
        if (grades[i].rank == 0)
            continue;
        ck_assert_int_le(grades[i].rank, i + 1);
        ck_assert(grades[i].speed.high >= grades[grades[i].rank - 1].speed.low);
        ck_assert(i == 0 || (grades[i - 1].rank > 0 && grades[i - 1].rank <= grades[i].rank &&
                             grades[i - 1].speed.gflops >= grades[i].speed.gflops));
    }
}

START_TEST(the_order_of_input_changes_nothing)
{
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS / 20; round++) {
        book_draw(&seed);
        struct late_rule rule = rule_draw(&seed);
        struct grade first[CLASS_SIZE];
        struct grade second[CLASS_SIZE];
        for (int i = 0; i < CLASS_SIZE; i++) {
            struct classmate_result stated = {
                test_format("s%d", i), 50 + random_below(&seed, 20) * 0.5,
                random_below(&seed, 4) ? NULL : "odd", VERDICT_WRONG_ANSWER};
            first[i] = grade_of(stated, &rule, time_draw(&seed));
            int place = random_below(&seed, i + 1);
            if (place < i)
                second[i] = second[place];
            second[place] = first[i];
        }
        grades_rank(first, CLASS_SIZE);
        grades_rank(second, CLASS_SIZE);
        ranks_check(first);
        for (int i = 0; i < CLASS_SIZE; i++) {
            ck_assert_str_eq(first[i].id, second[i].id);
            ck_assert_int_eq(first[i].rank, second[i].rank);
        }
    }
}
END_TEST

START_TEST(the_late_rule_at_its_edges)
{
    static const struct {
        int64_t after;
        double score;
    } rows[] = {{0, 100},      {900, 100},          {901, 90},         {DAY, 90},
                {DAY + 1, 80}, {3 * DAY + 900, 60}, {3 * DAY + 901, 0}};
    struct late_rule rule = {DUE, DUE + 3 * DAY, 900, 0.1, ""};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct lateness late = lateness_of(&rule, DUE + rows[i].after);
        ck_assert_double_eq_tol(100 * (1 - late.fraction), rows[i].score, 1e-9);
    }
    ck_assert_double_eq(lateness_of(&rule, TIME_NONE).fraction, 0);
    struct late_rule moved = late_rule_extended(&rule, &(struct override){.due = DUE + 5 * DAY});
    ck_assert_int_eq(moved.due, DUE + 5 * DAY);
    ck_assert_int_eq(moved.cutoff, DUE + 8 * DAY);
}
END_TEST

static int64_t in_new_york(const char *text)
{
    int64_t moment = 0;
    struct error error;
    assert_ok(date_parse_deadline(text, "America/New_York", &moment, &error), error);
    return moment;
}

START_TEST(a_day_is_a_day_when_the_clocks_change)
{
    struct late_rule autumn = {in_new_york("2026-10-31 23:59"), in_new_york("2026-11-03 23:59"), 0,
                               0.1, "America/New_York"};
    ck_assert_int_eq(lateness_of(&autumn, in_new_york("2026-11-01 23:59")).days, 1);
    ck_assert_int_eq(lateness_of(&autumn, in_new_york("2026-11-02 00:00")).days, 2);
    const struct override extensions[] = {{.due = TIME_NONE, .extra_seconds = 2 * DAY},
                                          {.due = in_new_york("2026-11-02 23:59")}};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        struct late_rule moved = late_rule_extended(&autumn, &extensions[i]);
        ck_assert_int_eq(moved.due, in_new_york("2026-11-02 23:59"));
        ck_assert_int_eq(moved.cutoff, in_new_york("2026-11-05 23:59"));
    }
    struct late_rule spring = {in_new_york("2026-03-07 23:59"), TIME_NONE, 0, 0.1, autumn.zone};
    ck_assert_int_eq(lateness_of(&spring, in_new_york("2026-03-09 00:30")).days, 2);
}
END_TEST

START_TEST(the_latest_attempt_before_the_cutoff_counts)
{
    const struct attempt_facts stamps[] = {
        {10, HOLDS_KERNEL}, {30, HOLDS_KERNEL}, {20, HOLDS_KERNEL}, {40, HOLDS_NOTHING}};
    ck_assert_uint_eq(attempt_choose(stamps, 4, KEEP_LATEST, TIME_NONE), 1);
    ck_assert_uint_eq(attempt_choose(stamps, 4, KEEP_LATEST, 30), 1);
    ck_assert_uint_eq(attempt_choose(stamps, 4, KEEP_LATEST, 29), 2);
    ck_assert_uint_eq(attempt_choose(stamps, 4, KEEP_LATEST, 9), 4);
    const struct attempt_facts timeless[] = {{TIME_NONE, HOLDS_KERNEL}, {TIME_NONE, HOLDS_KERNEL}};
    ck_assert_uint_eq(attempt_choose(timeless, 2, KEEP_LATEST, 9), 1);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, faster_never_scores_lower);
    tcase_add_test(tests, later_never_scores_higher);
    tcase_add_test(tests, an_extension_or_a_mended_case_never_costs);
    tcase_add_test(tests, the_order_of_input_changes_nothing);
    tcase_add_test(tests, the_latest_attempt_before_the_cutoff_counts);
    tcase_add_test(tests, the_late_rule_at_its_edges);
    tcase_add_test(tests, a_day_is_a_day_when_the_clocks_change);
}
