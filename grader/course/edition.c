#include "grader/course/edition.h"

#include "grader/base/json_tree.h"

static bool edition_keeps(enum edition edition, const struct assignment *assignment,
                          const struct test_case *test_case)
{
    if (edition == EDITION_GRADESCOPE)
        return test_case->group != GROUP_TIMED && case_runs_on(test_case, DEVICE_CPU);
    return !test_case->hidden || assignment->release_hidden;
}

static bool edition_times(enum edition edition, const struct assignment *assignment,
                          struct shape shape)
{
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *next = &assignment->cases[i];
        if (next->group == GROUP_TIMED && shape_equal(next->shape, shape) &&
            edition_keeps(edition, assignment, next))
            return true;
    }
    return false;
}

/* An unnamed case is called after its place, so its name is written down before places change. */
bool cases_filter(cJSON *json, const struct assignment *assignment, case_set kept,
                  struct error *error)
{
    cJSON *cases = cJSON_GetObjectItemCaseSensitive(json, "cases");
    for (int i = (int)assignment->case_count - 1; i >= 0; i--) {
        if (!(kept & CASE_BIT(i)))
            cJSON_DeleteItemFromArray(cases, i);
        else if (!json_put(cJSON_GetArrayItem(cases, i), "name",
                           cJSON_CreateString(assignment->cases[i].name), error))
            return false;
    }
    return true;
}

static bool cases_choose(cJSON *json, enum edition edition, const struct assignment *assignment,
                         struct error *error)
{
    case_set kept = 0;
    double hidden_points = 0;
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *next = &assignment->cases[i];
        if (edition_keeps(edition, assignment, next))
            kept |= CASE_BIT(i);
        else if (edition == EDITION_STUDENT &&
                 case_runs_on(next, assignment_device_type(assignment)))
            hidden_points += next->points;
    }
    if (!kept)
        return error_input(error,
                           edition == EDITION_STUDENT
                               ? "every case is hidden, so students would have nothing to run"
                               : "it has no untimed case that runs on a CPU, so Gradescope "
                                 "would have nothing to mark");
    return cases_filter(json, assignment, kept, error) &&
           (hidden_points == 0 ||
            json_put(json, "hidden_points", cJSON_CreateNumber(hidden_points), error));
}

static bool baselines_filter(cJSON *json, enum edition edition, const struct assignment *assignment,
                             struct error *error)
{
    cJSON *baselines = cJSON_CreateArray();
    if (!json_put(json, "baselines", baselines, error))
        return false;
    for (size_t i = 0; i < assignment->baseline_count; i++) {
        const struct baseline *whole = &assignment->baselines[i];
        struct baseline kept = *whole;
        kept.speed_count = 0;
        for (size_t j = 0; j < whole->speed_count; j++)
            if (edition_times(edition, assignment, whole->speeds[j].shape))
                kept.speeds[kept.speed_count++] = whole->speeds[j];
        if (kept.speed_count > 0 &&
            !cJSON_AddItemToArray(baselines, fields_write(baseline_fields, &kept)))
            return error_memory(error);
    }
    return true;
}

static bool memory_fit(cJSON *json, const struct assignment *assignment, struct error *error)
{
    cJSON *limits = cJSON_GetObjectItemCaseSensitive(json, "limits");
    if (!cJSON_IsObject(limits)) {
        limits = cJSON_CreateObject();
        if (!json_put(json, "limits", limits, error))
            return false;
    }
    int mib = MIN_OF(assignment->limits.memory_mib, GRADESCOPE_WORKER_MIB);
    return json_put(limits, "memory_mib", cJSON_CreateNumber(mib), error);
}

bool edition_write(const cJSON *json, enum edition edition, struct buffer *out, struct error *error)
{
    struct assignment assignment;
    if (!assignment_from_json(json, &assignment, error))
        return false;
    cJSON *copy = cJSON_Duplicate(json, true);
    if (!copy)
        return error_memory(error);
    cJSON_DeleteItemFromObjectCaseSensitive(copy, "reference");
    bool ok = cases_choose(copy, edition, &assignment, error) &&
              baselines_filter(copy, edition, &assignment, error) &&
              (edition != EDITION_GRADESCOPE || memory_fit(copy, &assignment, error)) &&
              json_print(copy, out, error);
    cJSON_Delete(copy);
    return ok;
}

cJSON *edition_load(const char *path, struct error *error)
{
    struct buffer text = buffer_with_cap(2 * ASSIGNMENT_LARGEST);
    cJSON *whole = json_load(path, ASSIGNMENT_LARGEST, error);
    bool ok = whole && (edition_write(whole, EDITION_STUDENT, &text, error) ||
                        error_context(error, "%s", path));
    cJSON *edition = ok ? json_parse(text.data, text.length, error) : NULL;
    cJSON_Delete(whole);
    buffer_free(&text);
    return edition;
}
