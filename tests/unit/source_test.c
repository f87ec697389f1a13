/* Loading a submission, writing out its includes, and reading it as a compiler would. */
#include "harness/explain/review.h"
#include "harness/source/code.h"
#include "tests/support/sources.h"

#include <unistd.h>

static const struct shape shape = {67, 45, 29};

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t count;
} spellings[] = {
    {BYTES("int a;\nint b;")},
    {BYTES("\xef\xbb\xbfint a;\r\nint b;\r\n")},
    {BYTES("int\xc2\xa0"
           "a;\n\xe3\x80\x80int b;")},
    {BYTES("int a;\rint b;\r\x1a")},
    {BYTES("\xff\xfei\0n\0t\0 \0a\0;\0\r\0\n\0i\0n\0t\0 \0b\0;\0")},
    {BYTES("int a; // \xc7\xd5\xb0\xe8\nint b;\n")},
    {BYTES("int a; // \x95\x5c\r\nint b;\r\n")},
};

static const char *code_text(const struct source *source)
{
    struct error error;
    struct code *code = code_read(source, shape, &error);
    assert_ok(code, error);
    char text[400] = "";
    for (size_t i = 0; i < MIN_OF(code->tokens.count, 100); i++)
        text_join(text, sizeof text, " ", token_spelled(&code->tokens.items[i]).text);
    code_free(code);
    return test_format("%s", text);
}

static const char *place_of(const struct unit *unit, const char *part)
{
    struct finding finding = {0};
    ck_assert(unit_locate(unit, test_unit_line(unit, part), &finding));
    return test_format("%s:%d: %s", finding.file, finding.line, finding.source);
}

START_TEST(every_encoding_gives_the_same_code)
{
    const struct source *source =
        test_source_at(scratch_write_bytes("kernel.cl", spellings[_i].bytes, spellings[_i].count));
    ck_assert_str_eq(code_text(source), "int a ; int b ;");
    ck_assert_str_eq(place_of(test_unit(source, shape), "int b"), "kernel.cl:2: int b;");
}
END_TEST

static void assert_refused(const char *path, enum error_kind kind, const char *part)
{
    struct source source;
    struct error error;
    ck_assert(!source_load(path, &source, &error));
    source_free(&source);
    ck_assert_int_eq(error.kind, kind);
    assert_contains(error.message, part);
}

START_TEST(what_cannot_be_a_kernel_is_refused)
{
    assert_refused(scratch_path("absent.cl"), ERROR_INPUT, "absent.cl");
    assert_refused(scratch_path(""), ERROR_SUBMISSION, "no kernel.cl");
    assert_refused(scratch_write_bytes("a.cl", BYTES("PK\3\4\0\0 an archive")), ERROR_SUBMISSION,
                   "a.cl: it is not plain text");
    assert_refused(scratch_write("b.cl", test_keep(g_strnfill(SOURCE_LARGEST + 1, ' '))),
                   ERROR_SUBMISSION, "too large");
}
END_TEST

START_TEST(includes_are_written_out_and_keep_their_lines)
{
    scratch_write("launch.h", "launch");
    scratch_write("sub/once.h", "#pragma once\n#include \"../sub/./cycle.h\"\nonce\n");
    scratch_write("sub/cycle.h", "#include \"once.h\"\ncycle \\");
    const struct source *source = test_source("#include \"launch.h\"\n"
                                              "# include \"sub\\once.h\" /* a\n comment */\n"
                                              "#include <sub/once.h>\n#line 900\n  last\n");
    ck_assert_str_eq(code_text(source), "launch cycle once last");
    const struct unit *unit = test_unit(source, shape);
    ck_assert_str_eq(place_of(unit, "launch\n"), "launch.h:1: launch");
    ck_assert_str_eq(place_of(unit, "once\n"), "sub/once.h:3: once");
    ck_assert_str_eq(place_of(unit, "last"), "kernel.cl:6: last");
    assert_lacks(buffer_text(&unit->text), "#line");
    ck_assert(!unit_locate(unit, 1, &(struct finding){0}));
}
END_TEST

static const char *const computed_includes[] = {
    "#define FILE \"sub/tile.inc\"\n#include FILE",
    "#define SGEMM_PER_SHAPE\n#if SGEMM_M % 2\n#define FILE <tile8.h>\n#else\n#define FILE "
    "\"other.h\"\n#endif\n#include FILE // why",
    "#define QUOTE(x) #x\n#define NAME(side) QUOTE(tile##side.h)\n#include NAME(8)",
};

START_TEST(a_macro_may_name_the_file_to_include)
{
    scratch_write("sub/tile.inc", "wanted");
    scratch_write("tile8.h", "wanted");
    scratch_write("other.h", "unwanted");
    ck_assert_str_eq(code_text(test_source(computed_includes[_i])), "wanted");
}
END_TEST

START_TEST(prose_is_cut_after_a_word)
{
    char text[20];
    ck_assert(!text_copy(text, sizeof text, "It reads outside everything."));
    ck_assert_str_eq(text, "It reads outside…");
    text_copy(text, sizeof text - 1, "It reads outside everything.");
    ck_assert_str_eq(text, "It reads…");
}
END_TEST

