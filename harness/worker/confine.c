#include "harness/worker/confine.h"

#include "harness/base/text.h"

#include <sys/resource.h>

#define FILE_LARGEST (64 * MIB)
#define DESCRIPTORS_MOST 256

bool confine_resources(struct error *error)
{
    static const struct {
        int resource;
        rlim_t most;
    } limits[] = {
        {RLIMIT_CORE, 0}, {RLIMIT_FSIZE, FILE_LARGEST}, {RLIMIT_NOFILE, DESCRIPTORS_MOST}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct rlimit limit;
        if (getrlimit(limits[i].resource, &limit) != 0)
            return error_errno(error, "getrlimit");
        limit.rlim_cur = limit.rlim_max = MIN_OF(limit.rlim_max, limits[i].most);
        if (setrlimit(limits[i].resource, &limit) != 0)
            return error_errno(error, "setrlimit");
    }
    return true;
}

bool confine_access(bool uses_gpu, char *description, size_t size)
{
    struct error of_files = {0};
    struct error of_calls = {0};
    if (!confine_privileges(&of_files)) {
        text_copy(description, size, of_files.message);
        return false;
    }
    bool files = confine_files(uses_gpu, &of_files);
    bool calls = confine_calls(uses_gpu, &of_calls);
    text_format(description, size, "%s%s%s%s", files && calls ? "Landlock and seccomp" : "",
                of_files.message, !files && !calls ? "; " : "", of_calls.message);
    return files && calls;
}
