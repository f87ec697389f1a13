#include "grader/intake/intake.h"
#include "grader/intake/unpack.h"
#include "tests/support/archives.h"
#include "tests/support/support.h"

#include <sys/stat.h>

/* A kernel that says which file it was. */
#define K(tag) .text = "__kernel void sgemm() {} //" tag
#define ENTRIES(...) ((const struct packed[]){__VA_ARGS__, {0}})

/* One line an attempt: its id, name, time, mark, and each file with its tag, or its problem. */
static bool attempt_describe(const struct attempt *attempt, const GPtrArray *files, void *context,
                             struct error *error)
{
    (void)error;
    GString *out = context;
    g_string_append(out, attempt->id);
    if (*attempt->name)
        g_string_append_printf(out, " (%s)", attempt->name);
    if (attempt->time != TIME_NONE)
        g_string_append_printf(out, " %s", date_shown(attempt->time, "").text);
    g_string_append(out, attempt->marked_late ? " LATE:" : ":");
    for (guint i = 0; i < files->len; i++) {
        const struct stored_file *file = files->pdata[i];
        const char *tag = strstr(file->data, "//");
        g_string_append_printf(out, " %s=%s", file->name, tag ? tag + 2 : "");
    }
    if (attempt->state != ATTEMPT_READY)
        g_string_append_printf(out, " %s, %s",
                               attempt->state == ATTEMPT_EMPTY ? "empty" : "refused",
                               attempt->problem);
    g_auto(GStrv) notes = g_strsplit(attempt->notes, "\n", -1);
    for (char **note = notes; *note && **note; note++)
        g_string_append_printf(out, " [%s]", *note);
    g_string_append_c(out, '\n');
    return true;
}

static struct language_list accepted;

static const char *intake_described(const char *path)
{
    GString *out = g_string_new(NULL);
    struct intake_request request = {.path = path,
                                     .zone = "Asia/Seoul",
                                     .leave_out = scratch_path("class/run"),
                                     .accepted = accepted,
                                     .skeletons = {"__kernel void sgemm()\n{} //given\n",
                                                   "__global__ void sgemm() {} //given\n"},
                                     .visit = attempt_describe,
                                     .context = out};
    struct manifest manifest;
    struct error error;
    bool ok = intake_read(&request, &manifest, &error);
    const struct attempt *first = ok ? manifest.attempts->pdata[0] : NULL;
    g_string_prepend(out, test_format("%s\n", ok ? site_names[first->site] : error.message));
    for (guint i = 0; i < manifest.notes->len; i++)
        g_string_append_printf(out, "[%s]\n", (char *)manifest.notes->pdata[i]);
    manifest_free(&manifest);
    return test_keep(g_string_free(out, FALSE));
}

/* A download reads the same whether it is packed or not. */
static void assert_intake(const struct packed *entries, const char *expected)
{
    static int call;
    call++;
    ck_assert_str_eq(intake_described(archive_make(test_format("%d/class.zip", call), entries)),
                     expected);
    ck_assert_str_eq(
        intake_described(archive_make(test_format("%d/utf8/class.zip", call), entries)), expected);
    ck_assert_str_eq(intake_described(archive_make(test_format("%d/class.tar.gz", call), entries)),
                     expected);
    ck_assert_str_eq(intake_described(folder_make(test_format("%d/class", call), entries)),
                     expected);
}

