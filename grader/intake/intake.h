/* Reads a class's submissions as a course site hands them over: a folder or an archive.
 *
 * Nothing is unpacked by name, so a download cannot write anywhere. A submission past a limit, or
 * with a path that climbs out, is refused alone. docs/sheets.md has the layouts and the limits. */
#ifndef INTAKE_INTAKE_H
#define INTAKE_INTAKE_H

#include "grader/sheet/date.h"
#include "grader/sheet/site.h"

#include <glib.h>

#define ATTEMPT_ID_LONGEST 127 /* bytes; a longer id is cut, and a name too */

struct attempt_file {
    const char
        *name; /* "kernel.cl", "launch.h", or a header's safe path from the kernel's folder */
    const char *bytes;
    size_t size;
};

enum attempt_state {
    ATTEMPT_READY,
    ATTEMPT_EMPTY,   /* something was handed in, but no kernel */
    ATTEMPT_REFUSED, /* past a limit, damaged or hostile */
};

/* What one student handed in at one time. Its text is valid UTF-8, on one line, and never NULL. */
struct found_attempt {
    enum site site;
    const char *id;     /* the site's id for the student */
    const char *name;   /* "" if the download has none */
    const char *origin; /* where its kernel, or else its first file, lies in the download */
    int64_t time;       /* TIME_NONE unless the download records it */
    bool marked_late;   /* Canvas's LATE mark */
    enum attempt_state state;
    const char *problem; /* why it is empty or refused; if ready, "" or that it is the skeleton */
    const struct attempt_file *files; /* kernel.cl, then the rest by name; none unless ready */
    size_t file_count;
    const char *const *notes; /* what had to be chosen or left out, a sentence each */
    size_t note_count;
    const char *clock; /* the time as the download has it, in no zone; NULL if it has none */
};

struct intake_request {
    const char *path;
    const char *zone;      /* of the times in file names: see date.h */
    const char *leave_out; /* a folder that may lie within `path`, such as the run's; or NULL */
    const char *skeleton;  /* the kernel that was handed out, or NULL */
    /* Called for each attempt, in order of id and then of time, so a student's attempts come
     * together. The attempt lasts only for the call. Returning false ends the intake. */
    bool (*visit)(const struct found_attempt *attempt, void *context, struct error *error);
    void *context;
};

struct intake_summary {
    enum site site;
    size_t attempt_count;
    GPtrArray *notes; /* of char *: files that belong to nobody, and choices about the whole */
};

/* Fails, as ERROR_INPUT, if the download is unreadable or holds no submission at all. Free the
 * summary whether or not this succeeds. */
bool intake_read(const struct intake_request *request, struct intake_summary *summary,
                 struct error *error);
void intake_summary_free(struct intake_summary *summary);

#endif