START_TEST(nothing_outside_the_folder_is_included)
{
    const char *outside = scratch_write("outside.h", "private\n");
    const char *path = scratch_write(
        "own/kernel.cl",
        test_format("#include \"../outside.h\"\n#include \"%s\"\n#include \"link.h\"\n", outside));
    ck_assert_int_eq(symlink(outside, scratch_path("own/link.h")), 0);
    ck_assert_int_eq(symlink(outside, scratch_path("own/launch.h")), 0);
    const struct source *source = test_source_at(path);
    ck_assert_uint_eq(source->file_count, 1);
    const struct unit *unit = test_unit(source, shape);
    assert_lacks(buffer_text(&unit->text), "#include");
    assert_contains(place_of(unit, "#error"), "kernel.cl:1:");
}
END_TEST

START_TEST(includes_that_multiply_are_refused)
{
    for (int i = 0; i < 30; i++)
        scratch_write(test_format("%d.h", i),
                      test_format("#include \"%d.h\"\n#include \"%d.h\"\n", i + 1, i + 1));
    struct unit unit;
    struct error error;
    ck_assert(!unit_assemble(test_source("#include \"0.h\""), shape, UNIT_FOR_DEVICE,
                             (struct unit_frame){0}, &unit, &error));
    unit_free(&unit);
    ck_assert_int_eq(error.kind, ERROR_SUBMISSION);
}
END_TEST

static const char *const readings[][2] = {
    {"#if 0\na\n#if 1\nb\n#else\nc\n#endif\n#elif 2 > 1\nd\n#else\ne\n#endif", "d"},
    {"#define T 8\n#if defined T && !defined(U) && T / 4 == 2 ? 1 : 0\na\n#endif", "a"},
    {"#define T 8\n#undef T\n#ifndef T\nT\n#endif", "T"},
    {"#define F(a, b) a##b + a\n#define W 4\nF(float, 4) F(W, x)", "float4 + float Wx + 4"},
    {"#define A B\n#define B A \\\n c\nA", "A c"},
    {"#define SGEMM_PER_SHAPE\nSGEMM_M SGEMM_N SGEMM_K", "67 45 29"},
    {"/* #define SGEMM_PER_SHAPE */ SGEMM_M \"//\" // a \\\n b", "SGEMM_M \"//\""},
    {"#if 1 / 0 || 1 << 99\na\n#endif\n#endif\n#else", ""},
};

START_TEST(code_is_read_as_a_compiler_would)
{
    ck_assert_str_eq(code_text(test_source(readings[_i][0])), readings[_i][1]);
}
END_TEST

static const struct {
    const char *launch, *kernel, *note;
} traps[] = {
    {"", "#if M % 32\n#endif", "test SGEMM_M instead"},
    {"", "#if SGEMM_K % 32\n#endif", "Add #define SGEMM_PER_SHAPE"},
    {"#if TILE > 16\n#endif", "\n#define TILE 32", "kernel.cl, which defines it at line 2"},
    {"#ifdef FAST\n#endif", "#define FAST", "FAST is not yet defined"},
    {"", "void f() { float s[2][2];\ns[0][1] += 1; }", "array 's' is uninitialized"},
    {"", "void f() { float4 s[2];\ns[0].x = mad(a, b, s[0].x); }", "array 's' is uninitialized"},
    {"", "void f() { float s[2] = {0}, t[2]; s[0] += 1; float u[2]; zero(u); u[0] += 1; }", NULL},
    {"", "#if __has_builtin(x)\n#endif", "__has_builtin differs from one compiler"},
    {"#define SGEMM_LOCAL TILE, TILE", "#define TILE 32\n#if TILE > 16 && !DEBUG\n#endif", NULL},
    {"#define SGEMM_PER_SHAPE\n#if SGEMM_M % 32\n#endif", "#if 0\n#if M\n#endif\n#endif", NULL},
};

START_TEST(silent_traps_are_noted)
{
    struct result result;
    struct error error;
    result_init(&result);
    scratch_write("launch.h", traps[_i].launch);
    assert_ok(source_review(test_source(traps[_i].kernel), &result, &error), error);
    ck_assert_uint_eq(result.finding_count, traps[_i].note != NULL);
    if (traps[_i].note)
        assert_contains(result.findings[0].summary, traps[_i].note);
    result_free(&result);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, every_encoding_gives_the_same_code, 0, COUNT_OF(spellings));
    tcase_add_test(tests, what_cannot_be_a_kernel_is_refused);
    tcase_add_test(tests, includes_are_written_out_and_keep_their_lines);
    tcase_add_loop_test(tests, a_macro_may_name_the_file_to_include, 0,
                        COUNT_OF(computed_includes));
    tcase_add_test(tests, prose_is_cut_after_a_word);
    tcase_add_test(tests, nothing_outside_the_folder_is_included);
    tcase_add_test(tests, includes_that_multiply_are_refused);
    tcase_add_loop_test(tests, code_is_read_as_a_compiler_would, 0, COUNT_OF(readings));
    tcase_add_loop_test(tests, silent_traps_are_noted, 0, COUNT_OF(traps));
}