START_TEST(plain_through_renames_wrappers_and_junk)
{
    const char *zip =
        archive_of("in.zip", {"hw/Kernel.CL", K("c")}, {"hw/launch.h", .text = "//cl"},
                   {"__MACOSX/hw/._Kernel.CL", .text = "junk"});
    const char *tar = archive_of("in.tar.gz", {"again.zip", .file = zip});
    const char *seven = archive_of("in.7z", {"kernel.cl", K("g")});
    assert_intake(
        ENTRIES({"wrap/s1/kernel.cl", K("a")}, {"wrap/s1/._kernel.cl", .text = "junk"},
                {"wrap/s2.cl", K("b")}, {"wrap/s3.zip", .file = zip},
                {"wrap/s4.tar.gz", .file = tar}, {"wrap/s5/deep/src/kernel.cl.txt", K("e")},
                {"wrap/s6/report.pdf", .text = "%PDF"}, {"wrap/s7.7z", .file = seven}, {"wrap/s8/"},
                {"wrap/s9/kernel.txt", K("i")}, {"wrap/notes.md", .text = "x"},
                {"wrap/kernel.cl", K("skeleton")}, {"__MACOSX/wrap/._s2.cl", .text = "junk"}),
        "plain\ns1: kernel.cl=a\ns2: kernel.cl=b\ns3: kernel.cl=c launch.h=cl\n"
        "s4: kernel.cl=c launch.h=cl\ns5: kernel.cl=e\n"
        "s6: empty, no kernel (a .cl file) is among what was handed in, such as report.pdf\n"
        "s7: kernel.cl=g\ns8: empty, no file was handed in\n"
        "s9: kernel.cl=i [Took kernel.txt as the kernel.]\n"
        "[Left out wrap/kernel.cl: it belongs to no student.]\n"
        "[Left out wrap/notes.md: it belongs to no student.]\n");
}
END_TEST

START_TEST(students_are_told_from_the_folders_round_them)
{
    assert_intake(ENTRIES({"s1/hw_3_1_kernel.cl", K("a")}, {"s2/hw_3_1_kernel.cl", K("b")}),
                  "plain\ns1: kernel.cl=a\ns2: kernel.cl=b\n");
    assert_intake(
        ENTRIES({"s1/submission_1/kernel.cl", K("a")}, {"s2/submission_2/kernel.cl", K("b")}),
        "plain\ns1: kernel.cl=a\ns2: kernel.cl=b\n");
    assert_intake(ENTRIES({"kernel.cl", K("a")}), "plain\nclass: kernel.cl=a\n");
    assert_intake(ENTRIES({"s1/src/kernel.cl", K("a")}), "plain\ns1: kernel.cl=a\n");
    assert_intake(ENTRIES({"one/two/s1/kernel.cl", K("a")}), "plain\ns1: kernel.cl=a\n");
    assert_intake(ENTRIES({"s1/task/kernel.cl", K("a")}, {"s2/mywork/kernel.cl", K("b")}),
                  "plain\ns1: kernel.cl=a\ns2: kernel.cl=b\n");
    assert_intake(ENTRIES({"monday/s1/kernel.cl", K("a")}, {"monday/s2/kernel.cl", K("b")},
                          {"friday/s3/kernel.cl", K("c")}, {"friday/s4.cl", K("d")}),
                  "plain\ns1: kernel.cl=a\ns2: kernel.cl=b\ns3: kernel.cl=c\ns4: kernel.cl=d\n"
                  "[Took friday as a folder of several students.]\n[Took monday as a folder of "
                  "several students.]\n");
    assert_intake(
        ENTRIES({"s1/naive/kernel.cl", K("a")}, {"s1/tiled/kernel.cl", K("b")},
                {"s2/naive/kernel.cl", K("c")}, {"s2/tiled/kernel.cl", K("d")}),
        "plain\ns1: kernel.cl=b [Took tiled/kernel.cl as the kernel, and left out "
        "naive/kernel.cl.]\n"
        "s2: kernel.cl=d [Took tiled/kernel.cl as the kernel, and left out naive/kernel.cl.]\n");
    assert_intake(ENTRIES({"s1/v1.cl", K("1")}, {"s1/v2.cl", K("2")}, {"s1/v3.cl", K("3")},
                          {"s2/kernel.cl", K("b")}),
                  "plain\ns1: kernel.cl=3 [Took v3.cl as the kernel, and left out v2.cl, "
                  "v1.cl.]\ns2: kernel.cl=b\n");
    assert_intake(ENTRIES({"all/naive/kernel.cl", K("a")}, {"all/tiled/kernel.cl", K("b")}),
                  "plain\nnaive: kernel.cl=a\ntiled: kernel.cl=b\n");
    assert_intake(ENTRIES({"one_2026_41_hw.cl", K("a")}, {"two_2026_42_hw.cl", K("b")}),
                  "plain\none_2026_41_hw: kernel.cl=a\ntwo_2026_42_hw: kernel.cl=b\n");
    assert_intake(ENTRIES({"s1/gemm_16_16_v2.cl", K("a")}, {"s2/kernel.cl", K("b")}),
                  "plain\ns1: kernel.cl=a\ns2: kernel.cl=b\n");
    assert_intake(
        ENTRIES({"s1/gemm_16_16_v2.cl", K("a")}, {"s1/gemm_16_16_v2.txt", .text = "times"}),
        "plain\ns1: kernel.cl=a\n");
}
END_TEST

