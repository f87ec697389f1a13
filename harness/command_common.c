#include "harness/command_common.h"

#include "harness/base/file.h"
#include "harness/model/result.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool shapes_read(const struct arguments *arguments, struct shape *shapes, size_t *count,
                 size_t most, struct error *error)
{
    const char *text;
    for (int i = 0; (text = argument_value_at(arguments, "--shape", i)); i++) {
        if (*count == most)
            return error_input(error, "--shape may be given at most %zu times", most);
        if (!shape_parse(text, &shapes[(*count)++], error))
            return error_context(error, "--shape");
    }
    return true;
}

bool is_terminal(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

bool colour_is_wanted(void)
{
    const char *no_colour = getenv("NO_COLOR");
    return is_terminal(STDOUT_FILENO) && !(no_colour && *no_colour);
}

bool prints_json(const struct arguments *arguments)
{
    const char *path = argument_value(arguments, "--json");
    return path && strcmp(path, "-") == 0;
}

bool outputs_deliver(const struct arguments *arguments, const struct buffer *text, cJSON *json,
                     struct error *error)
{
    const char *json_path = argument_value(arguments, "--json");
    bool json_only = prints_json(arguments);
    struct buffer json_text = buffer_with_cap(2 * RESULT_LARGEST); /* a job adds its report */
    bool ok =
        json_print(json, &json_text, error) &&
        command_print(json_only ? &json_text : text, error) &&
        (!json_path || json_only || file_write(json_path, json_text.data, json_text.length, error));
    cJSON_Delete(json);
    buffer_free(&json_text);
    return ok;
}
