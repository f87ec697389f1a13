/* From each site's download to its filled sheet. The last test has the real harness too. */
#include "tests/support/archives.h"
#include "tests/support/scripted.h"

#define RIGHT .text = "right"
#define REAL                                                                                       \
    .text = "#define SGEMM_LOCAL 1, 1\n#define SGEMM_GLOBAL M, N\n"                                \
            "__kernel void sgemm(__global float *A, __global float *B, __global float *C, int M, " \
            "int N, int K)\n"                                                                      \
            "{ int i = get_global_id(0), j = get_global_id(1); float sum = 0;\n"                   \
            "  for (int k = 0; k < K; k++) sum += A[i * K + k] * B[k * N + j];\n"                  \
            "  C[i * N + j] = sum; }\n"

/* One case, worth 40. A day late costs a quarter. */
static const char assignment[] = "{\"format\": \"gemmgrade-assignment/1\", \"name\": \"sgemm\",\n"
                                 " \"cases\": [{\"name\": \"tiny\", \"group\": \"odd\", \"shape\": "
                                 "\"3x5x7\", \"points\": 40}],\n"
                                 " \"late\": {\"due\": \"2026-03-14 23:59\", \"cutoff\": "
                                 "\"2026-03-17\", \"time_zone\": \"Asia/Seoul\",\n"
                                 "          \"penalty_per_day\": 0.25}}\n";

#define grade_with(program, download, ...)                                                \
    test_run(program, "grade", download, "--out", scratch_path("run"), "--device", "cpu", \
             "--assignment", scratch_write("assignment.json", assignment), __VA_ARGS__)
#define grade(...) grade_with(scripted_grader(), __VA_ARGS__)

/* Its harness passes the kernel RIGHT, and fails as a machine on any other. */
static const char *scripted_grader(void)
{
    static struct result result;
    result_init(&result);
    result.device = class_device;
    result_add_case(&result, &(struct test_case){"tiny", GROUP_ODD, {3, 5, 7}})->verdict =
        VERDICT_PASSED;
    result_conclude(&result);
    machine_make();
    run_gives_result("right", 1, &result);
    run_does("reference", 1, "exit 99");
    return scratch_path("bin/gemm-grader");
}

static const char *sheet_write(const char *text, const char *encoding)
{
    size_t size = 0;
    char *bytes = test_keep(g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL));
    return scratch_write_bytes("sheet.csv", bytes, size);
}

/* Exports into the sheet. Its output, which may hold NULs, is given back decoded from `encoding`.
 */
static struct finished sheet_export(const char *format, const char *encoding)
{
    const char *filled = scratch_path("filled.csv");
    struct finished run =
        test_run("sh", "-c", "\"$@\" > \"$0\"", filled, GRADER, "export", scratch_path("run"),
                 "--format", format, "--sheet", scratch_path("sheet.csv"));
    assert_exit(run, 0);
    g_autofree char *bytes = NULL;
    size_t size = 0;
    ck_assert(g_file_get_contents(filled, &bytes, &size, NULL));
    run.out = test_keep(g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, NULL, NULL));
    ck_assert_ptr_nonnull(run.out);
    return run;
}

#define CANVAS_SHEET(one, two, three, four)                                                     \
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (11),SGEMM kernel (12),Current Score\r\n" \
    "    Points Possible,,,,,5.00,10.00,(read only)\r\n"                                        \
    "\"Un, Étudiant\",101,2026001,one,A,4.00," one ",80\r\n"                                    \
    "학생 일,102,2026002,two,A,," two ",\r\n"                                                   \
    "\"=Three, Student\",103,2026003,three,A,EX," three ",\r\n"                                 \
    "\"Four, Student\",104,2026004,four,A,,,\r\n"                                               \
    "\"Five, Student\",105,2026005,five,A,," four ",\r\n"

