#include "grader/roll/roll_text.h"

#include "grader/base/text_table.h"

#include <stdio.h>

static const char *member_status(const struct member *member)
{
    static const char *const by_state[] = {
        [ATTEMPT_READY] = "ready", [ATTEMPT_EMPTY] = "no kernel", [ATTEMPT_REFUSED] = "refused"};
    if (member->override && member->override->excused)
        return "excused";
    return member->chosen ? by_state[member->chosen->state] : "missing";
}

void roll_write_table(const struct roll *roll, struct buffer *out)
{
    struct text_table table = text_table_new("llllll");
    text_table_add_headings(&table, "id|name|status|handed in|late|file");
    for (guint i = 0; i < roll->members->len; i++) {
        const struct member *member = roll->members->pdata[i];
        const struct attempt *chosen = member->chosen;
        bool only_marked = chosen && chosen->marked_late && member->submitted == TIME_NONE;
        text_table_add(&table, "%s", member->id);
        text_table_add(&table, "%s", member->name);
        text_table_add(&table, "%s", member_status(member));
        text_table_add(&table, "%s",
                       date_shown(member->submitted, roll->policy->assignment.late.time_zone).text);
        text_table_add(&table, "%s", lateness_shown(&member->late, only_marked).text);
        text_table_add(&table, "%s", chosen ? chosen->origin : "");
    }
    text_table_finish(&table, out);
}

void roll_write_notes(const struct roll *roll, const struct manifest *manifest, struct buffer *out)
{
    for (guint i = 0; i < manifest->notes->len; i++)
        safe_printf(out, "note: %s\n", (const char *)manifest->notes->pdata[i]);
    for (guint i = 0; i < roll->members->len; i++) {
        const struct member *member = roll->members->pdata[i];
        if (!member->chosen)
            safe_printf(out, "note: %s: is on the roster, and handed in nothing\n", member->id);
        else if (member->chosen->state != ATTEMPT_READY)
            safe_printf(out, "note: %s: %s\n", member->id, member->chosen->problem);
        if (member_is_stranger(roll, member))
            safe_printf(out, "note: %s: is not on the roster\n", member->id);
        g_auto(GStrv) notes = g_strsplit(member->notes->str, "\n", -1);
        for (char **note = notes; *note && **note; note++)
            safe_printf(out, "note: %s: %s\n", member->id, *note);
    }
}

void warnings_print(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++) {
        g_autofree char *line = g_strdup(warnings->pdata[i]);
        text_make_safe_line(line);
        fprintf(stderr, "warning: %s\n", line);
    }
}
