/* The entries here are in the forms that Oclgrind 21.10 prints. */
#include "harness/inspect/oclgrind_log.h"
#include "tests/support/sources.h"

static const struct shape shape = {3, 5, 7};

/* In an entry, @1 and @2 stand for the unit's numbers of the kernel's first two lines. */
#define AT(line) "\tAt line @" #line " (column 3) of input.cl:\n\t  the wrong text\n\t\n"
#define ENTRY(heading, line) \
    "\n" heading             \
    "\n\tKernel: sgemm\n\tEntity: Global(4,2,0) Local(0,2,0) Group(1,0,0)\n\t  x\n" AT(line)
#define RACE(heading, group)                                                              \
    "\n" heading "\n\tKernel: sgemm\n\t\n"                                                \
    "\tFirst entity:  Global(1,0,0) Local(1,0,0) Group(0,0,0)\n\t  %1 = load float\n" AT( \
        2) "\tSecond entity: Global(9,0,0) Local(0,0,0) Group(" group                     \
           ",0,0)\n\t  store float\n" AT(1)
#define LOCAL_RACE RACE("Read-write data race at local memory address 0x1000000000004", "0")
#define DIVERGENCE                                                                    \
    "\nWork-group divergence detected (barrier)\n\tKernel:     sgemm\n\tWork-group: " \
    "(0,0,0)\n\tOnly 3 out of 4 work-items executed barrier\n\t  call\n" AT(2)

static const struct {
    const char *log;
    enum verdict verdict;
    size_t count;
    int line;
    const char *summary;
} logs[] = {
    {ENTRY("Invalid read of size 4 at global memory address 0x1000000000058", 2),
     VERDICT_MEMORY_ERROR, 1, 2, "(4,2,0) reads A[22], 2 past the end of A, which has 3×7"},
    {ENTRY("Invalid read of size 4 at global memory address 0x1fffffffffffc", 1),
     VERDICT_MEMORY_ERROR, 1, 1, "reads B[-1], 1 before the start"},
    {ENTRY("Invalid write of size 16 at global memory address 0x3000000000030", 1),
     VERDICT_MEMORY_ERROR, 1, 1, "writes C[15], 1 past the end"},
    {ENTRY("Invalid read of size 4 at global memory address 0x11000000000000", 1),
     VERDICT_MEMORY_ERROR, 1, 1, "outside A, B and C"},
    {ENTRY("Invalid read of size 4 at private memory address 0x10000000c", 1), VERDICT_MEMORY_ERROR,
     1, 1, "a private array, at float 3"},
    {ENTRY("Invalid memory load - source pointer is not aligned to the pointed type", 1),
     VERDICT_MEMORY_ERROR, 1, 1, "vload4"},
    {LOCAL_RACE ENTRY("Invalid write of size 4 at local memory address 0x1000000000010", 2),
     VERDICT_MEMORY_ERROR, 2, 2, "a __local array, at float 4"},
    {"Invalid read of size 4 at global memory address 0x1000000000058\n\tKernel: sgemm\n"
     "\tEntity: Group(1,2,0)\n\t  x\n" AT(2),
     VERDICT_MEMORY_ERROR, 1, 2, "Work-group (1,2,0) reads A[22]"},
    {LOCAL_RACE LOCAL_RACE, VERDICT_RACE, 1, 1,
     "at line 1 while work-item (1,0,0) reads it at line 2. A barrier is needed"},
    {RACE("Write-write data race at global memory address 0x300000000000a", "1"), VERDICT_RACE, 1,
     1, "C[2] at line 1 while work-item (1,0,0) writes it at line 2. They are in different"},
    {LOCAL_RACE DIVERGENCE DIVERGENCE, VERDICT_RACE, 1, 2, "Only 3 of a group's 4"},
    {ENTRY("Index (5) exceeds static array size (4)", 1) "1000 errors generated", VERDICT_PASSED},
    {"", VERDICT_PASSED},
};

static struct oclgrind_findings log_read(const char *text)
{
    const struct unit *unit = test_unit(test_source("first\nsecond\n"), shape);
    GString *log = g_string_new(text);
    g_string_replace(log, "@1", test_format("%d", test_unit_line(unit, "first")), 0);
    g_string_replace(log, "@2", test_format("%d", test_unit_line(unit, "second")), 0);
    static struct plan plan;
    plan_init(&plan, shape);
    struct oclgrind_findings found;
    oclgrind_log_read(test_keep(g_string_free(log, FALSE)), unit, &plan, &found);
    return found;
}

START_TEST(each_fault_is_told_once_with_its_root_cause_first)
{
    struct oclgrind_findings found = log_read(logs[_i].log);
    ck_assert(!found.gave_up && !found.lacks_lines);
    ck_assert_int_eq(found.verdict, logs[_i].verdict);
    ck_assert_uint_eq(found.count, logs[_i].count);
    if (found.count > 0) {
        ck_assert_int_eq(found.findings[0].line, logs[_i].line);
        ck_assert_str_eq(found.findings[0].source, logs[_i].line == 1 ? "first" : "second");
        assert_contains(found.findings[0].summary, logs[_i].summary);
    }
}
END_TEST

START_TEST(one_missing_barrier_is_one_finding)
{
    GString *other_writer = g_string_new(LOCAL_RACE);
    g_string_replace(other_writer, "@1", "@2", 0);
    const char *log = test_format("%s%s", LOCAL_RACE, other_writer->str);
    g_string_free(other_writer, TRUE);
    ck_assert_uint_eq(log_read(log).count, 1);
}
END_TEST

START_TEST(a_lost_line_is_not_borrowed_from_the_other_access)
{
    GString *log = g_string_new(LOCAL_RACE);
    g_string_replace(log, AT(2), "\tDebugging information not available.\n", 0);
    struct oclgrind_findings found = log_read(test_keep(g_string_free(log, FALSE)));
    ck_assert(found.lacks_lines);
    assert_contains(found.findings[0].summary, "reads it at an unknown line");
}
END_TEST

START_TEST(oclgrinds_own_failure_fails_nobody)
{
    struct oclgrind_findings found =
        log_read("\nOCLGRIND FATAL ERROR (WorkItem.cpp:1)\nUnsupported instruction: freeze\n");
    ck_assert(found.gave_up);
    ck_assert_int_eq(found.verdict, VERDICT_PASSED);
}
END_TEST

START_TEST(a_log_cut_short_keeps_its_verdict)
{
    const char *log = LOCAL_RACE;
    for (int length = 30; length < (int)strlen(log); length += 7)
        ck_assert_int_eq(log_read(test_format("%.*s", length, log)).verdict, VERDICT_RACE);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, each_fault_is_told_once_with_its_root_cause_first, 0,
                        COUNT_OF(logs));
    tcase_add_test(tests, one_missing_barrier_is_one_finding);
    tcase_add_test(tests, a_lost_line_is_not_borrowed_from_the_other_access);
    tcase_add_test(tests, oclgrinds_own_failure_fails_nobody);
    tcase_add_test(tests, a_log_cut_short_keeps_its_verdict);
}
