#include "harness/command_common.h"

#include "harness/base/file.h"
#include "harness/model/result.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

bool outputs_deliver(const struct arguments *arguments, const struct buffer *text, cJSON *json,
                     struct error *error)
{
    const char *json_path = argument_value(arguments, "--json");
    bool json_only = json_path && strcmp(json_path, "-") == 0;
    struct buffer json_text = buffer_with_cap(RESULT_LARGEST);
    bool ok =
        json_print(json, &json_text, error) &&
        command_print(json_only ? &json_text : text, error) &&
        (!json_path || json_only || file_write(json_path, json_text.data, json_text.length, error));
    cJSON_Delete(json);
    buffer_free(&json_text);
    return ok;
}
