/* What every test program shares. Each test runs in its own process, from the top of the tree. */
#pragma once

#include "harness/base/json.h"

#include <check.h>
#include <glib.h>

#define HARNESS (BUILD_FOLDER "/gemm-harness")
#define GRADER (BUILD_FOLDER "/gemm-grader")

/* Each test program defines this, and adds its tests to `tests`. */
void tests_add(TCase *tests);

/* Check's two ways to add a test, changed so that ONLY=REGEX in the environment picks by name. */
void test_add(TCase *tests, const TTest *test, int first, int end);
#undef tcase_add_test
#undef tcase_add_loop_test
#define tcase_add_test(tests, test) test_add(tests, test, 0, 1)
#define tcase_add_loop_test test_add

/* Ends the running test, which this machine or build cannot run. It is counted as skipped. */
_Noreturn void test_skip(const char *reason);

/* Skips the test unless the kernels of tests/kernels/native can run here. */
void test_needs_native_kernels(void);

/* Frees `memory` with g_free when the test ends, and returns it. */
void *test_keep(void *memory);

/* Formats text that lives until the test ends. */
const char *test_format(const char *format, ...) PRINTF_LIKE(1);

/* The absolute path of `name` in an empty folder that belongs to this test alone. */
const char *scratch_path(const char *name);

/* Writes a file there, making its folders, and returns its path. */
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t count);

/* A file's text, or JSON text's tree, which live until the test ends. */
const char *test_read(const char *path);
const cJSON *test_json(const char *text);

/* Follows a path such as "cases.0.verdict"; fails the test if it leads nowhere. */
const cJSON *json_at(const cJSON *json, const char *path);
const char *json_text_at(const cJSON *json, const char *path);
double json_number_at(const cJSON *json, const char *path);

struct finished {
    int status; /* the exit code, or 128 + the signal */
    const char *out;
    const char *err;
};

/* Runs a program, found on PATH and with no shell, to its end. */
struct finished test_run_list(const char *const *words);
#define test_run(...) test_run_list((const char *const[]){__VA_ARGS__, NULL})

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "no \"%s\" in:\n%.3000s", part, text)
#define assert_lacks(text, part) \
    ck_assert_msg(!strstr(text, part), "unwanted \"%s\" in:\n%.3000s", part, text)
#define assert_exit(finished, code)                                                  \
    ck_assert_msg((finished).status == (code), "exit %d, not %d:\n%.1800s\n%.1800s", \
                  (finished).status, code, (finished).out, (finished).err)

/* For a call that returns false and fills `error`. */
#define assert_ok(call, error) ck_assert_msg(call, "%s", (error).message)
