/* Reading a declaration, and binding its values to a kernel's arguments. */
#include "harness/plan/declared_launch.h"
#include "tests/support/sources.h"

#define MATRICES "float* A,float* B,float* C,"

static const struct shape shape = {67, 45, 29};

/* An answer that names the kernel, and declares nothing else. */
static struct plan_answer answer_naming(const char *kernel)
{
    struct plan_answer answer = {0};
    for (size_t i = 0; kernel[i]; i++)
        answer.words[PLAN_AT_NAME + i] = (unsigned char)kernel[i];
    return answer;
}

START_TEST(the_global_size_is_rounded_up)
{
    struct plan_answer answer = answer_naming("sgemm");
    memcpy(answer.words + PLAN_AT_LOCAL, (int64_t[]){2, 16}, 2 * sizeof(int64_t));
    memcpy(answer.words + PLAN_AT_GLOBAL, (int64_t[]){3, 67, 45}, 3 * sizeof(int64_t));
    struct declaration declaration;
    struct finding fault;
    ck_assert(declaration_read(&answer, shape, &declaration, &fault));
    ck_assert_int_eq(declaration.geometry.dimensions, 2);
    ck_assert_mem_eq(declaration.geometry.local, ((size_t[]){16, 1, 1}),
                     sizeof declaration.geometry.local);
    ck_assert_mem_eq(declaration.geometry.global, ((size_t[]){80, 45, 1}),
                     sizeof declaration.geometry.global);
}
END_TEST

static const struct {
    const char *kernel;
    int at;
    int64_t words[2];
    const char *summary;
} bad_answers[] = {
    {"M % 32 ? slow : fast", PLAN_AT_LOCAL, {0}, "not an expression"},
    {"sgemm", PLAN_AT_LOCAL, {5, 1}, "SGEMM_LOCAL must be one to three"},
    {"sgemm", PLAN_AT_LOCAL, {INT64_MIN, 1}, "SGEMM_LOCAL must be one to three"},
    {"sgemm", PLAN_AT_GLOBAL, {2, 0}, "CEIL_DIV"},
    {"sgemm", PLAN_AT_GLOBAL, {2, INT64_MAX}, "must be from 1"},
    {"sgemm", PLAN_AT_PAD, {2, 32}, "SGEMM_PAD must be three"},
    {"sgemm", PLAN_AT_PAD, {4, PAD_LARGEST + 1}, "must be from 1 to 4096"},
    {"sgemm", PLAN_AT_WHOLES, {1000}, "at most 29"},
};

START_TEST(a_bad_answer_is_explained)
{
    struct plan_answer answer = answer_naming(bad_answers[_i].kernel);
    memcpy(answer.words + bad_answers[_i].at, bad_answers[_i].words, sizeof bad_answers[_i].words);
    struct declaration declaration;
    struct finding fault;
    ck_assert(!declaration_read(&answer, shape, &declaration, &fault));
    assert_contains(fault.summary, bad_answers[_i].summary);
}
END_TEST

/* `list` is "TYPE NAME,TYPE NAME", or NULL for no such kernel. A name "shared" is __local. */
static struct signature signature_of(const char *list)
{
    struct signature signature = {.found = list, .kernels = "matmul;pad;" PLAN_KERNEL};
    char **words = g_strsplit_set(list ? list : "", " ,", -1);
    for (char **word = words; word[0] && word[1]; word += 2) {
        struct parameter *parameter = &signature.parameters[signature.parameter_count++];
        text_copy(parameter->type, sizeof parameter->type, word[0]);
        text_copy(parameter->name, sizeof parameter->name, word[1]);
        if (strchr(word[0], '*'))
            parameter->space = strcmp(word[1], "shared") == 0 ? SPACE_LOCAL : SPACE_GLOBAL;
    }
    g_strfreev(words);
    return signature;
}

/* NULL if it binds; else the fault's line, summary and detail. */
static const char *bind_to(const char *list, struct step *step)
{
    struct plan_answer answer = answer_naming("sgemm");
    struct signature signature = signature_of(list);
    struct declaration declaration;
    struct finding fault;
    struct buffer detail = buffer_with_cap(KIB);
    const struct source *source = test_source("typedef unsigned long big; typedef big size; "
                                              "typedef double real;\nkernel void sgemm() {}");
    ck_assert(declaration_read(&answer, shape, &declaration, &fault));
    bool bound = declared_launch_bind(&signature, &declaration, source, step, &fault, &detail);
    const char *text = test_format("%d: %s\n%s", fault.line, fault.summary, buffer_text(&detail));
    buffer_free(&detail);
    return bound ? NULL : text;
}

START_TEST(values_take_each_arguments_type)
{
    struct step step;
    ck_assert_ptr_null(bind_to("size M,float4* A,ushort N,float* B,float K,float* C", &step));
    const struct argument *arguments = step.arguments;
    ck_assert(arguments[1].buffer == MATRIX_A && arguments[5].buffer == MATRIX_C);
    ck_assert(arguments[0].size == 8 && arguments[2].size == 2 && arguments[4].size == 4);
    ck_assert_mem_eq(arguments[0].bytes, &(uint64_t){67}, 8);
    ck_assert_mem_eq(arguments[2].bytes, &(uint16_t){45}, 2);
    ck_assert_mem_eq(arguments[4].bytes, &(float){29}, 4);
}
END_TEST

static const char *const bad_signatures[][3] = {
    {NULL, "has: matmul, pad.", "#define SGEMM_KERNEL matmul\n"},
    {MATRICES "int M,int N,int K,int edge", "value for edge.", "SCALARS M, N, K, 0 /* edge */\n"},
    {MATRICES "float alpha,int m,int k,int n,int ldc", "alpha, ldc", "SCALARS 1.0f, M, K, N, N\n"},
    {MATRICES "int h,int w,int d,int flag", "2: sgemm takes more", "M, N, K, 0 /* flag */\n"},
    {MATRICES "int N", "takes 1 of the three", "SCALARS N\n"},
    {MATRICES "float* shared", "shared is a __local pointer", "__local float shared["},
    {MATRICES "float* D", "but it takes 4", "__kernel void sgemm("},
    {"real* A", "A points to double", "float"},
    {MATRICES "int2 M,int N,int K", "M has type int2", "int"},
};

START_TEST(a_bad_signature_is_explained)
{
    struct step step;
    const char *text = bind_to(bad_signatures[_i][0], &step);
    ck_assert_ptr_nonnull(text);
    assert_contains(text, bad_signatures[_i][1]);
    assert_contains(text, bad_signatures[_i][2]);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, the_global_size_is_rounded_up);
    tcase_add_loop_test(tests, a_bad_answer_is_explained, 0, COUNT_OF(bad_answers));
    tcase_add_test(tests, values_take_each_arguments_type);
    tcase_add_loop_test(tests, a_bad_signature_is_explained, 0, COUNT_OF(bad_signatures));
}
