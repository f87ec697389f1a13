/* What the OpenCL back end does only for a GPU, tried on PoCL: guarded copies, pinning and the
 * run-up. */
#include "harness/check/verify.h"
#include "tests/support/pocl.h"
#include "tests/support/support.h"

#include <sys/mman.h>

/* The large one is pinned. Its C is 16 MiB, and its K keeps it quick. */
static const struct shape small = {24, 16, 5}, large = {2048, 2048, 3};

static struct opencl_state state;

static void build_as(enum device_type type, const char *kernel)
{
    char *arena = mmap(NULL, layout_of(large).size, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(arena != MAP_FAILED);
    pocl_open(&state, type, arena);

    struct buffer text = buffer_with_cap(MIB), log = buffer_with_cap(MIB);
    struct error error;
    buffer_add(&text, test_read(kernel));
    assert_ok(opencl_back_end.build(&state, &text, false, &log, &error), error);
    buffer_free(&text);
    buffer_free(&log);
}

static void shape_bind(struct shape shape)
{
    static struct plan plan;
    plan_init(&plan, shape);
    struct step *step = &plan.steps[plan.step_count++];
    *step = (struct step){.kernel = "sgemm",
                          .geometry = {2, {8, 8, 1}, {(size_t)shape.n, (size_t)shape.m, 1}},
                          .argument_count = 6};
    const cl_int sides[] = {shape.m, shape.n, shape.k};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        step->arguments[i] = (struct argument){ARGUMENT_BUFFER, .buffer = i};
        step->arguments[3 + i] = (struct argument){ARGUMENT_SCALAR, .size = sizeof sides[i]};
        memcpy(step->arguments[3 + i].bytes, &sides[i], sizeof sides[i]);
    }
    struct error error;
    assert_ok(opencl_back_end.bind(&state, &plan, &error), error);
}

static struct problem timed_launch(struct shape shape, uint64_t key)
{
    struct problem problem = {shape, shape, .input_key = key};
    struct run_request run = {.step_count = 1, .with_run_up = true};
    struct worker_reply reply;
    struct error error;
    problem_draw(&problem, state.arena);
    assert_ok(opencl_back_end.transfer(&state, TRANSFER_TO_DEVICE, &error) &&
                  opencl_back_end.run(&state, &run, NULL, &reply, &error) &&
                  opencl_back_end.transfer(&state, TRANSFER_FROM_DEVICE, &error),
              error);
    return problem;
}

START_TEST(each_launch_sees_its_own_inputs_whether_pinned_or_not)
{
    build_as(DEVICE_GPU, "tests/kernels/right.cl");
    const struct shape shapes[] = {small, large, large, small};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        shape_bind(shapes[i]);
        ck_assert_int_eq(state.pin != NULL, shape_equal(shapes[i], large));
        for (uint64_t repeat = 0; repeat < 2; repeat++) {
            struct problem problem = timed_launch(shapes[i], 2 * i + repeat);
            struct damage damage;
            struct mismatch worst;
            struct error error;
            ck_assert(!problem_find_damage(&problem, &damage));
            assert_ok(verify_product(&problem, &worst, &error), error);
            ck_assert_double_lt(worst.units, 8);
        }
    }
}
END_TEST

START_TEST(a_stray_write_comes_back_with_the_guard_zone)
{
    build_as(DEVICE_GPU,
             scratch_write(
                 "stray.cl",
                 "__kernel void sgemm(__global float *A, __global float *B, __global float *C,\n"
                 "                    int M, int N, int K) { C[M * N + 2] = 0; }\n"));
    shape_bind(large);
    struct problem problem = timed_launch(large, 1);
    struct damage damage;
    ck_assert(problem_find_damage(&problem, &damage));
    ck_assert_int_eq(damage.buffer, MATRIX_C);
    ck_assert_int_eq(damage.index, large.m * large.n + 2);
}
END_TEST

START_TEST(only_a_buffer_that_is_the_arena_goes_without_transfers)
{
    build_as(_i ? DEVICE_GPU : DEVICE_CPU, "tests/kernels/right.cl");
    shape_bind(small);
    for (size_t i = 0; i < MATRIX_COUNT; i++)
        ck_assert_int_eq(state.buffers[i].is_arena, !_i);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, each_launch_sees_its_own_inputs_whether_pinned_or_not);
    tcase_add_test(tests, a_stray_write_comes_back_with_the_guard_zone);
    tcase_add_loop_test(tests, only_a_buffer_that_is_the_arena_goes_without_transfers, 0, 2);
}
