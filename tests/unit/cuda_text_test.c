/* The pure parts of CUDA's support: rewriting a file, reading PTX and logs, and making a plan. */
#include "harness/inspect/sanitizer_log.h"
#include "harness/plan/cuda_plan.h"
#include "harness/source/cuda_entry.h"
#include "harness/source/cuda_log.h"
#include "harness/source/cuda_names.h"
#include "harness/source/cuda_text.h"
#include "harness/worker/cuda/ptx.h"
#include "tests/support/support.h"

static struct error error;

static const struct {
    const char *text, *for_gxx;
} rewrites[] = {
    {"{ x; f<<<g, b>>>(A); }", "{ x; GEMMGRADE_LAUNCH((f), g, b)(A); }"},
    {"{ x; else ns::f<4, (N > 2)> << <g, N >> 5 >> >(A); }",
     "{ x; else GEMMGRADE_LAUNCH((ns::f<4, (N > 2)> ),  g, N >> 5 ) (A); }"},
    {"{ if (x) (*all[2])<<<g,\nb>>>(); }", "{ if (x) GEMMGRADE_LAUNCH(((*all[2])), g,\nb)(); }"},
    {"{ x; f<T<int>><<<1, 1>>>(); }", "{ x; GEMMGRADE_LAUNCH((f<T<int>>), 1, 1)(); }"},
    {"{ x = 1'024; f<<<g, b>>>(); }", "{ x = 1'024; GEMMGRADE_LAUNCH((f), g, b)(); }"},
    {"{ x; p->f<<<g, b>>>(); }", "{ x; GEMMGRADE_LAUNCH((p->f), g, b)(); }"},
    {"#define AS(g, b) <<<g, b>>>\n", "#define AS(g, b)  + ::gemmgrade::configuration(g, b)\n"},
    {"#define RUN(f) (f)<<<g, b>>>\n", "#define RUN(f) GEMMGRADE_LAUNCH(((f)), g, b)\n"},
    {"cudaLaunchKernel((const void*)f, g);", "cudaLaunchKernel( f, g);"},
    {"extern __shared__ __align__(16) float s[];",
     "   float (&s)[] = ::gemmgrade::dynamic_shared();"},
    {"puts(\"é \xb3\xa1\");", "puts(\"é ??\");"},
    {"__shared__ float s[4]; // <<<", "__shared__ float s[4]; // <<<"},
    {"__launch_bounds__(A * B) f(int) {}",
     "__launch_bounds__(A * B) f(int) {::gemmgrade::launch_bounds(A * B);}"},
    {"__launch_bounds__(8) f(int); g() {}", "__launch_bounds__(8) f(int); g() {}"},
    {"asm volatile(\"a\"\n: \"=r\"(x));", "GEMMGRADE_NEEDS_GPU(\"PTX assembly\") \n ;"},
    {"#include <cuda_runtime.h>\n#include <cmath>\n", " \n#include <cmath>\n"},
    {"int main() {\n#if X\nf<<<1, 1>>>();\n#endif\n}", "int main() {\n#if X\n \n#endif\n}"},
};

START_TEST(cuda_becomes_cpp_on_the_same_lines)
{
    struct buffer out = buffer_with_cap(KIB);
    assert_ok(cuda_text_rewrite(rewrites[_i].text, COMPILER_GXX, &out, &error), error);
    ck_assert_str_eq(buffer_text(&out), rewrites[_i].for_gxx);
    buffer_free(&out);
}
END_TEST

START_TEST(libraries_and_gpu_features_are_known_by_whole_names)
{
    ck_assert_str_eq(cuda_names_library("cub::BlockReduce"), "CUB");
    ck_assert_ptr_null(cuda_names_library("cube = cuter; // cublasSgemm"));
    ck_assert_str_eq(cuda_names_gpu_feature("wmma::fragment"), "wmma");
    ck_assert_ptr_null(cuda_names_gpu_feature("half h = __half2float(__fmaf_rn(x));"));
}
END_TEST

START_TEST(a_librarys_names_are_declared_once_and_the_files_own_are_not)
{
    struct buffer out = buffer_with_cap(KIB);
    assert_ok(cuda_names_declare("void cublas_like(cublasHandle_t h) { return cublasSgemm(h, "
                                 "CUBLAS_OP_N, CUBLAS_OP_N); } MPI_Comm c; cublas_like(0);",
                                 &out, &error),
              error);
    ck_assert_str_eq(buffer_text(&out), "GEMMGRADE_OWN(cublas_like, \"cuBLAS\")\n"
                                        "GEMMGRADE_HANDLE(cublasHandle_t, \"cuBLAS\")\n"
                                        "GEMMGRADE_FUNCTION(cublasSgemm, \"cuBLAS\")\n"
                                        "GEMMGRADE_CONSTANT(CUBLAS_OP_N, \"cuBLAS\")\n"
                                        "GEMMGRADE_TYPE(MPI_Comm, \"MPI\")\n");
    buffer_free(&out);
}
END_TEST

