#include "grader/commands/flags.h"

bool encoding_flag_read(const struct arguments *arguments, const struct store *store,
                        const char **encoding, struct error *error)
{
    const char *given = argument_value(arguments, "--encoding");
    *encoding = given ? given : store->encoding;
    return encoding_check(given, error);
}
