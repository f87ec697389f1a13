/* The text that Oclgrind is given, and what the device's compiler is asked to make it. */
#include "harness/inspect/simulated_unit.h"
#include "harness/source/device_macros.h"
#include "tests/support/sources.h"

static const char *simulated_text(const struct source *source)
{
    struct unit unit;
    struct error error;
    assert_ok(simulated_unit_assemble(source, (struct shape){3, 5, 7}, UNIT_FOR_OCLGRIND,
                                      (struct unit_frame){0}, &unit, &error),
              error);
    ck_assert_int_eq(text_line_at(unit.text.data, unit.text.length), unit.line_count + 1);
    return test_keep(unit.text.data);
}

static const struct {
    const char *kernel, *has, *lacks;
} rewritings[] = {
    {"void f() { uint a = as_uint(*p), b; do { b = a; a = atomic_cmpxchg(p, b, 1); } while (a); }",
     "a = as_uint(gemmgrade_load(&*p)), b;"},
    {"void f() { u.x = t[i][j]; sum = t[i][j]; atomic_cmpxchg(p, u.y, as_int(sum)); }",
     "u.x = gemmgrade_load(&t[i][j]); sum = t[i][j];"},
    {"void f() { atomic_cmpxchg(p, old, 1); }\nvoid g() { old = *p; }", "old = *p;"},
    {"kernel void f() {\nif (a) { local float t[4]; t[0] = s.t; }\nelse { local int t; local int "
     "*p; } }",
     "{local float t_gemmgrade6 [ 4 ] ;local int t_gemmgrade25 ;\nif (a) {    t_gemmgrade6[0] = "
     "s.t; }"},
    {"#if A\nkernel void f() {\n#else\nkernel void f() { {}\n#endif\n; local int t; }",
     "; local int t; }"},
    {"void f() { get_local_linear_id(); }", "size_t get_local_linear_id", "get_global_linear_id"},
    {"int get_local_linear_id() { return 0; }", "", "size_t get_local_linear_id"},
};

START_TEST(only_what_oclgrind_needs_is_changed)
{
    const char *text = simulated_text(test_source(rewritings[_i].kernel));
    assert_contains(text, rewritings[_i].has);
    if (rewritings[_i].lacks)
        assert_lacks(text, rewritings[_i].lacks);
}
END_TEST

static const char *question_for(const char *kernel)
{
    struct buffer question = buffer_with_cap(UNIT_LARGEST);
    struct error error;
    assert_ok(device_macros_ask(test_source(kernel), &question, &error), error);
    return question.data ? test_keep(question.data) : "";
}

START_TEST(the_device_is_asked_only_about_macros_that_may_be_its_own)
{
    ck_assert_str_eq(question_for("#define TILE 8\n#if TILE > 4 && SGEMM_M\n#endif"), "");
    const char *question = question_for("#define WIDE __AVX2__\n#if WIDE\n#endif");
    assert_contains(question, "#ifdef __AVX2__");
    assert_lacks(question, "WIDE");
}
END_TEST

START_TEST(the_simulator_takes_the_devices_side_unless_that_has_assembly)
{
    static const char log[] =
        "<kernel>:4:9: warning: gemmgrade-macro __NV =120 [-W#pragma-messages]\n"
        "#pragma message(\"gemmgrade\" \"-macro __NV =\" SPELLED(__NV))\n"
        "warning: a.cl:9:9: gemmgrade-macro __SPIR__ !\n";
    struct source source = *test_source(_i ? "#if __NV\nasm();\n#endif" : "#if __NV\n#endif");
    ck_assert(!device_macros_learn(&source, "error: this text is only a question"));
    ck_assert(device_macros_learn(&source, log));
    ck_assert_str_eq(test_keep(source.device_macros.data),
                     "#undef __NV\n#define __NV 120\n#undef __SPIR__\n");
    ck_assert((strstr(simulated_text(&source), "#define __NV") == NULL) == _i);
}
END_TEST

/* The PoCL that CI has lacks these functions, so Oclgrind is given them directly. */
START_TEST(a_groups_collective_functions_give_their_values)
{
    const char *kernel =
        simulated_text(test_source("kernel void k(global int *out) { int i = get_global_id(0);\n"
                                   "out[i] = work_group_reduce_add(i + 0.5f) * 1000 + "
                                   "work_group_scan_exclusive_add(1) * 100 +\n"
                                   "work_group_broadcast(i, 1) * 10 + work_group_any(i == 7); }"));
    const char *launch = test_format("%s\nk\n8 1 1\n4 1 1\n<size=32 fill=0 dump>\n",
                                     scratch_write("simulated.cl", kernel));
    g_autofree char *program = g_find_program_in_path("oclgrind-kernel");
    ck_assert_ptr_nonnull(program);
    struct finished run = test_run(program, "--data-races", scratch_write("k.sim", launch));
    assert_lacks(run.err, "race");
    assert_contains(run.out, "out[3] = 8310\n  out[4] = 24051");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, only_what_oclgrind_needs_is_changed, 0, COUNT_OF(rewritings));
    tcase_add_test(tests, the_device_is_asked_only_about_macros_that_may_be_its_own);
    tcase_add_loop_test(tests, the_simulator_takes_the_devices_side_unless_that_has_assembly, 0, 2);
    tcase_add_test(tests, a_groups_collective_functions_give_their_values);
}
