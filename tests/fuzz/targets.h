/* Each target hands any bytes to one of our parsers, and aborts if a promise of its header breaks.
 * The fuzzer runs them, and so does a unit test, on the inputs in tests/fuzz/inputs/NAME. */
#pragma once

#include "harness/base/buffer.h"

#include <glib.h>

/* Returns whether the parser accepted the input. */
typedef bool fuzz_function(const struct buffer *input);

struct fuzz_target {
    const char *name;
    fuzz_function *run;
};
extern const struct fuzz_target fuzz_targets[]; /* ends with an empty row */

fuzz_function fuzz_download, fuzz_sheet, fuzz_date, fuzz_assignment, fuzz_result, fuzz_upload,
    fuzz_reply, fuzz_host_record, fuzz_profile_record, fuzz_oclgrind_log, fuzz_build_log,
    fuzz_source, fuzz_inference, fuzz_similar, fuzz_submission, fuzz_worker_poll, fuzz_job_outcome,
    fuzz_job_order, fuzz_jobs, fuzz_job_status, fuzz_link, fuzz_archive, fuzz_gradescope_metadata,
    fuzz_manifest, fuzz_macro_log, fuzz_cuda_source, fuzz_cuda_log, fuzz_cuda_record,
    fuzz_worker_report, fuzz_sanitizer_log, fuzz_ptx, fuzz_symbols, fuzz_site_lines, fuzz_requests;

bool fuzz_target_run(const struct fuzz_target *target, const void *bytes, size_t count);

#define fuzz_require(promise) g_assert_true(promise)

/* Whether the text is valid UTF-8 that cannot steer a terminal. */
bool text_is_safe(const char *text);

/* Puts the input in a file, for parsers that take a path; the path lasts until the next call. */
const char *fuzz_file(const struct buffer *input, const char *name);
