/* Each named kernel of tests/kernels gets its verdict, and a report that names its fault. */
#include "tests/support/harness_run.h"

#define INSPECTED ", \"inspect\": true"

static const struct {
    const char *kernel, *shape, *more, *verdict;
    const char *says[2];
} faults[] = {
    {"adds-to-c", "9x10x11", "", "wrong-answer", {"adds to C", "Wrong at 1×1×1"}},
    {"transposes-a", "9x10x11", "", "wrong-answer", {"reads A transposed"}},
    {"transposes-b", "9x10x11", "", "wrong-answer", {"reads B transposed", "Wrong at 1×2×2"}},
    {"transposes-c", "9x10x11", "", "wrong-answer", {"stores C transposed"}},
    {"takes-column-major", "9x10x11", "", "wrong-answer", {"all three matrices as transposed"}},
    {"loses-one-term", "9x10x4096", "", "wrong-answer", {"Wrong at 2×2×6"}},
    {"drops-tail-of-k",
     "9x10x19",
     "",
     "wrong-answer",
     {"stops early", "only when K is a multiple of 8."}},
    {"skips-partial-rows",
     "17x16x16",
     "",
     "wrong-answer",
     {"????????????????\n", "only when M is a multiple of 16."}},
    {"mistakes-n-for-k", "9x10x11", "", "wrong-answer", {"when N equals K"}},
    {"writes-nothing",
     "9x10x11",
     "",
     "wrong-answer",
     {"C is never written", "C[0][0] still holds the garbage"}},
    {"writes-zeros", "9x10x11", "", "wrong-answer", {"Every cell of C is zero"}},
    {"writes-nan", "9x10x11", "", "wrong-answer", {"C holds NaN", "Wrong at 4×3×1"}},
    {"rounds-to-tf32", "9x10x4096", "", "wrong-answer", {"reduced precision"}},
    {"splits-into-halves", "16x16x16", "", "passed", {"passed"}},
    {"splits-into-halves", "16x16x16", ", \"inputs\": \"wide\"", "wrong-answer", {"differ widely"}},
    {"one-wrong-element", "512x384x384", "", "wrong-answer", {"C[401][77]", "Wrong at 402×78×1"}},
    {"errors-that-cancel", "512x384x384", "", "wrong-answer", {"C[5][9]"}},
    {"skips-large-shapes", "512x384x384", "", "wrong-answer", {"Wrong at 301×1×1"}},
    {"zeroes-inputs", "1x1x2000", "", "memory-error", {"changed its input: A[0]"}},
    {"writes-past-c", "9x10x11", "", "memory-error", {"writes-past-c.cl:11:", "multiple of 8"}},
    {"reads-past-a",
     "9x10x11",
     INSPECTED,
     "memory-error",
     {"reads-past-a.cl:10:", "A[row * K + K]"}},
    {"writes-far-away", "1x1x2000", "", "crashed", {"Segmentation fault"}},
    {"races-between-tiles",
     "129x131x133",
     INSPECTED,
     "race",
     {"races-between-tiles.cl:1", "barrier"}},
    {"races-in-fast-path", "384x256x128", INSPECTED, "race", {"races-in-fast-path.cl:1"}},
    {"fences-global-only",
     "9x10x11",
     INSPECTED,
     "race",
     {"only.cl:15: CLK_GLOBAL_MEM_FENCE does not"}},
    {"sums-in-integer",
     "9x10x11",
     "",
     "wrong-answer",
     {"integer.cl:12: warning", "must be a float"}},
    {"returns-before-barrier", "9x10x11", INSPECTED, "race", {"barrier"}},
    {"group-too-large", "9x10x11", "", "launch-error", {"128×128×1 is more than"}},
    {"does-not-compile",
     "9x10x11",
     "",
     "build-error",
     {"does-not-compile.cl:13", "'summ'; did you mean 'sum'?\n"}},
};

START_TEST(a_fault_gets_its_verdict_and_its_cause)
{
    const char *assignment =
        assignment_with(case_with("odd", faults[_i].shape, faults[_i].more), "");
    struct tested tested = harness_test(test_format("tests/kernels/%s.cl", faults[_i].kernel),
                                        "--assignment", assignment, "--seed", "5eed");
    assert_verdict(tested, faults[_i].verdict);
    assert_exit(tested.finished, strcmp(tested.verdict, "passed") != 0);
    for (int i = 0; i < 2 && faults[_i].says[i]; i++)
        assert_contains(tested.finished.out, faults[_i].says[i]);
    ck_assert(!strstr(tested.finished.out, "reduced precision") ==
              !strstr(faults[_i].kernel, "tf32"));
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_gets_its_verdict_and_its_cause, 0, COUNT_OF(faults));
}
