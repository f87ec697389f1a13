/* Inference against a device that only records what it is asked: e2e/launch_test.c has a real one.
 */
#include "harness/base/random.h"
#include "harness/infer/infer.h"
#include "tests/support/sources.h"

struct device_script {
    struct declaration declaration;
    struct trial answer;
    struct geometry last;
};

static struct trial scripted_launch(void *context, const struct geometry *geometry)
{
    struct device_script *script = context;
    script->last = *geometry;
    ck_assert_uint_le(geometry->local[0] * geometry->local[1] * geometry->local[2], 1024);
    return script->answer;
}

static struct inferred infer(const struct source *source, struct device_script *script)
{
    struct signature signature = {.found = true, .parameter_count = 6};
    const int sizes[] = {inference_shape.m, inference_shape.n, inference_shape.k};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        signature.parameters[i].space = SPACE_GLOBAL;
        script->declaration.scalars[i].whole = sizes[i];
    }
    script->declaration.scalar_count = COUNT_OF(sizes);
    text_copy(script->declaration.kernel, sizeof script->declaration.kernel, "sgemm");
    struct inference inference = {
        {source, &script->declaration, &signature, inference_shape}, scripted_launch, script};
    struct inferred inferred = {0};
    struct error error;
    assert_ok(launch_infer(&inference, &inferred, &error), error);
    return inferred;
}

static const struct source *fixture(const char *name)
{
    return test_source_at(test_format(LAUNCH_KERNELS "%s.cl", name));
}

static const char *const first_guesses[][3] = {
    {"columns-first", "32, 8", "N, M"},
    {"column-major", "32, 8", "M, CEIL_DIV(N, 4)"},
    {"flat-blocks", "64", "CEIL_DIV(M, 4) * CEIL_DIV(N, 4)"},
    {"flat-cells", "64", "M * N"},
    {"flat-tiles", "256", "CEIL_DIV(M, 16) * CEIL_DIV(N, 16) * 256"},
    {"grid-stride", "32, 8", "N, M"},
    {"group-per-cell", "8, 1", "N * 8, M"},
    {"interleaved-rows", "1, 32", "CEIL_DIV(M, 4), N"},
    {"long-strips", "8, 4", "M, CEIL_DIV(N, 32)"},
    {"padded-tiles", "24, 24", "N, M"},
    {"register-block", "128, 1", "CEIL_DIV(N, 64) * 128, CEIL_DIV(M, 128)"},
    {"shares-by-size", "32, 8", "N, CEIL_DIV(M, 8)"},
    {"tile-56", "8, 56", "CEIL_DIV(M, 7), N"},
    {"vector-pointers", "32, 4", "M, CEIL_DIV(N, 8)"},
    {"whole-rows", "64", "M"},
};

START_TEST(the_first_guess_is_the_intended_launch_and_stands_if_the_kernel_is_wrong)
{
    struct device_script script = {.answer = {TRIAL_WRONG, 1, 0}};
    struct inferred inferred = infer(fixture(first_guesses[_i][0]), &script);
    ck_assert(!inferred.right);
    ck_assert_str_eq(inferred.record.local, first_guesses[_i][1]);
    ck_assert_str_eq(inferred.record.global, first_guesses[_i][2]);
    ck_assert_int_le(inferred.record.trials, 3);
}
END_TEST

static const char *const coalescing[][2] = {
    {"row = get_global_id(0), column = get_global_id(1); if (row >= M || column >= N) return;",
     "1, 128"},
    {"row = get_global_id(0), column = get_global_id(1);", "1, 32"},
    {"row = get_global_id(1), column = get_global_id(0);", "16, 16"},
};

START_TEST(a_free_size_coalesces_and_stays_short_without_edge_checks)
{
    struct device_script script = {.answer = {TRIAL_RIGHT, 1, 1}};
    const char *kernel = test_format("kernel void sgemm(global float *A, global float *B, global "
                                     "float *C, int M, int N, int K) {"
                                     "int %s float sum = 0; for (int k = 0; k < K; k++) sum += "
                                     "A[row * K + k] * B[k * N + column];"
                                     "C[row * N + column] = sum; }",
                                     coalescing[_i][0]);
    ck_assert_str_eq(infer(test_source(kernel), &script).record.local, coalescing[_i][1]);
}
END_TEST

START_TEST(a_rule_rounds_up_to_whole_tiles)
{
    struct device_script script = {.answer = {TRIAL_RIGHT, 1, 1}};
    struct inferred inferred = infer(fixture("tile-56"), &script);
    ck_assert(inferred.right && inferred.record.trials == 1);
    struct declaration declaration = {0};
    launch_rule_apply(&inferred.rule, (struct shape){57, 1, 9}, &declaration);
    ck_assert_uint_eq(declaration.geometry.global[0], 16);
    ck_assert_uint_eq(declaration.geometry.global[1], 56);
}
END_TEST

START_TEST(a_declared_half_is_kept)
{
    struct device_script local = {
        .declaration = {.has_local = true, .geometry = {2, {8, 2, 1}, {1, 1, 1}}}};
    ck_assert_str_eq(infer(fixture("shares-by-size"), &local).record.global,
                     "CEIL_DIV(N, 4), CEIL_DIV(M, 32)");
    struct device_script global = {
        .declaration = {.has_global = true, .geometry = {2, {1, 1, 1}, {512, 24, 1}}}};
    ck_assert_str_eq(infer(fixture("shares-by-size"), &global).record.local, "32, 4");
}
END_TEST

static const struct {
    struct trial answer;
    int most;
} bounds[] = {
    {{TRIAL_ABORTED}, 1},
    {{TRIAL_TIMED_OUT}, 2},
    {{TRIAL_STRAYED}, 7},
    {{TRIAL_WRONG, 5040.0 / (384 * 512), 5040.0 / (384 * 512)}, TRIALS_MOST},
};

START_TEST(trials_are_bounded_when_nothing_can_be_read)
{
    struct device_script script = {.answer = bounds[_i].answer};
    ck_assert_int_eq(infer(fixture("required-size"), &script).record.trials, bounds[_i].most);
}
END_TEST

/* Few work-group sizes are considered when one is declared, which keeps this quick. */
START_TEST(damaged_text_still_gets_a_launch)
{
    static const char marks[] = "(){}[];*&?:=#-/,09 \n";
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 10; round++) {
        char *text = test_keep(g_strdup(fixture(first_guesses[_i][0])->files[0].text.data));
        for (int i = 0; i < 6; i++)
            text[random_below(&seed, (int)strlen(text))] =
                marks[random_below(&seed, sizeof marks - 1)];
        struct device_script script = {
            .declaration = {.has_local = true, .geometry = {2, {8, 4, 1}, {1, 1, 1}}}};
        infer(test_source(text), &script);
        ck_assert_uint_ge(script.last.global[0], 8);
    }
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests,
                        the_first_guess_is_the_intended_launch_and_stands_if_the_kernel_is_wrong, 0,
                        COUNT_OF(first_guesses));
    tcase_add_loop_test(tests, a_free_size_coalesces_and_stays_short_without_edge_checks, 0,
                        COUNT_OF(coalescing));
    tcase_add_test(tests, a_rule_rounds_up_to_whole_tiles);
    tcase_add_test(tests, a_declared_half_is_kept);
    tcase_add_loop_test(tests, trials_are_bounded_when_nothing_can_be_read, 0, COUNT_OF(bounds));
    tcase_add_loop_test(tests, damaged_text_still_gets_a_launch, 0, COUNT_OF(first_guesses));
}
