#include "tests/fuzz/targets.h"

#include "harness/base/file.h"
#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

const struct fuzz_target fuzz_targets[] = {
    {"download", fuzz_download},
    {"sheet", fuzz_sheet},
    {"date", fuzz_date},
    {"assignment", fuzz_assignment},
    {"result", fuzz_result},
    {"upload", fuzz_upload},
    {"reply", fuzz_reply},
    {"host-record", fuzz_host_record},
    {"profile-record", fuzz_profile_record},
    {"oclgrind-log", fuzz_oclgrind_log},
    {"build-log", fuzz_build_log},
    {"source", fuzz_source},
    {"inference", fuzz_inference},
    {"similar", fuzz_similar},
    {"submission", fuzz_submission},
    {"worker-poll", fuzz_worker_poll},
    {"job-outcome", fuzz_job_outcome},
    {"job-order", fuzz_job_order},
    {"jobs", fuzz_jobs},
    {"job-status", fuzz_job_status},
    {"link", fuzz_link},
    {"archive", fuzz_archive},
    {"gradescope-metadata", fuzz_gradescope_metadata},
    {"manifest", fuzz_manifest},
    {"macro-log", fuzz_macro_log},
    {"cuda-source", fuzz_cuda_source},
    {"cuda-log", fuzz_cuda_log},
    {"cuda-record", fuzz_cuda_record},
    {"worker-report", fuzz_worker_report},
    {"sanitizer-log", fuzz_sanitizer_log},
    {"ptx", fuzz_ptx},
    {"symbols", fuzz_symbols},
    {"site-lines", fuzz_site_lines},
    {"requests", fuzz_requests},
    {0},
};

static char folder[PATH_SIZE];

/* The copy has no spare room, so that reading past its end is caught. */
bool fuzz_target_run(const struct fuzz_target *target, const void *bytes, size_t count)
{
    g_autofree char *copy = g_malloc0(count + 1);
    if (count > 0)
        memcpy(copy, bytes, count);
    return target->run(
        &(struct buffer){.data = copy, .length = count, .allocated = count + 1, .cap = count});
}

bool text_is_safe(const char *text)
{
    struct buffer safe = buffer_with_cap(strlen(text));
    text_append_safe(&safe, text, strlen(text));
    bool same = strcmp(buffer_text(&safe), text) == 0;
    buffer_free(&safe);
    return same;
}

static void folder_discard(void)
{
    struct error error;
    fuzz_require(folder_remove(folder, &error));
}

const char *fuzz_file(const struct buffer *input, const char *name)
{
    static char path[PATH_SIZE];
    char parent[PATH_SIZE];
    struct error error;
    if (!*folder)
        fuzz_require(folder_create_temporary(folder, "gemmgrade-fuzz", &error) &&
                     atexit(folder_discard) == 0);
    fuzz_require(path_join(path, folder, name, &error));
    path_folder(parent, path);
    fuzz_require(folder_create(parent, &error) &&
                 file_write(path, buffer_text(input), input->length, &error));
    return path;
}
