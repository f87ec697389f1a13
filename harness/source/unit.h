/* The one text that a device's compiler is given: a prelude, the student's files with their
 * includes written out, and the caller's closing text. It maps the compiler's lines back to theirs.
 */
#pragma once

#include "harness/source/source.h"

#define UNIT_LARGEST (4 * MIB)
#define SECTIONS_MOST 512

enum unit_purpose {
    UNIT_FOR_DEVICE,
    UNIT_FOR_OCLGRIND,
    /* Without `#pragma unroll`. Once a loop is unrolled, the optimiser deletes a pass that overruns
     * a private array, and with it the fault that Oclgrind is there to see. */
    UNIT_FOR_OCLGRIND_ROLLED,
};

/* Whole lines of our own that the caller adds to a unit. */
struct unit_part {
    const char *text;
    const char *macro; /* the student's macro that these lines evaluate, or NULL */
};

/* What stands before and after the student's files. Each is NULL, or ends with an empty row. */
struct unit_frame {
    const struct unit_part *opening, *closing;
    const char *prelude; /* lines that come before all others, or NULL */
};

/* From `first_line` on, the unit's lines are those of `file` from `file_line` on. */
struct unit_section {
    int first_line;
    const struct source_file *file; /* NULL if the lines are ours */
    int file_line;
    const char *macro; /* the launch macro that our lines evaluate, or NULL */
};

struct unit {
    const struct source *source;
    struct shape shape;
    enum unit_purpose purpose;
    bool asks_to_unroll;
    struct buffer text;
    int line_count;
    int shift;        /* how much further down the student's lines are than in the device's unit */
    int closing_line; /* the first line after the student's files */
    struct unit_section sections[SECTIONS_MOST];
    size_t section_count;
};

/* `shape` matters only if the source is built per shape. Free the unit whatever this returns;
 * freeing a zeroed one is harmless. */
bool unit_assemble(const struct source *source, struct shape shape, enum unit_purpose purpose,
                   struct unit_frame frame, struct unit *unit, struct error *error);
void unit_free(struct unit *unit);

/* The section that holds a line of the unit; one with no file if there is no such line. */
const struct unit_section *unit_section_at(const struct unit *unit, int line);

/* Fills the finding's file, line and source from a line of the unit; false if the line is ours. */
bool unit_locate(const struct unit *unit, int line, struct finding *finding);

/* The launch macro that this line of the frame evaluates, or NULL. */
const char *unit_macro_at(const struct unit *unit, int line);
