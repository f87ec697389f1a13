#include "tests/support/support.h"

#include "harness/base/file.h"

#include <sodium.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch_root[PATH_SIZE];
static const char *scratch;
static GPtrArray *kept_memory;
static GPtrArray *kept_json;

void *test_keep(void *memory)
{
    g_ptr_array_add(kept_memory, memory);
    return memory;
}

const char *test_format(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    char *text = g_strdup_vprintf(format, list);
    va_end(list);
    return test_keep(text);
}

const char *scratch_path(const char *name)
{
    return test_keep(g_build_filename(scratch, name, NULL));
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t count)
{
    struct error error;
    const char *path = scratch_path(name);
    assert_ok(folder_create(test_keep(g_path_get_dirname(path)), &error), error);
    assert_ok(file_write(path, bytes, count, &error), error);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *test_read(const char *path)
{
    char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return test_keep(text);
}

const cJSON *test_json(const char *text)
{
    struct error error;
    cJSON *json = json_parse(text, strlen(text), &error);
    ck_assert_msg(json, "%s in:\n%.2000s", error.message, text);
    g_ptr_array_add(kept_json, json);
    return json;
}

const cJSON *json_at(const cJSON *json, const char *path)
{
    char **steps = g_strsplit(path, ".", -1);
    for (char **step = steps; *step && json; step++)
        json = cJSON_IsArray(json) ? cJSON_GetArrayItem(json, (int)strtol(*step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(json, *step);
    g_strfreev(steps);
    ck_assert_msg(json, "the JSON has no %s", path);
    return json;
}

const char *json_text_at(const cJSON *json, const char *path)
{
    const char *text = cJSON_GetStringValue(json_at(json, path));
    ck_assert_msg(text, "%s is not text", path);
    return text;
}

double json_number_at(const cJSON *json, const char *path)
{
    ck_assert_msg(cJSON_IsNumber(json_at(json, path)), "%s is not a number", path);
    return cJSON_GetNumberValue(json_at(json, path));
}

struct finished test_run_list(const char *const *words)
{
    char *out = NULL;
    char *err = NULL;
    int status = 0;
    ck_assert_msg(g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                               &err, &status, NULL),
                  "cannot run %s", words[0]);
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return (struct finished){code, test_keep(out), test_keep(err)};
}

static void json_free(void *json)
{
    cJSON_Delete(json);
}

static void test_begin(void)
{
    kept_memory = g_ptr_array_new_with_free_func(g_free);
    kept_json = g_ptr_array_new_with_free_func(json_free);
    scratch = g_mkdtemp(test_keep(g_build_filename(scratch_root, "XXXXXX", NULL)));
    ck_assert_ptr_nonnull(scratch);
}

void test_add(TCase *tests, const TTest *test, int first, int end)
{
    const char *only = g_getenv("ONLY");
    if (!only || g_regex_match_simple(only, test->name, 0, 0))
        _tcase_add_test(tests, test, 0, 0, first, end);
}

/* Check knows no skips: it counts a pass, which tests/run-suites takes back for this line. */
void test_skip(const char *reason)
{
    printf("Skipped: %s: %s\n", tcase_name(), reason);
    _exit(fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

void test_needs_native_kernels(void)
{
#ifndef __x86_64__
    test_skip("the native kernels are written for x86-64");
#endif
}

static void test_end(void)
{
    g_ptr_array_unref(kept_json);
    g_ptr_array_unref(kept_memory);
}

int main(int argc, char **argv)
{
    struct error error;
    if (argc < 1 || sodium_init() < 0 ||
        !folder_create_temporary(scratch_root, "gemmgrade-test", &error))
        return EXIT_FAILURE;
    /* Tests that run side by side assert no speed, so they need not queue for the device. */
    g_setenv("GEMMGRADE_LOCK_DIR", scratch_root, TRUE);
    check_set_max_msg_size(16 * KIB);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 240);
    tcase_add_checked_fixture(tests, test_begin, test_end);
    tests_add(tests);
    Suite *suite = suite_create(path_name(argv[0]));
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return folder_remove(scratch_root, &error) && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
