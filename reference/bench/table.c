#include "reference/bench/standings.h"

#include <math.h>

#define NAME_WIDTH 18
#define CELL_WIDTH 17

static void cell_print(const struct cell *cell, double yardstick, struct buffer *out)
{
    const double gflops = cell_gflops(cell);
    char text[96];
    if (isnan(gflops))
        text_copy(text, sizeof text,
                  cell->verdict == VERDICT_SKIPPED ? "-" : verdict_names[cell->verdict]);
    else if (isnan(yardstick))
        text_copy(text, sizeof text, text_of_gflops(gflops).text);
    else
        text_format(text, sizeof text, "%s (%.3f)", text_of_gflops(gflops).text,
                    gflops / yardstick);
    buffer_printf(out, " %*s |", CELL_WIDTH, text);
}

static void row_print(const struct standings *standings, const struct row *row, struct buffer *out)
{
    const struct row *yardstick = standings_yardstick(standings);
    double units = 0;
    buffer_printf(out, "| %-*s |", NAME_WIDTH, row->name);
    for (size_t i = 0; i < standings->shapes.count; i++) {
        cell_print(&row->cells[i], yardstick ? cell_gflops(&yardstick->cells[i]) : NAN, out);
        units = fmax(units, row->cells[i].units);
    }
    buffer_printf(out, " %5.1f |\n", units);
}

static void heading_print(const struct shapes *shapes, struct buffer *out)
{
    static const char rule[] = "--------------------------------";
    buffer_printf(out, "| %-*s |", NAME_WIDTH, "MxNxK");
    for (size_t i = 0; i < shapes->count; i++)
        buffer_printf(out, " %*s |", CELL_WIDTH, shape_spelled(shapes->list[i]).text);
    buffer_printf(out, " error |\n|%.*s|", NAME_WIDTH + 2, rule);
    for (size_t i = 0; i < shapes->count; i++)
        buffer_printf(out, "%.*s:|", CELL_WIDTH + 1, rule);
    buffer_add(out, "------:|\n");
}

void standings_table(const struct standings *standings, struct buffer *out)
{
    const struct row *yardstick = standings_yardstick(standings);
    buffer_printf(out, "GFLOP/s on %s (driver %s)", standings->device.name,
                  standings->device.driver);
    if (yardstick)
        buffer_printf(out, ", and the ratio to %s", yardstick->name);
    buffer_add(out, "\n\n");

    heading_print(&standings->shapes, out);
    for (size_t i = 0; i < standings->row_count; i++)
        row_print(standings, &standings->rows[i], out);

    buffer_add(out, "\n- error: the worst seen, in units of 2⁻²⁴·Σ|a||b|\n");
    for (size_t i = 0; i < standings->row_count; i++)
        if (standings->rows[i].note[0])
            buffer_printf(out, "- %s: %s\n", standings->rows[i].name, standings->rows[i].note);
}
