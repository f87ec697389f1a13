#include "tests/support/classmates.h"
#include "tests/support/support.h"

#include <unistd.h>

#define HOSTILE_NAME "<img src=x onerror=alert(1)> 학생 일"

static const char *class_grade(void)
{
    const char *original = test_keep(classmate_kernel(4));
    scratch_write("class/s1/kernel.cl", original);
    scratch_write("class/s2/kernel.cl", test_keep(kernel_disguised(original, DISGUISE_SURFACE, 1)));
    scratch_write("class/s3/kernel.cl", "// <b>mine</b>\nkernel void sgemm() { oops; }\n");
    const char *assignment = scratch_write(
        "assignment.json",
        "{\"cases\": [{\"group\": \"odd\", \"shape\": \"35x19x37\", \"points\": 10}]}");
    const char *roster = scratch_write("roster.csv", "id,name\ns1," HOSTILE_NAME "\ns2,\ns4,\n");
    struct finished run =
        test_run(GRADER, "grade", scratch_path("class"), "--out", scratch_path("run"),
                 "--assignment", assignment, "--roster", roster, "--device", "cpu");
    assert_exit(run, 0);
    return scratch_path("run");
}

static void assert_a_browser_shows_the_report(const char *folder)
{
    const char *page = scratch_path("report.html");
    struct finished run = test_run(GRADER, "report", folder, "--out", page);
    assert_exit(run, 0);
    run = test_run(GRADER, "report", folder);
    ck_assert_str_eq(run.out, test_read(page));
    g_autofree char *chromium = g_find_program_in_path("chromium");
    run = test_run(chromium ? chromium : "chromium-browser", "--headless", "--disable-gpu",
                   "--disable-background-networking", "--disable-component-update",
                   test_format("--user-data-dir=%s", scratch_path("profile")), "--dump-dom", page,
                   geteuid() == 0 ? "--no-sandbox" : NULL);
    assert_exit(run, 0);
    assert_contains(run.out, "<td>&lt;img src=x onerror=alert(1)&gt; 학생 일</td>");
    assert_contains(run.out, "<b>1</b> missing");
    assert_contains(run.out, "median 10 of 10, from 0 to 10");
    assert_contains(run.out, "<summary>does not compile</summary>");
    assert_contains(run.out,
                    "   1  // &lt;b&gt;mine&lt;/b&gt;\n<mark>   2  kernel void sgemm() { oops; }");
}

static void assert_similar_finds_the_copy_here_and_elsewhere(const char *folder)
{
    struct finished run = test_run(GRADER, "similar", folder);
    assert_exit(run, 0);
    assert_contains(run.out, "s1 and s2\n    shared: 100% of the first, 100% of the second\n");
    const char *const elsewhere[] = {folder, scratch_path("class"),
                                     scratch_path("class/s1/kernel.cl")};
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++) {
        run = test_run(GRADER, "similar", folder, "--against", elsewhere[i], "--json");
        assert_exit(run, 0);
        const cJSON *other = json_at(test_json(run.out), "pairs.1.b");
        ck_assert_str_eq(json_text_at(other, "origin"), "against");
        ck_assert_str_eq(json_text_at(other, "from"), elsewhere[i]);
    }
    run = test_run(GRADER, "similar", folder, "--skeleton", elsewhere[2]);
    assert_contains(run.out, "No pair");
    run = test_run(GRADER, "similar", folder, "--against", scratch_path("absent.zip"));
    assert_exit(run, 2);
    assert_contains(run.err, "absent.zip");
}

/* One test, since its parts share a graded class. */
START_TEST(a_graded_class_is_reviewed_and_no_score_changes)
{
    const char *folder = class_grade();
    const char *before = test_run(GRADER, "rank", folder, "--json").out;
    assert_a_browser_shows_the_report(folder);
    assert_similar_finds_the_copy_here_and_elsewhere(folder);
    ck_assert_str_eq(test_run(GRADER, "rank", folder, "--json").out, before);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_graded_class_is_reviewed_and_no_score_changes);
}
