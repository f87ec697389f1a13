/* What a worker does only for a GPU, tried on PoCL: guarded copies, pinning and the run-up. */
#include "harness/check/verify.h"
#include "tests/support/pocl.h"
#include "tests/support/support.h"

#include <sys/mman.h>

/* The large one is pinned. Its C is 16 MiB, and its K keeps it quick. */
static const struct shape small = {24, 16, 5}, large = {2048, 2048, 3};

static struct session session_as_gpu(const char *kernel)
{
    struct session session = {0};
    session.arena = mmap(NULL, layout_of(large).size, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert(session.arena != MAP_FAILED);
    pocl_open(&session, DEVICE_GPU);

    struct signature signature;
    struct buffer text = buffer_with_cap(MIB), log = buffer_with_cap(MIB);
    struct error error;
    buffer_add(&text, test_read(kernel));
    assert_ok(session_build(&session, &text, false, &log, &error) &&
                  session_describe(&session, "sgemm", &signature, &error),
              error);
    buffer_free(&text);
    buffer_free(&log);
    return session;
}

static void shape_bind(struct session *session, struct shape shape)
{
    struct binding binding = {{{ARGUMENT_A}, {ARGUMENT_B}, {ARGUMENT_C}}, MATRIX_COUNT};
    const cl_int sides[] = {shape.m, shape.n, shape.k};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        struct argument *next = &binding.arguments[binding.count++];
        *next = (struct argument){ARGUMENT_SCALAR, sizeof sides[i]};
        memcpy(next->bytes, &sides[i], sizeof sides[i]);
    }
    struct error error;
    assert_ok(session_bind(session, shape, &binding, &error), error);
}

static struct problem timed_launch(struct session *session, struct shape shape, uint64_t key)
{
    struct problem problem = {shape, shape, .input_key = key};
    struct geometry geometry = {2, {8, 8, 1}, {(size_t)shape.n, (size_t)shape.m, 1}};
    struct error error;
    cl_event event;
    uint64_t nanoseconds;
    problem_draw(&problem, session->arena);
    assert_ok(session_load(session, &error) && session_run_up(session, &error) &&
                  session_launch(session, &geometry, &event, &error) &&
                  session_fetch(session, &error) && session_finish(session, &error) &&
                  launch_conclude(event, &nanoseconds, &error),
              error);
    return problem;
}

START_TEST(each_launch_sees_its_own_inputs_whether_pinned_or_not)
{
    struct session session = session_as_gpu("tests/kernels/right.cl");
    const struct shape shapes[] = {small, large, large, small};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        shape_bind(&session, shapes[i]);
        ck_assert_int_eq(session.pin != NULL, shape_equal(shapes[i], large));
        for (uint64_t repeat = 0; repeat < 2; repeat++) {
            struct problem problem = timed_launch(&session, shapes[i], 2 * i + repeat);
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
    struct session session = session_as_gpu(scratch_write(
        "stray.cl", "__kernel void sgemm(__global float *A, __global float *B, __global float *C,\n"
                    "                    int M, int N, int K) { C[M * N + 2] = 0; }\n"));
    shape_bind(&session, large);
    struct problem problem = timed_launch(&session, large, 1);
    struct damage damage;
    ck_assert(problem_find_damage(&problem, &damage));
    ck_assert_int_eq(damage.matrix, MATRIX_C);
    ck_assert_int_eq(damage.index, large.m * large.n + 2);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, each_launch_sees_its_own_inputs_whether_pinned_or_not);
    tcase_add_test(tests, a_stray_write_comes_back_with_the_guard_zone);
}