START_TEST(a_download_inside_a_download_is_unwrapped)
{
    const char *inner = archive_of("in.zip", {"s1/kernel.cl", K("a")}, {"s2/kernel.cl", K("b")});
    assert_intake(
        ENTRIES({"all.zip", .file = inner}),
        "plain\ns1: kernel.cl=a\ns2: kernel.cl=b\n[Took all.zip as the whole download.]\n");
    assert_intake(ENTRIES({"s1.zip", .file = archive_of("one.zip", {"task/kernel.cl", K("a")})}),
                  "plain\ns1: kernel.cl=a\n");
}
END_TEST

START_TEST(an_archive_of_sections_archives_holds_their_students)
{
    const char *a = archive_of("a.zip", {"s1/kernel.cl", K("a")}, {"s2/kernel.cl", K("b")});
    const char *b = archive_of("b.tar.gz", {"s3.cl", K("c")},
                               {"s4.zip", .file = archive_of("s4.zip", {"kernel.cl", K("d")})});
    assert_intake(
        ENTRIES({"A.zip", .file = a}, {"B.tar.gz", .file = b}, {"C.zip", .text = "damaged"}),
        "plain\nC: refused, an archive in it cannot be opened, and no kernel lies outside that "
        "[Left out C.zip: it is not a whole zip, tar, 7z or rar archive (Unrecognized archive "
        "format).]\n"
        "s1: kernel.cl=a\ns2: kernel.cl=b\ns3: kernel.cl=c\ns4: kernel.cl=d\n"
        "[Took A as a folder of several students.]\n[Took B as a folder of several students.]\n");
    assert_intake(
        ENTRIES(
            {"A/submissions.zip", .file = archive_of("c.zip", {"one_101_5001_kernel.cl", K("a")})},
            {"B/submissions.zip", .file = archive_of("d.zip", {"two_102_5002_kernel.cl", K("b")},
                                                     {"three_103_5003_kernel.cl", K("c")})}),
        "canvas\n101 (one): kernel.cl=a\n102 (two): kernel.cl=b\n103 (three): kernel.cl=c\n");
    const char *versions =
        archive_of("v.zip", {"naive/kernel.cl", K("a")}, {"tiled/kernel.cl", K("b")});
    assert_intake(ENTRIES({"s1.zip", .file = versions},
                          {"s2.zip", .file = archive_of("k.zip", {"kernel.cl", K("c")})}),
                  "plain\ns1: kernel.cl=b [Took s1.zip/tiled/kernel.cl as the kernel, and left out "
                  "s1.zip/naive/kernel.cl.]\ns2: kernel.cl=c\n");
}
END_TEST

