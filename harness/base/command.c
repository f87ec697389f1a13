#include "harness/base/command.h"

#include "harness/base/text.h"

#include <stdio.h>
#include <string.h>

const char *argument_value_at(const struct arguments *arguments, const char *name, int index)
{
    for (int i = 0; i < arguments->flag_count; i++)
        if (strcmp(arguments->flags[i].name, name) == 0 && index-- == 0)
            return arguments->flags[i].value;
    return NULL;
}

const char *argument_value(const struct arguments *arguments, const char *name)
{
    return argument_value_at(arguments, name, 0);
}

bool argument_number(const struct arguments *arguments, const char *name, long low, long high,
                     long *value, struct error *error)
{
    const char *text = argument_value(arguments, name);
    return !text || text_to_long(text, low, high, value) ||
           error_input(error, "%s needs a whole number from %ld to %ld, not \"%s\"", name, low,
                       high, text);
}

bool command_print(const struct buffer *output, struct error *error)
{
    return buffer_check(output, error) &&
           ((fwrite(buffer_text(output), 1, output->length, stdout) == output->length &&
             fflush(stdout) == 0) ||
            error_errno(error, "cannot write to standard output"));
}