START_TEST(canvas)
{
    const char *download = archive_of(
        "utf8.zip", {"unétudiant_101_9001_kernel-1.cl", RIGHT},
        {"학생일_LATE_102_9002_work.zip", .file = archive_of("work.zip", {"hw/Kernel.CL", RIGHT})},
        {"fourstudent_104_9003_work.zip",
         .file = archive_of("bad.zip", {"../../kernel.cl", RIGHT})},
        {"visitor_199_9004_kernel.cl", RIGHT});
    const char *sheet = sheet_write(CANVAS_SHEET("", "", "", ""), "UTF-8");
    struct finished graded =
        grade(download, "--roster", sheet, "--overrides",
              scratch_write("overrides.csv", "id,excused,reason\nthree,yes,ill\n"), "--times",
              scratch_write("times.csv", "id,time\n2026002,3/15/2026 8:00 AM\n"));
    assert_exit(graded, 0);
    assert_contains(test_format("%s%s", graded.out, graded.err), "Canvas");
    struct finished filled = sheet_export("canvas", "UTF-8");
    ck_assert_str_eq(filled.out, CANVAS_SHEET("10", "7.5", "EX", "0"));
    assert_contains(filled.err, "\"SGEMM kernel (12)\", scaled from 40 to 10");
    assert_contains(filled.err, "left as they were (1):\n  104  Four, Student");
    assert_contains(filled.err, "NOT in it (1):\n  199  visitor\n");
}
END_TEST

#define MOODLE_SHEET(one, two)                                                                  \
    "\xef\xbb\xbfIdentifier;\"Full name\";Grade;\"Maximum Grade\";\"Last modified "             \
    "(submission)\";\"Feedback comments\"\n"                                                    \
    "\"Participant 11\";\"Étudiant Un\";" one ";10,00;\"Saturday, 14 March 2026, 11:58 PM\";\n" \
    "\"Participant 12\";\"학생 일\";" two                                                       \
    ";10,00;\"Sunday, 15 March 2026, 12:01 AM\";\"See me;\nsoon\"\n"                            \
    "\"Participant 13\";\"Student Three\";;10,00;-;\n"

START_TEST(moodle_with_names_in_cp437_and_cp949)
{
    const char *download =
        archive_of("download.zip", {"\x90tudiant Un_11_assignsubmission_file/kernel.cl", RIGHT},
                   {"\xc7\xd0\xbb\xfd \xc0\xcf_12_assignsubmission_file_/kernel.cl.txt", RIGHT});
    struct finished graded = grade(download, "--sheet", sheet_write(MOODLE_SHEET("", ""), "UTF-8"));
    assert_exit(graded, 0);
    struct finished filled = sheet_export("moodle", "UTF-8");
    ck_assert_str_eq(filled.out, MOODLE_SHEET("10", "7,5"));
    assert_contains(filled.err, "not in the run: left as they were (1):\n  13  Student Three");
    struct finished from_copy =
        test_run(GRADER, "export", scratch_path("run"), "--format", "moodle");
    ck_assert_str_eq(from_copy.out, filled.out);

    struct finished written =
        test_run(GRADER, "feedback", scratch_path("run"), "--out", scratch_path("back"));
    assert_exit(written, 0);
    assert_contains(
        test_read(scratch_path("back/Étudiant Un_11_assignsubmission_file_feedback.txt")),
        "passed");
    assert_contains(test_read(scratch_path("back/학생 일_12_assignsubmission_file_feedback.txt")),
                    "30");
}
END_TEST

#define BLACKBOARD_SHEET(one, two)                                                            \
    "\xef\xbb\xbf\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 200 " \
    "Score] |70\"\t"                                                                          \
    "\"HW 3 [Total Pts: 200 Score] |71\"\r\n"                                                 \
    "\"Un\"\t\"Étudiant\"\t\"s_one\"\t\"\"\t" one "\r\n\"학생\"\t\"일\"\t\"two\"\t\"\"\t" two \
    "\r\n"

