/* Takes a written date apart, for date.c. It knows no calendar and no time zone. */
#pragma once

#include <stdbool.h>

struct date_text {
    int year, month, day;
    bool order_unknown; /* as in 03/04/2026: `day` was written first, and `month` second */
    bool year_unknown;  /* as in 26-03-14: `day` may be the year */
    bool has_clock;
    int hour, minute, second;
    bool has_offset;
    int offset_seconds;
    char abbreviation[8]; /* a word left over, which may name the zone: "kst" */
};

/* `text` comes from text_fold. */
bool date_text_read(const char *text, struct date_text *date);
