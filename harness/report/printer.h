/* The parts of a report, and the little typography that they share. */
#pragma once

#include "harness/report/ink.h"
#include "harness/report/subject.h"

struct printer {
    const struct report *report;
    struct buffer *out;
};

/* Each makes its text safe, since a stored result may have been edited. */
void print_text(const struct printer *printer, const char *format, ...) PRINTF_LIKE(2);
void print_inked(const struct printer *printer, enum ink ink, const char *text);
void print_indented(const struct printer *printer, const char *lines);

/* A line that opens with its place in the source, if `file` is not "". */
void print_summary(const struct printer *printer, const char *file, int line, const char *summary);

/* A line of our own advice, in the words of the result's language. A student's source, paths and
 * output must be shown as they are, so they never go through this. */
void print_advice(const struct printer *printer, const char *advice);

bool printer_hides(const struct printer *printer, const char *case_name);

/* The table of groups or cases, and the speeds. `points` is NULL if the result is not scored. */
void summary_write(const struct printer *printer, const struct points *points);

/* Why cases were skipped, if any were. */
void skipped_write(const struct printer *printer);

/* The speed and the score. */
void score_write(const struct printer *printer, const struct points *points);

/* The prediction, the rung and the next idea, as far as the result has them. */
void outlook_write(const struct printer *printer);

/* Every finding of this role that the student may see. */
void findings_write(const struct printer *printer, enum finding_role role);

/* The command that repeats the first fault, if one has a shape. */
void repeat_write(const struct printer *printer);
