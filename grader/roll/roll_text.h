/* The roll as text for staff, safe for a terminal. */
#pragma once

#include "grader/roll/roll.h"

/* A row for each student: the attempt that counts, and its time. */
void roll_write_table(const struct roll *roll, struct buffer *out);

/* A line for whatever was chosen, refused, missing or not placed. */
void roll_write_notes(const struct roll *roll, const struct manifest *manifest, struct buffer *out);
