#include "grader/export/plain.h"

#include "grader/base/text_table.h"
#include "grader/sheet/writer.h"

#include <math.h>

static struct short_text points_cell(double points)
{
    return isnan(points) ? (struct short_text){""} : points_shown(points);
}

static struct short_text number_cell(double number)
{
    struct short_text cell = {""};
    if (!isnan(number))
        text_format(cell.text, sizeof cell.text, "%.6g", number);
    return cell;
}

static void cell_add(struct buffer *out, const char *text)
{
    buffer_add(out, ",");
    cell_write(out, text, ',');
}

static void row_write(const struct gradebook *book, const struct grade *grade, struct buffer *out)
{
    char review[KIB] = "";
    for (size_t i = 0; i < REVIEW_COUNT; i++)
        if (grade->review[i])
            text_join(review, sizeof review, " ", review_texts[i].name);
    bool has_time = grade->submitted != TIME_NONE;
    cell_write(out, grade->id, ',');
    cell_add(out, number_cell(grade->rank > 0 ? (double)grade->rank : NAN).text);
    cell_add(out, points_cell(grade->score).text);
    cell_add(out, verdict_names[grade->verdict]);
    cell_add(out, number_cell(grade->speed.gflops).text);
    cell_add(out, grade->name);
    cell_add(out, grade_state_names[grade->state]);
    cell_add(out, points_cell(grade->maximum).text);
    cell_add(out, points_cell(grade->points).text);
    cell_add(out, date_shown(grade->submitted, book->assignment.late.time_zone).text);
    cell_add(out, number_cell(has_time ? (double)grade->late.days : NAN).text);
    cell_add(out, points_cell(grade->penalty).text);
    cell_add(out, grade->reason);
    cell_add(out, review);
    cell_add(out, grade->team);
    cell_add(out, grade->section);
    cell_add(out, number_cell(has_time ? (double)grade->late.free_days_used : NAN).text);
    /* A number that we wrote is no formula, even with a minus sign. */
    buffer_printf(out, ",%s", points_cell(grade->adjust).text);
    cell_add(out, grade->comment);
    for (size_t i = 0; i < book->assignment.part_count; i++)
        cell_add(out, points_cell(grade->marks[i]).text);
    buffer_add(out, "\n");
}

void plain_write(const struct gradebook *book, struct buffer *out)
{
    buffer_add(out, "id,rank,score,verdict,gflops,name,state,maximum,points,submitted,days_late,"
                    "penalty,reason,review,team,section,free_days_used,adjust,comment");
    for (size_t i = 0; i < book->assignment.part_count; i++)
        cell_add(out, book->assignment.parts[i].name);
    buffer_add(out, "\n");
    for (size_t i = 0; i < book->count; i++)
        row_write(book, &book->grades[i], out);
}
