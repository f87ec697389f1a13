/* A table for a terminal, whose columns line up whatever the script of the names in them. */
#pragma once

#include "harness/base/text.h"

#include <glib.h>

struct text_table {
    const char *alignment; /* a letter for each column: "l" or "r" */
    GPtrArray *cells;
};

struct text_table text_table_new(const char *alignment);

/* Adds the next cell, row by row. It is made safe to show. */
void text_table_add(struct text_table *table, const char *format, ...) PRINTF_LIKE(2);

/* Adds a whole row of headings, separated by "|". */
void text_table_add_headings(struct text_table *table, const char *headings);

/* Appends the table and frees it. A column with nothing under its heading is left out. */
void text_table_finish(struct text_table *table, struct buffer *out);

/* Appends formatted text that holds users' words, made safe to show. */
void safe_printf(struct buffer *out, const char *format, ...) PRINTF_LIKE(2);

/* To two decimals at most: "87.5". "-" for NAN. */
struct short_text points_shown(double points);

/* "" for NAN. */
struct short_text speed_shown(double gflops);
