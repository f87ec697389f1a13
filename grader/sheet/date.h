/* Moments in time, as people, course sites and spreadsheets write them: "2026-03-14 23:59",
 * "2026-03-14T23:59:00+09:00", "14/3/2026 11:59 PM", "Saturday, 14 March 2026, 11:59 PM",
 * "2026년 3월 14일 오후 11:59", a spreadsheet's serial number, or seconds since 1970.
 *
 * A moment is an int64_t of seconds since 1970 UTC. A `zone` is the assignment's time_zone, such as
 * "Asia/Seoul" or "+09:00"; it applies to text with no offset of its own, and "" is UTC. */
#pragma once

#include "harness/base/text.h"

#include <stdint.h>

#define TIME_NONE INT64_MIN
#define DAY_SECONDS 86400

enum date_order {
    DATE_ORDER_UNKNOWN, /* 03/04/2026 is then an error that names both readings */
    DATE_DAY_FIRST,
    DATE_MONTH_FIRST,
};

struct date_rules {
    const char *zone;
    enum date_order order;
    bool deadline; /* a date alone means its last second; otherwise it is an error */
};

/* Errors quote the text, and say how to write it. */
bool date_parse(const char *text, const struct date_rules *rules, int64_t *moment,
                struct error *error);

/* For the assignment's due date and cut-off. "" gives TIME_NONE. */
bool date_parse_deadline(const char *text, const char *zone, int64_t *moment, struct error *error);

/* The order that this text proves, as 25/03/2026 does, or DATE_ORDER_UNKNOWN. */
enum date_order date_order_of(const char *text);

/* Fails unless this machine knows the zone. */
bool zone_check(const char *zone, struct error *error);

/* Between a moment and what the zone's clocks show then, also in seconds since 1970. By the wall,
 * a day has DAY_SECONDS even when the clocks change. */
int64_t date_to_wall(int64_t moment, const char *zone);
int64_t date_from_wall(int64_t wall, const char *zone);

/* When the zone's clocks showed `clock`, which is written just as "2026-03-14 23:59:00"; otherwise
 * TIME_NONE. It is many times as quick as date_parse. */
int64_t date_of_clock(const char *clock, const char *zone);

/* "2026-03-14 23:59:00 +09:00", which date_parse reads back; "" for TIME_NONE. */
struct short_text date_shown(int64_t moment, const char *zone);
