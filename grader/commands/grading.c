#include "grader/commands/grading.h"

#include "harness/base/text.h"

bool machine_flags_read(const struct arguments *arguments, struct machine_request *request,
                        struct error *error)
{
    const char *device = argument_value(arguments, "--device");
    long jobs = 0;
    if (!argument_number(arguments, "--jobs", 1, JOBS_MOST, &jobs, error))
        return false;
    *request =
        (struct machine_request){.no_inspect = argument_value(arguments, "--no-inspect") != NULL,
                                 .unconfined = argument_value(arguments, "--unconfined") != NULL,
                                 .jobs = (int)jobs};
    return text_copy(request->device, sizeof request->device, device ? device : "") ||
           error_input(error, "--device is too long");
}

bool listing_finish(bool ok, struct buffer *out, struct error *error)
{
    ok = ok && command_print(out, error);
    buffer_free(out);
    return ok;
}
