/* Replays the fuzzers' seeds, and every input with which they once found a fault. */
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

/* A seed that its parser refuses would leave the fuzzer stuck at the door. */
static void input_replay(const struct fuzz_target *target, const char *folder, const char *name)
{
    const char *path = test_format("%s/%s", folder, name);
    g_autofree char *bytes = NULL;
    size_t count = 0;
    ck_assert(g_file_get_contents(path, &bytes, &count, NULL));
    ck_assert_msg(fuzz_target_run(target, bytes, count) || !g_str_has_prefix(name, "seed"),
                  "%s is refused", path);
}

START_TEST(kept_inputs_break_no_promise)
{
    const char *folder = test_format("tests/fuzz/inputs/%s", fuzz_targets[_i].name);
    g_autoptr(GDir) inputs = g_dir_open(folder, 0, NULL);
    ck_assert_msg(inputs, "there is no %s", folder);
    for (const char *name; (name = g_dir_read_name(inputs));)
        input_replay(&fuzz_targets[_i], folder, name);
}
END_TEST

void tests_add(TCase *tests)
{
    int count = 0;
    while (fuzz_targets[count].name)
        count++;
    tcase_add_loop_test(tests, kept_inputs_break_no_promise, 0, count);
}
