#include "reference/bench/standings.h"

#include <glib.h>
#include <math.h>

/* In pixels. A panel is its longest bar and room for that bar's figure. */
enum {
    MARGIN = 16,
    NAMES_WIDTH = 150,
    BAR_LONGEST = 190,
    PANEL_WIDTH = BAR_LONGEST + 70,
    NARROWEST = 640,
    ROWS_TOP = 70,
    ROW_HEIGHT = 24,
    BAR_HEIGHT = 16,
    TEXT_DROP = 13,
};

static const char *const role_colours[] = {
    [ROLE_RUNG] = "#4c86c6",
    [ROLE_BASELINE] = "#d9772b",
    [ROLE_PEER] = "#7d848c",
};

static void label_draw(int x, int y, const char *attributes, const char *text, struct buffer *out)
{
    char *escaped = g_markup_escape_text(text, -1);
    buffer_printf(out, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, escaped);
    g_free(escaped);
}

static int row_top(size_t row)
{
    return ROWS_TOP + (int)row * ROW_HEIGHT;
}

static int panel_left(size_t shape)
{
    return NAMES_WIDTH + (int)shape * PANEL_WIDTH;
}

static double fastest_find(const struct standings *standings)
{
    double fastest = 0;
    for (size_t row = 0; row < standings->row_count; row++)
        for (size_t shape = 0; shape < standings->shapes.count; shape++)
            fastest = fmax(fastest, cell_gflops(&standings->rows[row].cells[shape]));
    return fastest;
}

/* Every panel has the same scale, so that bars can be compared across them. */
static void panel_draw(const struct standings *standings, size_t shape, struct buffer *out)
{
    const int left = panel_left(shape);
    const double fastest = fastest_find(standings);
    label_draw(left, ROWS_TOP - 12, "font-weight=\"bold\"",
               shape_shown(standings->shapes.list[shape]).text, out);
    for (size_t i = 0; i < standings->row_count; i++) {
        const struct row *row = &standings->rows[i];
        const double gflops = cell_gflops(&row->cells[shape]);
        if (isnan(gflops)) {
            label_draw(left, row_top(i) + TEXT_DROP, "fill=\"#6b7178\"",
                       verdict_names[row->cells[shape].verdict], out);
            continue;
        }
        const int length = MAX_OF(1, (int)lround(BAR_LONGEST * gflops / fastest));
        buffer_printf(out, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"%s\"/>\n",
                      left, row_top(i), length, BAR_HEIGHT, role_colours[row->role]);
        label_draw(left + length + 5, row_top(i) + TEXT_DROP, "", text_of_gflops(gflops).text, out);
    }
}

void standings_chart(const struct standings *standings, struct buffer *out)
{
    const int width = MAX_OF(NARROWEST, panel_left(standings->shapes.count));
    const int height = row_top(standings->row_count) + MARGIN;
    char title[DEVICE_NAME_SIZE + 64];
    text_format(title, sizeof title, "GFLOP/s on %s, by shape (M×N×K)", standings->device.name);

    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"13\" "
                  "fill=\"#1c2024\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
                  width, height, width, height);
    label_draw(MARGIN, 28, "font-size=\"16\" font-weight=\"bold\"", title, out);
    for (size_t i = 0; i < standings->row_count; i++)
        label_draw(MARGIN, row_top(i) + TEXT_DROP, "", standings->rows[i].name, out);
    for (size_t shape = 0; shape < standings->shapes.count; shape++)
        panel_draw(standings, shape, out);
    buffer_add(out, "</svg>\n");
}