START_TEST(canvas_groups_may_have_any_name)
{
    static const char *const cases[][2] = {
        {"team_1_101_5001_kernel.cl", "101 (team_1):"},
        {"gemm_101_5001_kernel.cl", "101 (gemm):"},
        {"hw3_group1_101_5001_kernel.cl", "101 (hw3_group1):"},
        {"lab_1_2_101_5001_kernel.cl", "101 (lab_1_2):"},
        {"team_205_LATE_101_5001_kernel.cl", "101 (team_205) LATE:"},
        {"team_1_7_5001_kernel.cl", "7 (team_1):"},
        {"team_1_101_text.html", "101 (team_1):"},
        {"one_101_5001_2026001_kernel.cl", "101 (one):"},
        {"one_7_5001_gemm_128_256_v2.cl", "7 (one):"},
        {"_101_5001_kernel.cl", "101:"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(intake_described(archive_of("alone.zip", {cases[i][0], K("a")})),
                        test_format("canvas\n%s", cases[i][1]));
    /* The other names show how long Canvas's numbers are. */
    assert_intake(
        ENTRIES({"one_41_5001_kernel.cl", K("a")}, {"two_42_5002_2026002_kernel.cl", K("b")},
                {"team_300_43_5003_kernel.cl", K("c")}),
        "canvas\n41 (one): kernel.cl=a\n42 (two): kernel.cl=b\n43 (team_300): kernel.cl=c\n");
}
END_TEST

START_TEST(blackboard_usernames_keep_a_prefix_that_they_share)
{
    const char *read = intake_described(
        archive_of("a.zip", {"HW_3_cs_ann_attempt_2026-03-14-09-00-00_kernel.cl", K("a")},
                   {"HW_3_cs_bo_attempt_2026-03-14-09-00-00_kernel.cl", K("b")}));
    assert_contains(read, "\ncs_ann 2026");
    assert_contains(read, "\ncs_bo 2026");
    assert_contains(read, "Took \"HW_3\" as the assignment's title");
    assert_intake(ENTRIES({"HW 3_ann_attempt_2026-03-14-09-00-00_kernel.cl", K("a")}),
                  "blackboard\nann 2026-03-14 00:00:00 +00:00: kernel.cl=a\n");
    assert_contains(intake_described(
                        archive_of("gradebook_CS1_Part_one_2026.zip",
                                   {"Part_one_ann_attempt_2026-03-14-09-00-00_kernel.cl", K("a")})),
                    "\nann 2026");
}
END_TEST

START_TEST(the_run_folder_is_no_student)
{
    scratch_write("class/run/sources/1f/kernel.cl", "__kernel");
    ck_assert_str_eq(intake_described(folder_make("class", ENTRIES({"s1/kernel.cl", K("a")}))),
                     "plain\ns1: kernel.cl=a\n");
}
END_TEST

START_TEST(headers_follow_their_kernel)
{
    assert_intake(
        ENTRIES({"s1/kernel.cl", .text = "#include \"inc/a.h\"\n#include \"../../x.h\"\n#include "
                                         "\"tile.cl\"\n__kernel //k"},
                {"s1/inc/a.h", .text = "#define NEXT \"b.h\"\n#include NEXT\n//a"},
                {"s1/inc/b.h", .text = "#include \"a.h\"\n//b"}, {"s1/tile.cl", .text = "//t"},
                {"s1/unused.h", .text = "//u"}, {"s1/x.h", .text = "//x"},
                {"s2/kernel.cl", K("new")}, {"s2/v1/kernel.cl", K("old")},
                {"s2/v1/launch.h", .text = "//old"}, {"s3/submissions/mine/kernel.cl", K("mine")},
                {"s3/reference/kernel.cl", K("given")}, {"s4/kernel.cl", .text = ""},
                {"s4/helpers.cl", .text = "//h"}, {"s4/fast.cl", K("f")}),
        "plain\ns1: inc/a.h=a inc/b.h=b kernel.cl=k tile.cl=t\n"
        "s2: kernel.cl=new [Took kernel.cl as the kernel, and left out v1/kernel.cl, "
        "v1/launch.h.]\n"
        "s3: kernel.cl=mine\n"
        "s4: kernel.cl=f [Took fast.cl as the kernel, and left out helpers.cl, kernel.cl.]\n");
}
END_TEST

START_TEST(a_kernel_is_known_by_its_text_and_a_stray_launch_is_named)
{
    assert_intake(
        ENTRIES({"s1/solution.txt", K("a")}, {"s1/times.txt", .zeros = 2 * MIB},
                {"s2/main.c", .text = "char *source =\n\"__kernel void sgemm() {}\";"},
                {"s3/kernel.cl", K("c")}, {"s3/launch_v2.h", .text = "//l"},
                {"s3/data.zip", .text = "damaged"}),
        "plain\ns1: kernel.cl=a [Took solution.txt as the kernel.]\n"
        "s2: empty, no kernel (a .cl file) is among what was handed in, such as main.c\n"
        "s3: kernel.cl=c [Left out data.zip: it is not a whole zip, tar, 7z or rar archive "
        "(Unrecognized archive format).] [Took kernel.cl as the kernel, and left out "
        "launch_v2.h.]\n");
}
END_TEST

START_TEST(the_skeleton_gives_way_to_the_students_own)
{
    assert_intake(
        ENTRIES({"s1/hw/submissions/mine/kernel.cl", K("given")}, {"s1/hw/fast.cl", K("a")},
                {"s2/kernel.cl", K("given")}, {"s2/reference/kernel.cl", K("theirs")},
                {"s3/submissions/mine/kernel.cl", K("given, and more")}, {"s3/kernel.cl", K("c")}),
        "plain\ns1: kernel.cl=a [Took hw/fast.cl as the kernel, and left out "
        "hw/submissions/mine/kernel.cl.]\n"
        "s2: kernel.cl=given [The kernel is the skeleton, unchanged.]\n"
        "s3: kernel.cl=given, and more [Took submissions/mine/kernel.cl as the kernel, and left "
        "out kernel.cl.]\n");
}
END_TEST

#define CU(tag) .text = "__global__ void sgemm() {} //" tag

START_TEST(cuda_is_a_kernel_only_where_the_assignment_accepts_it)
{
    const struct packed *class = ENTRIES(
        {"s1.cu", CU("a")}, {"s2/mine/kernel.cl", K("given")}, {"s2/cuda/kernel.cu", CU("b")},
        {"s3/matmul.cu", .text = "#include \"tile.cuh\"\n__global__ matmul //c"},
        {"s3/tile.cuh", .text = "//d"}, {"s3/main.cu", .text = "int main() //e"},
        {"s4/kernel.cu", K("f")});
    accepted = every_language;
    assert_intake(class, "plain\ns1: kernel.cu=a\n"
                         "s2: kernel.cu=b [Took cuda/kernel.cu as the kernel, and left out "
                         "mine/kernel.cl.]\n"
                         "s3: kernel.cu=c tile.cuh=d [Took matmul.cu as the kernel, and left out "
                         "main.cu.]\n"
                         "s4: kernel.cl=f\n");
    accepted = (struct language_list){0};
    assert_intake(ENTRIES({"s1/kernel.cu", CU("a")}, {"s2/own.cu", CU("b")}, {"s3.cl", K("c")}),
                  "plain\ns1: kernel.cl=a [Took kernel.cu as the kernel.]\n"
                  "s2: empty, no kernel (a .cl file) is among what was handed in, such as own.cu\n"
                  "s3: kernel.cl=c\n");
}
END_TEST

static const char *compressed(const char *name, const char *text)
{
    assert_exit(test_run("gzip", scratch_write(name, text)), 0);
    return scratch_path(test_format("%s.gz", name));
}

START_TEST(a_file_compressed_alone_is_opened)
{
    const char *kernel = compressed("k", "__kernel void sgemm() {} //k");
    assert_intake(
        ENTRIES({"s1/kernel.cl.gz", .file = kernel},
                {"s1/launch.h.gz", .file = compressed("l", "//l")}, {"s2.cl.gz", .file = kernel},
                {"s3/kernel.cl-1.gz", .file = kernel},
                {"s4-1.gz", .file = archive_of("in.tar.gz", {"kernel.cl", K("d")})},
                {"s5/kernel.cl", K("e")}, {"s5/times.csv.gz", .file = compressed("t", "1,2")},
                {"s6.tar.gz", .file = kernel}),
        "plain\ns1: kernel.cl=k launch.h=l\ns2: kernel.cl=k\ns3: kernel.cl=k\ns4-1: kernel.cl=d\n"
        "s5: kernel.cl=e\ns6: refused, an archive in it cannot be opened, and no kernel lies "
        "outside that "
        "[Left out s6.tar.gz: it is not a whole zip, tar, 7z or rar archive (Unrecognized archive "
        "format).]\n");
}
END_TEST

START_TEST(canvas)
{
    assert_intake(
        ENTRIES({"unétudiant_101_9001_kernel-1.cl", .text = "#include \"Tile.h\"\n__kernel //a"},
                {"unétudiant_101_9002_launch-1.h", .text = "//l"},
                {"unétudiant_101_9003_Tile-2.h", .text = "//t"},
                {"학생일_LATE_102_9010_kernel.cl", K("old")},
                {"학생일_LATE_102_9011_kernel-0f8fad5b-d9cb-469f-a165-70867728950e.cl", K("new")},
                {"three_student_103_9020_my_2_3_kernel.cl", K("c")},
                {"four_104_text.html", .text = "<p>"}, {"LATE_anon_105_9030_kernel.cl", K("e")},
                {"stray.cl", K("x")}),
        "canvas\n101 (unétudiant): Tile.h=t kernel.cl=a launch.h=l\n"
        "102 (학생일) LATE: kernel.cl=new [Took kernel-0f8fad5b-d9cb-469f-a165-70867728950e.cl as "
        "the kernel, and left out kernel.cl.]\n"
        "103 (three_student): kernel.cl=c\n"
        "104 (four): empty, no kernel (a .cl file) is among what was handed in, such as "
        "four_104_text.html\n"
        "105 LATE: kernel.cl=e\n[Left out stray.cl: it belongs to no student.]\n");
}
END_TEST

START_TEST(moodle)
{
    assert_intake(ENTRIES({"E\xcc\x81tudiant Un_11_assignsubmission_file/kernel.cl", K("a")},
                          {"학생 일_12_assignsubmission_file_/sub/kernel.cl", K("b")},
                          {"Student_Three_13_assignsubmission_file_kernel.cl", K("c")},
                          {"Student_Three_13_assignsubmission_file_launch.h", .text = "//l"}),
                  "moodle\n11 (Étudiant Un): kernel.cl=a\n12 (학생 일): kernel.cl=b\n13 "
                  "(Student_Three): kernel.cl=c launch.h=l\n");
}
END_TEST

START_TEST(names_in_old_encodings)
{
    const char *zip =
        archive_of("old.zip", {"\x90tudiant Un_11_assignsubmission_file\\kernel.cl", K("a")},
                   {"\xc7\xd0\xbb\xfd \xc0\xcf_12_assignsubmission_file/kernel.cl", K("b")},
                   {"\x82l\x8ave_13_assignsubmission_file/kernel.cl", K("c")});
    ck_assert_str_eq(intake_described(zip), "moodle\n11 (Étudiant Un): kernel.cl=a\n12 (학생 일): "
                                            "kernel.cl=b\n13 (élève): kernel.cl=c\n");
}
END_TEST

START_TEST(blackboard)
{
    assert_intake(
        ENTRIES({"HW_3_s_one_attempt_2026-03-14-09-00-00_kernel.cl", K("late")},
                {"HW_3_s_one_attempt_2026-03-13-23-59-30_kernel.cl", K("early")},
                {"HW_3_s_one_attempt_2026-03-13-23-59-30.txt",
                 .text = "Name: Étudiant Un (s_one)\r\nAssignment: HW 3"},
                {"HW_3_two_attempt_2026-03-12-10-00-00.txt", .text = "Name: 학생 일 (two)\n"}),
        "blackboard\ns_one (Étudiant Un) 2026-03-13 14:59:30 +00:00: kernel.cl=early\n"
        "s_one 2026-03-14 00:00:00 +00:00: kernel.cl=late\n"
        "two (학생 일) 2026-03-12 01:00:00 +00:00: empty, no file was handed in\n");
}
END_TEST

START_TEST(github_and_gradescope)
{
    assert_intake(ENTRIES({"hw-3-submissions/hw-3-s-one/kernel.cl", K("a")},
                          {"hw-3-submissions/hw-3-s-one/.git/old.cl", K("x")},
                          {"hw-3-submissions/hw-3-s-two/kernel.cl", K("b")},
                          {"hw-3-submissions/hw-3-s-two-1/kernel.cl", K("c")}),
                  "github\ns-one: kernel.cl=a\ns-two: kernel.cl=b\n"
                  "s-two: kernel.cl=c [Took hw-3-s-two-1 as a second repository of s-two.]\n");
    assert_intake(ENTRIES({"gemm-one/.git/HEAD", .text = "ref"}, {"gemm-one/kernel.cl", K("a")},
                          {"gemm-two/kernel.cl", K("b")}),
                  "github\none: kernel.cl=a\ntwo: kernel.cl=b\n");
    assert_intake(ENTRIES({"team-one/kernel.cl", K("a")}, {"team-two/kernel.cl", K("b")}),
                  "plain\nteam-one: kernel.cl=a\nteam-two: kernel.cl=b\n");
    assert_intake(ENTRIES({"assignment_7_export/submission_55/kernel.cl", K("a")}),
                  "gradescope\n55: kernel.cl=a\n");
}
END_TEST

static const char *archive_of_many(const char *name, int count, size_t zeros, const char *ending)
{
    struct packed *entries = test_keep(g_new0(struct packed, count + 1));
    for (int i = 0; i < count; i++)
        entries[i] = (struct packed){test_format("%d%s", i, ending), .zeros = zeros};
    return archive_make(name, entries);
}

START_TEST(a_hostile_submission_is_refused_alone)
{
    const char *nested = archive_of("0.zip", {"kernel.cl", K("deep")});
    for (int depth = 1; depth <= UNPACK_NESTING_MOST; depth++)
        nested = archive_of(test_format("%d.zip", depth), {"in.zip", .file = nested});
    const char *zip = archive_of(
        "class.zip", {"absolute.zip", .file = archive_of("a.zip", {"/tmp/kernel.cl", K("x")})},
        {"bomb.tar.gz", .file = archive_of("b.tar.gz", {"data", .zeros = UNPACK_TOTAL_LARGEST})},
        {"climber/kernel.cl", K("x")}, {"climber/../good/kernel.cl", K("forged")},
        {"copious.zip", .file = archive_of_many("c.zip", UNPACK_ENTRIES_MOST, 0, ".txt")},
        {"damaged.zip", .text = "PK\3\4 and no more"}, {"deep.zip", .file = nested},
        {"good/kernel.cl", K("good")}, {"good/shortcut", .link = "elsewhere"},
        {"heavy.zip", .file = archive_of_many("h.zip", 17, MIB, ".h")},
        {"huge/kernel.cl", .zeros = MIB + 1}, {"large.zip", .zeros = UNPACK_ARCHIVE_LARGEST + 1},
        {"link/kernel.cl", .link = "../good/kernel.cl"}, {"steer\033[2J/kernel.cl", K("s")},
        {"../outside.cl", K("x")});
    ck_assert_str_eq(
        intake_described(zip),
        "plain\nabsolute: refused, the path /tmp/kernel.cl climbs out of its folder\n"
        "bomb: refused, it unpacks to more than 128 MiB\n"
        "climber: refused, the path climber/../good/kernel.cl climbs out of its folder\n"
        "copious: refused, it has more than 5000 files and folders\n"
        "damaged: refused, an archive in it cannot be opened, and no kernel lies outside that "
        "[Left out damaged.zip: it is not a whole zip, tar, 7z or rar archive (Unrecognized "
        "archive format).]\n"
        "deep: refused, its archives are nested more than 3 deep\n"
        "good: kernel.cl=good [Left out shortcut: it is a link, a special file or a locked "
        "folder.]\n"
        "heavy: refused, its source files come to more than 16 MiB\n"
        "huge: refused, the kernel and its headers come to more than 1 MiB\n"
        "large: refused, large.zip is larger than 32 MiB\n"
        "link: refused, kernel.cl is a link or a special file\n"
        "steer?[2J: kernel.cl=s\n[Left out ../outside.cl: its path climbs out of the download.]\n");
}
END_TEST

START_TEST(links_and_pipes_on_disk_are_never_opened)
{
    const char *folder =
        folder_make("class", ENTRIES({"s1/kernel.cl", K("a")}, {"s2", .link = "s1"}, {"s3/"}));
    ck_assert_int_eq(mkfifo(scratch_path("class/s3/kernel.cl"), 0600), 0);
    const char *described = intake_described(folder);
    assert_contains(described, "s1: kernel.cl=a\ns2: refused, s2 is a link");
    assert_contains(described, "s3: refused, kernel.cl is a link or a special file\n");
}
END_TEST

START_TEST(an_unusable_download_is_an_error)
{
    assert_contains(intake_described(scratch_path("absent.zip")), "cannot read");
    assert_contains(intake_described(scratch_write("page.zip", "<html>Please log in</html>")),
                    "is not a whole zip");
    assert_contains(intake_described(archive_of("none.zip", {"notes.md", .text = "x"})),
                    "holds no submission");
    const char *whole = archive_of("whole.zip", {"s1/kernel.cl", K("a")}, {"s2/kernel.cl", K("b")});
    assert_contains(intake_described(scratch_write_bytes("cut.zip", test_read(whole), 150)),
                    "is not a whole zip");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, plain_through_renames_wrappers_and_junk);
    tcase_add_test(tests, students_are_told_from_the_folders_round_them);
    tcase_add_test(tests, a_download_inside_a_download_is_unwrapped);
    tcase_add_test(tests, the_run_folder_is_no_student);
    tcase_add_test(tests, headers_follow_their_kernel);
    tcase_add_test(tests, a_kernel_is_known_by_its_text_and_a_stray_launch_is_named);
    tcase_add_test(tests, cuda_is_a_kernel_only_where_the_assignment_accepts_it);
    tcase_add_test(tests, the_skeleton_gives_way_to_the_students_own);
    tcase_add_test(tests, a_file_compressed_alone_is_opened);
    tcase_add_test(tests, canvas);
    tcase_add_test(tests, canvas_groups_may_have_any_name);
    tcase_add_test(tests, an_archive_of_sections_archives_holds_their_students);
    tcase_add_test(tests, blackboard_usernames_keep_a_prefix_that_they_share);
    tcase_add_test(tests, moodle);
    tcase_add_test(tests, names_in_old_encodings);
    tcase_add_test(tests, blackboard);
    tcase_add_test(tests, github_and_gradescope);
    tcase_add_test(tests, a_hostile_submission_is_refused_alone);
    tcase_add_test(tests, links_and_pipes_on_disk_are_never_opened);
    tcase_add_test(tests, an_unusable_download_is_an_error);
}
