/* A race counts if the source has it, and only then; and advice points at the real fault. */
#include "tests/support/harness_run.h"

/* Four work-items share each cell of C. */
#define LAUNCH "#define SGEMM_LOCAL 4, 1, 1\n#define SGEMM_GLOBAL 4, N, M\n"
#define HEAD(name, space)         \
    "kernel void " name "(" space \
    " float *A, global float *B, global float *C, int M, int N, int K) {\n"
#define PART_SUM                                                                       \
    "local float parts[4], total; float sum = 0;\n"                                    \
    "int part = get_local_id(0), column = get_global_id(1), row = get_global_id(2);\n" \
    "for (int k = part; k < K; k += 4) sum += A[row * K + k] * B[k * N + column];\n"
#define BEGIN LAUNCH HEAD("sgemm", "global") PART_SUM
#define SYNC "barrier(CLK_LOCAL_MEM_FENCE);\n"
#define STORE(value) "if (part == 3) C[row * N + column] = " value "; }\n"
#define STORE_PARTS STORE("parts[0] + parts[1] + parts[2] + parts[3]")
#define ADD_ATOMICALLY                                                                  \
    "total = 0;\n" SYNC "float before;\ndo before = total;\n"                           \
    "while (atomic_cmpxchg((local int *)&total, as_int(before), as_int(before + sum)) " \
    "!= as_int(before));\n"

static const struct {
    const char *kernel, *verdict, *says, *shape;
} kernels[] = {
    {BEGIN "parts[part] = sum;\n" SYNC "if (part == 3) total = 0;\n"
           "for (int i = 0; i < get_local_size(0); i++) if (part == 3) total += parts[i];\n" STORE(
               "total"),
     "passed"},
    {BEGIN ADD_ATOMICALLY SYNC STORE("total"), "passed"},
    {BEGIN ADD_ATOMICALLY STORE("total"), "race", "reads it at line 12"},
    {BEGIN "local float4 v[1];\nif (part == 0) v[0].x = sum; if (part == 1) v[0].y = sum;\n"
           "if (part == 1) sum = v[0].y;\nparts[part] = sum;\n" SYNC STORE_PARTS,
     "passed"},
    {"inline int own(void) { return get_local_linear_id() + ctz(1); }\n" BEGIN
     "local atomic_int count; atomic_fetch_add(&count, 1);\nparts[own()] = sum;\n" STORE_PARTS,
     "race"},
    {LAUNCH HEAD("sgemm", "constant") PART_SUM "parts[part] = sum;\n" STORE_PARTS, "race", NULL,
     "130x1x130"},
    {BEGIN "parts[part] = sum;\n#ifdef __SPIR__\n" SYNC "#endif\n" STORE_PARTS, "race"},
    {LAUNCH HEAD("inner", "global") PART_SUM
     "parts[part] = sum;\n" STORE_PARTS HEAD("sgemm", "global") "inner(A, B, C, M, N, K); }",
     "race"},
    {HEAD("inner", "global") PART_SUM "parts[part] = sum;\n" STORE_PARTS HEAD(
         "outer",
         "global") "inner(A, B, C, M, N, K); }\n"
                   "SGEMM_HOST { SGEMM_LAUNCH(inner, (4, N, M), (4, 1, 1), A, B, C, M, N, K); }",
     "race", "In step 1 (inner)"},
    {BEGIN "parts[part] = sum;\n" SYNC "total = parts[0] + parts[1] + parts[2] + parts[3];\n" SYNC
           "async_work_group_copy(C + row * N + column, &total, 1, 0); }",
     "race", "kernel.cl:11: This copy is never waited for"},
    {BEGIN "local float a[1];\nevent_t copy = async_work_group_copy(a, A + row * K, 1, 0);\n" SYNC
           "parts[part] = sum + (part ? 0 : a[0] - A[row * K]);\n" SYNC
           "wait_group_events(1, &copy);\n" STORE_PARTS,
     "race", "kernel.cl:8: C depends on when"},
};

static struct tested kernel_test(const char *kernel, const char *shape)
{
    const char *cases = case_with("odd", shape ? shape : "2x3x9", ", \"inspect\": true");
    return harness_test(scratch_write("kernel.cl", kernel), "--assignment",
                        assignment_with(cases, ""));
}

START_TEST(a_race_counts_exactly_if_the_source_has_it)
{
    struct tested tested = kernel_test(kernels[_i].kernel, kernels[_i].shape);
    assert_verdict(tested, kernels[_i].verdict);
    assert_lacks(tested.finished.out, "inspected");
    if (kernels[_i].says)
        assert_contains(tested.finished.out, kernels[_i].says);
}
END_TEST

#define CELL_BY_CELL(name, b)                                  \
    HEAD(name, "global")                                       \
    "int column = get_global_id(0), row = get_global_id(1);\n" \
    "if (row >= M || column >= N) return;\nfloat sum = 0;\n"   \
    "for (int k = 0; k < K; k++) sum += A[row * K + k] * " b ";\nC[row * N + column] = sum; }\n"

static const struct {
    const char *kernel, *says, *never_says;
} misleading[] = {
    {"#define SGEMM_LOCAL 4, 4\n#define SGEMM_GLOBAL M, N\n" CELL_BY_CELL("sgemm",
                                                                          "B[k * N + column]"),
     "SGEMM_GLOBAL M, N\n\n    // The launch that passes:\n    #define SGEMM_LOCAL  4, 4\n    "
     "#define SGEMM_GLOBAL N, M\n",
     "never written"},
    {CELL_BY_CELL(
         "dots", "B[k * N + column]") "SGEMM_HOST {\nSGEMM_FILL(C, M * N, 0);\n"
                                      "SGEMM_LAUNCH(\"dots\", (M, N), (4, 4), A, B, C, M, N, K); }",
     "kernel.cl:9: In step 2 (dots): The fault is in the launch. At 5×17×3 (M×N×K) it has 8×20 "
     "work-items in groups of 4×4, and fails. The plan passes with 20×8",
     "Wrong at"},
    {CELL_BY_CELL("dots", "B[k * N + column]") "SGEMM_HOST {\n"
                                               "SGEMM_LAUNCH(dots, (CEIL_DIV(N, 8), CEIL_DIV(M, "
                                               "8)), (8, 8), A, B, C, M, N, K); }",
     "The plan passes with 24×8 work-items", "never written"},
    {"#define SGEMM_LOCAL 4, 4\n#define SGEMM_GLOBAL N, M\nkernel void turn() {}\n" CELL_BY_CELL(
         "sgemm", "B[column * K + k]"),
     "kernel.cl:3: The kernel turn was never launched", "xxxx"},
    {"#define SGEMM_LOCAL 4, 4\n#define SGEMM_GLOBAL N, M\n" CELL_BY_CELL(
         "sgemm", "(column + 4 <= N ? (*(volatile global float4 *)(B + k * N + (column & "
                  "~3)))[column & 3] : B[k * N + column])"),
     "vload4", "cut short"},
};

START_TEST(advice_points_at_the_fault)
{
    struct tested tested = kernel_test(misleading[_i].kernel, "5x17x3");
    assert_contains(tested.finished.out, misleading[_i].says);
    assert_lacks(tested.finished.out, misleading[_i].never_says);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_race_counts_exactly_if_the_source_has_it, 0, COUNT_OF(kernels));
    tcase_add_loop_test(tests, advice_points_at_the_fault, 0, COUNT_OF(misleading));
}
