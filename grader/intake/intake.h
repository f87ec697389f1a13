/* Reads a class's submissions as a course site hands them over: a folder or an archive.
 *
 * Nothing is unpacked by name, so a download cannot write anywhere. A submission past a limit, or
 * with a path that climbs out, is refused alone. docs/sheets.md has the layouts and the limits.
 */
#pragma once

#include "grader/store/manifest.h"

struct intake_request {
    const char *path;
    const char *zone;      /* of the times in file names: see date.h */
    const char *encoding;  /* of the names: see text_from_bytes */
    const char *leave_out; /* a folder that may lie within `path`, such as the run's; or NULL */
    struct language_list accepted;         /* if it is empty, OpenCL alone */
    const char *skeletons[LANGUAGE_COUNT]; /* the kernels that were handed out; each may be NULL */
    /* Receives each attempt's submission, a list of struct stored_file that lasts only for the call
     * and is empty unless the attempt is ready. Returning false ends the intake. */
    bool (*visit)(const struct attempt *attempt, const GPtrArray *files, void *context,
                  struct error *error);
    void *context;
};

/* Lists the download's attempts in order of id and then of time. Fails, as ERROR_INPUT, if it is
 * unreadable or holds none. Free the manifest whether or not this succeeds. */
bool intake_read(const struct intake_request *request, struct manifest *manifest,
                 struct error *error);

/* Reads files, folders and archives as one new attempt, by the same rules, and puts its submission
 * into `files`. The attempt's state says whether there was one. */
bool intake_read_loose(const char *const *paths, size_t count, const char *encoding,
                       const struct language_list *accepted, struct attempt *attempt,
                       GPtrArray *files, struct error *error);
