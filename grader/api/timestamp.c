#include "grader/api/timestamp.h"

#include "harness/base/text.h"

#include <glib.h>
#include <time.h>

#define SECONDS_MOST ((int64_t)G_MAXUINT32)

struct timestamp timestamp_of(int64_t seconds_since_1970)
{
    struct timestamp stamp = {""};
    time_t seconds = (time_t)CLAMP(seconds_since_1970, 0, SECONDS_MOST);
    struct tm parts;
    if (!gmtime_r(&seconds, &parts) ||
        strftime(stamp.text, sizeof stamp.text, "%Y-%m-%dT%H:%M:%SZ", &parts) == 0)
        stamp.text[0] = '\0';
    return stamp;
}

struct timestamp timestamp_now(void)
{
    return timestamp_of(time(NULL));
}

bool timestamp_parse(const char *text, void *stamp, struct error *error)
{
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(text, NULL);
    int64_t seconds = moment ? g_date_time_to_unix(moment) : -1;
    *(struct timestamp *)stamp = timestamp_of(seconds);
    return (seconds >= 0 && seconds <= SECONDS_MOST) ||
           error_input(error, "must be a time such as 2030-01-31T09:00:00Z");
}

bool timestamp_parse_optional(const char *text, void *stamp, struct error *error)
{
    *(struct timestamp *)stamp = (struct timestamp){""};
    return !*text || timestamp_parse(text, stamp, error);
}

void timestamp_spell(const void *stamp, char *text, size_t size)
{
    text_copy(text, size, ((const struct timestamp *)stamp)->text);
}
