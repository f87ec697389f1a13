#include "tests/support/harness_run.h"

struct tested harness_test_list(const char *const *words)
{
    const char *json = scratch_path("result.json");
    const char *all[32] = {HARNESS, "test", "--device", "cpu", "--json", json};
    for (size_t count = 6; *words; words++) {
        ck_assert_uint_lt(count, COUNT_OF(all) - 1);
        all[count++] = *words;
    }
    struct finished finished = test_run_list(all);
    ck_assert_msg(finished.status != 2, "%s", finished.err);
    const cJSON *result = test_json(test_read(json));
    ck_assert(g_utf8_validate(finished.out, -1, NULL));
    return (struct tested){finished, result, json_text_at(result, "verdict")};
}

const char *assignment_with(const char *cases, const char *limits)
{
    return scratch_write(
        "assignment.json",
        test_format("{\"cases\": [%s], \"limits\": {\"timing_seconds\": 0%s}}", cases, limits));
}

const char *case_with(const char *group, const char *shape, const char *more)
{
    return test_format("{\"group\": \"%s\", \"shape\": \"%s\", \"points\": 1%s}", group, shape,
                       more);
}
