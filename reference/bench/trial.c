#include "reference/bench/trial.h"

#include "grader/base/child.h"

#include <string.h>

static GPtrArray *command_build(const struct setup *setup, const char *kernel,
                                const struct shapes *shapes)
{
    GPtrArray *words = words_new();
    const char *const opening[] = {setup->harness, "test", kernel, "--json", "-", "--quiet"};
    for (size_t i = 0; i < COUNT_OF(opening); i++)
        words_add(words, "%s", opening[i]);
    if (setup->wanted)
        words_add(words, "--device=%s", setup->wanted);
    if (setup->assignment_path[0])
        words_add(words, "--assignment=%s", setup->assignment_path);
    if (shapes)
        words_add(words, "--no-inspect");
    for (size_t i = 0; shapes && i < shapes->count; i++)
        words_add(words, "--shape=%s", shape_spelled(shapes->list[i]).text);
    return words;
}

static bool output_read(const char *output, struct result *result, struct error *error)
{
    cJSON *json = json_parse(output, strlen(output), error);
    const bool read = json && result_from_json(json, result, error);
    cJSON_Delete(json);
    return read;
}

bool trial_run(const struct setup *setup, const char *kernel, const struct shapes *shapes,
               struct result *result, struct error *error)
{
    result_init(result);
    GPtrArray *command = command_build(setup, kernel, shapes);
    char *output = NULL;
    int status;
    const bool ok = child_run(command, &output, &status, error) &&
                    (status <= ERROR_SUBMISSION ||
                     error_system(error, "%s could not test %s", setup->harness, kernel)) &&
                    output_read(output, result, error) &&
                    (strcmp(result->device.name, setup->device.name) == 0 ||
                     error_system(error, "the harness chose %s rather than %s", result->device.name,
                                  setup->device.name));
    g_free(output);
    g_ptr_array_unref(command);
    return ok;
}