START_TEST(blackboard_takes_the_latest_attempt_before_the_cutoff)
{
    const char *download = archive_of(
        "download.zip", {"HW 3_s_one_attempt_2026-03-13-10-00-00_kernel.cl", .text = "unfinished"},
        {"HW 3_s_one_attempt_2026-03-16-10-00-00_kernel.cl", RIGHT},
        {"HW 3_s_one_attempt_2026-03-18-00-00-00_kernel.cl", .text = "too late"},
        {"HW 3_two_attempt_2026-03-14-23-59-00.txt", .text = "Name: 학생 일 (two)\n"},
        {"HW 3_two_attempt_2026-03-14-23-59-00_kernel.cl", RIGHT});
    struct finished graded =
        grade(download, "--sheet",
              sheet_write(BLACKBOARD_SHEET("\"Needs Grading\"", "\"\""), "UTF-16LE"));
    assert_exit(graded, 0);
    ck_assert_str_eq(sheet_export("blackboard", "UTF-16LE").out, BLACKBOARD_SHEET("100", "200"));
}
END_TEST

#define KOREAN_SHEET(one, two)                                                     \
    "Student,ID,SIS User ID,SIS Login ID,Section,과제 (12)\r\n학생 일,101,,,," one \
    "\r\n학생 이,102,,,," two "\r\n"

START_TEST(github_classroom_into_canvas_by_the_roster)
{
    const char *download =
        archive_of("download.tar.gz", {"hw-submissions/hw-login-one/.git/HEAD", .text = "ref"},
                   {"hw-submissions/hw-login-one/submissions/mine/kernel.cl", RIGHT},
                   {"hw-submissions/hw-two/README.md", .text = "to do"});
    struct finished graded =
        grade(download, "--roster",
              scratch_write("roster.csv", "id;github;canvas\ns1;Login-One;101\ns2;two;102\n"));
    assert_exit(graded, 0);
    sheet_write(KOREAN_SHEET("", ""), "CP949");
    ck_assert_str_eq(sheet_export("canvas", "CP949").out, KOREAN_SHEET("40", "0"));
}
END_TEST

START_TEST(plain_folder_to_csv_and_feedback)
{
    const char *download =
        folder_make("class", (const struct packed[]){{"Étudiant/kernel.cl", REAL},
                                                     {"학생.cl", REAL},
                                                     {"=1+1/kernel.cl", REAL},
                                                     {"link/kernel.cl", .link = "../학생.cl"},
                                                     {0}});
    struct finished graded = grade_with(GRADER, download, "--jobs", "1");
    assert_exit(graded, 0);
    struct finished csv = test_run(GRADER, "export", scratch_path("run"), "--format", "csv");
    assert_exit(csv, 0);
    ck_assert(g_str_has_prefix(csv.out, "id,rank,score,verdict,gflops,"));
    assert_contains(csv.out, "\nÉtudiant,,40,passed,");
    assert_contains(csv.out, "\n학생,,40,passed,");
    assert_contains(csv.out, "\n'=1+1,,40,passed,");
    assert_contains(csv.out, "\nlink,,,missing,");

    struct finished written =
        test_run(GRADER, "feedback", scratch_path("run"), "--out", scratch_path("back"));
    assert_exit(written, 0);
    assert_contains(test_read(scratch_path("back/1-1.txt")), "=1+1");
    assert_contains(test_read(scratch_path("back/link.txt")), "is a link");
    struct finished no_sheet =
        test_run(GRADER, "export", scratch_path("run"), "--format", "canvas");
    assert_exit(no_sheet, 2);
    assert_contains(no_sheet.err, "--sheet");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, canvas);
    tcase_add_test(tests, moodle_with_names_in_cp437_and_cp949);
    tcase_add_test(tests, blackboard_takes_the_latest_attempt_before_the_cutoff);
    tcase_add_test(tests, github_classroom_into_canvas_by_the_roster);
    tcase_add_test(tests, plain_folder_to_csv_and_feedback);
}
