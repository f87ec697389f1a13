#include "grader/roll/roll_text.h"

#include "grader/base/text_table.h"

static const char *student_status(const struct student *student)
{
    static const char *const by_state[] = {
        [ATTEMPT_READY] = "ready", [ATTEMPT_EMPTY] = "no kernel", [ATTEMPT_REFUSED] = "refused"};
    if ((student->override && student->override->excused) ||
        (student->team_override && student->team_override->excused))
        return "excused";
    return student->chosen ? by_state[attempt_state_of(student->chosen->attempt)] : "missing";
}

void roll_write_table(const struct roll *roll, struct buffer *out)
{
    struct text_table table = text_table_new("lllllll");
    text_table_add_headings(&table, "id|name|team|status|handed in|late|file");
    for (guint i = 0; i < roll->students->len; i++) {
        const struct student *student = roll->students->pdata[i];
        const struct attempt *chosen = student->chosen ? student->chosen->attempt : NULL;
        bool only_marked = chosen && chosen->marked_late && student_submitted(student) == TIME_NONE;
        text_table_add(&table, "%s", student->id);
        text_table_add(&table, "%s", student->name);
        text_table_add(&table, "%s", student->team);
        text_table_add(&table, "%s", student_status(student));
        text_table_add(
            &table, "%s",
            date_shown(student_submitted(student), roll->policy->assignment.late.time_zone).text);
        text_table_add(&table, "%s", lateness_shown(&student->late, only_marked).text);
        text_table_add(&table, "%s", chosen ? chosen->origin : "");
    }
    text_table_finish(&table, out);
}

void roll_write_notes(const struct roll *roll, const struct manifest *manifest, struct buffer *out)
{
    for (guint i = 0; i < manifest->notes->len; i++)
        safe_printf(out, "note: %s\n", (const char *)manifest->notes->pdata[i]);
    for (guint i = 0; i < roll->students->len; i++) {
        const struct student *student = roll->students->pdata[i];
        if (!student->chosen)
            safe_printf(out, "note: %s: is on the roster, and handed in nothing\n", student->id);
        else if (attempt_state_of(student->chosen->attempt) != ATTEMPT_READY)
            safe_printf(out, "note: %s: %s\n", student->id,
                        attempt_problem(student->chosen->attempt));
        if (student_is_stranger(roll, student))
            safe_printf(out, "note: %s: is not on the roster\n", student->id);
        g_autoptr(GString) lines = g_string_new("");
        if (!student->chosen || roll->policy->assignment.counts == KEEP_LATEST)
            student_explain(student, KEEP_LATEST, lines);
        else
            g_string_printf(lines, "%s%s", student->notes->str, student->chosen->attempt->notes);
        g_auto(GStrv) notes = g_strsplit(lines->str, "\n", -1);
        for (char **note = notes; *note && **note; note++)
            safe_printf(out, "note: %s: %s\n", student->id, *note);
    }
}
