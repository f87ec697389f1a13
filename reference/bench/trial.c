#include "reference/bench/trial.h"

#include <glib.h>
#include <string.h>
#include <sys/wait.h>

static GStrv command_build(const struct setup *setup, const char *kernel,
                           const struct shapes *shapes)
{
    char device[16];
    text_format(device, sizeof device, "%d", setup->device.index);
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add_many(words, setup->harness, "test", kernel, "--json", "-", "--device",
                            device, NULL);
    if (setup->assignment)
        g_strv_builder_add_many(words, "--assignment", setup->assignment, NULL);
    for (size_t i = 0; shapes && i < shapes->count; i++)
        g_strv_builder_add_many(words, "--shape", shape_spelled(shapes->list[i]).text, NULL);
    GStrv command = g_strv_builder_end(words);
    g_strv_builder_unref(words);
    return command;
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
    GStrv command = command_build(setup, kernel, shapes);
    char *output = NULL, *diagnostics = NULL;
    GError *failure = NULL;
    int status;
    bool ok;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &diagnostics,
                      &status, &failure))
        ok = error_system(error, "%s", failure->message);
    else if (!WIFEXITED(status) || WEXITSTATUS(status) > ERROR_SUBMISSION)
        ok = error_system(error, "%s could not test %s: %s", setup->harness, kernel,
                          g_strstrip(diagnostics));
    else
        ok = output_read(output, result, error);
    g_clear_error(&failure);
    g_free(diagnostics);
    g_free(output);
    g_strfreev(command);
    return ok;
}