START_TEST(parameters_lie_where_ptx_aligns_them)
{
    static struct ptx_kernels kernels;
    char name[32];
    ptx_read(".visible .entry none()\n{}\n.entry _ZN2ns5tilesILi16EEEvPf(\n.param .u32 a,\n"
             ".param .u64 .ptr .align 1 b,\n.param .u8 c,\n.param .align 16 .b8 d[32],\n"
             ".param .f32 e\n)\n.maxntid 256, 1, 1\n{}",
             &kernels);
    const struct ptx_kernel *kernel = ptx_kernel_find(&kernels, "_ZN2ns5tilesILi16EEEvPf");
    const int offsets[] = {0, 8, 16, 32, 64};
    ck_assert_uint_eq(ptx_kernel_find(&kernels, "none")->packed_bytes, 0);
    ck_assert_uint_eq(kernel->packed_bytes, 68);
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        ck_assert_int_eq(kernel->parameters[i].offset, offsets[i]);
    ptx_name_shown("_ZN2ns5tilesILi16EEEvPf", name, sizeof name);
    ck_assert_str_eq(name, "tiles");
}
END_TEST

static struct assignment assignment;
static struct source source;
static struct unit unit;

/* Returns the unit's line that is the file's first. */
static int unit_make(const char *text)
{
    struct finding place;
    int line = 1;
    assert_ok(assignment_load("tests/kernels/cuda/assignment.json", &assignment, &error), error);
    assert_ok(source_load_for(&assignment, scratch_write("kernel.cu", text), &source, &error),
              error);
    assert_ok(cuda_unit_assemble(&source, (struct shape){0}, UNIT_FOR_DEVICE, &unit, &error),
              error);
    while (!unit_locate(&unit, line, &place))
        line++;
    return line;
}

static void unit_drop(void)
{
    unit_free(&unit);
    source_free(&source);
}

static const struct {
    const char *text, *call;
} entries[] = {
    {"void sgemm(float *A) {}", "sgemm(A, B, C, M, N, K)"},
    {"__global__ void sgemm(float *A) {}", ""},
    {"#include \"matmul.h\"\nvoid sgemm() {}", "sgemm(A, B, C, M, N, K)"},
    {"__global__ void sgemm() {}\nvoid matmul() {}",
     "matmul_initialize(M, N, K); matmul(A, B, C, M, N, K)"},
    {"#define SGEMM_CALL mine(C, A, B)\nvoid matmul() {}", "mine(C, A, B)"},
};

START_TEST(the_entry_point_is_the_one_that_the_file_defines)
{
    char call[CUDA_CALL_SIZE];
    unit_make(entries[_i].text);
    cuda_call_spell(&source, call, sizeof call);
    ck_assert_str_eq(call, entries[_i].call);
}
END_TEST

static const struct {
    const char *format, *words;
} logs[] = {
    {"unit.cu:%d:5: error: 'x' was not declared in this scope\n", "error: 'x' was not"},
    {"unit.cu(%d): error: identifier \"x\" is undefined\n", "error: identifier \"x\""},
    {"unit.cu:%d:3:   required from here\ndevice.cuh:9:1: error: no match\n", "error: no match"},
    {"unit.cu:%d:10: fatal error: timer.h: No such file or directory\n", "timer.h is not in"},
    {"unit.cu:%d:5: error: 'cudaGraphLaunch' was not declared\n", "cudaGraphLaunch is not among"},
    {"/w/unit.cu:%d: undefined reference to `cudaGraphLaunch'\n", "cudaGraphLaunch is not among"},
};

START_TEST(each_compilers_error_is_placed)
{
    static struct result result;
    result_init(&result);
    const char *log = test_format(logs[_i].format, unit_make("first;\nsecond;\n") + 1);
    assert_ok(cuda_log_explain(&unit, log, true, &result, &error), error);
    ck_assert_int_eq(result.findings[0].line, 2);
    assert_contains(result.findings[0].summary, logs[_i].words);
    result_free(&result);
}
END_TEST

START_TEST(the_sanitizers_log_gives_the_line)
{
    static struct oclgrind_findings found;
    int first = unit_make("first;\nsecond;\n");
    sanitizer_log_read(test_format("========= Invalid __global__ read of size 4 bytes\n"
                                   "=========     at tiles(float *)+0x290 in unit.cu:%d\n"
                                   "=========     by thread (0,3,0) in block (0,4,0)\n",
                                   first + 1),
                       &unit, &found);
    ck_assert_int_eq(found.findings[0].kind, FINDING_STRAY_READ);
    ck_assert_int_eq(found.findings[0].line, 2);
    sanitizer_log_read(test_format("========= Error: Race reported between Write access at f in "
                                   "unit.cu:%d\n=========     and Read access at f in unit.cu:%d\n",
                                   first, first + 1),
                       &unit, &found);
    ck_assert_int_eq(found.verdict, VERDICT_RACE);
    assert_contains(found.findings[0].summary, "another reads");
    assert_contains(found.findings[0].summary, "kernel.cu:2");
    sanitizer_log_read("========= Error: Device not supported\n", &unit, &found);
    ck_assert(found.gave_up && found.count == 0);
    sanitizer_log_read("========= ERROR SUMMARY: 0 errors\n", &unit, &found);
    ck_assert(!found.gave_up && found.verdict == VERDICT_PASSED);
}
END_TEST

#define LAUNCH(...)                            \
    {                                          \
        STEP_LAUNCH, .launch = { __VA_ARGS__ } \
    }
#define ONE .grid = {1, 1, 1}, .block = {1, 1, 1}

static const struct {
    struct cuda_step step;
    const char *words; /* NULL if it is right */
} steps[] = {
    {LAUNCH(ONE, .packed_bytes = 8, .buffers = {MATRIX_C}), NULL},
    {LAUNCH(ONE, .packed_bytes = 8, .buffers = {9}), "damaged"},
    {LAUNCH(ONE, .packed_bytes = 4000), "damaged"},
    {LAUNCH(.grid = {1, 65536, 1}, .block = {1, 1, 1}), "gridDim.y is 65536"},
    {LAUNCH(.grid = {1, 1, 1}, .block = {1, 1, 65}), "blockDim.z is 65"},
    {LAUNCH(ONE, .static_bytes = 4, .dynamic_bytes = 48 * KIB), "may have 49148"},
    {LAUNCH(ONE, .dynamic_bytes = 64 * KIB, .dynamic_bytes_allowed = 64 * KIB), NULL},
    {{STEP_FILL, .to = {MATRIX_C, 16, 16}, .width = 16, .rows = 3}, NULL},
    {{STEP_FILL, .to = {MATRIX_C, 20, 16}, .width = 16, .rows = 3}, "C has only 16"},
    {{STEP_FILL, .to = {MATRIX_C, -4}, .width = 4, .rows = 1}, "before the start"},
    {{STEP_FILL, .to = {MATRIX_C, 0, UINT64_MAX}, .width = 4, .rows = UINT64_MAX}, "C has only"},
    {{STEP_COPY, .to = {MATRIX_A}, .from = {MATRIX_C}, .width = 4, .rows = 1}, "would change A"},
};

START_TEST(a_record_is_checked_as_untrusted)
{
    static struct cuda_record record = {MATRIX_COUNT, .step_count = 1};
    static struct plan plan;
    struct finding fault;
    unit_make("first;\n");
    record.steps[0] = steps[_i].step;
    bool ok =
        cuda_plan_read(&record, (struct shape){4, 4, 4}, &unit, &assignment.limits, &plan, &fault);
    ck_assert_msg(ok == !steps[_i].words, "%s", fault.summary);
    if (!ok)
        assert_contains(fault.summary, steps[_i].words);
}
END_TEST

START_TEST(advice_is_put_into_cudas_words)
{
    char text[100] = "Work-items of a work-group share local memory.";
    language_reword(LANGUAGE_OPENCL, text, sizeof text);
    assert_contains(text, "Work-items");
    language_reword(LANGUAGE_CUDA, text, sizeof text);
    ck_assert_str_eq(text, "Threads of a block share shared memory.");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, unit_drop);
    tcase_add_loop_test(tests, cuda_becomes_cpp_on_the_same_lines, 0, COUNT_OF(rewrites));
    tcase_add_test(tests, libraries_and_gpu_features_are_known_by_whole_names);
    tcase_add_test(tests, a_librarys_names_are_declared_once_and_the_files_own_are_not);
    tcase_add_test(tests, parameters_lie_where_ptx_aligns_them);
    tcase_add_loop_test(tests, the_entry_point_is_the_one_that_the_file_defines, 0,
                        COUNT_OF(entries));
    tcase_add_loop_test(tests, each_compilers_error_is_placed, 0, COUNT_OF(logs));
    tcase_add_test(tests, the_sanitizers_log_gives_the_line);
    tcase_add_loop_test(tests, a_record_is_checked_as_untrusted, 0, COUNT_OF(steps));
    tcase_add_test(tests, advice_is_put_into_cudas_words);
}
