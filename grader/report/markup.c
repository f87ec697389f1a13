#include "grader/report/markup.h"

#include "harness/base/text.h"

#include <glib.h>
#include <string.h>

#define TEXT_LONGEST (64 * KIB)
#define CHART_WIDTH 520.0
#define CHART_MARGIN 16.0
#define CHART_FLOOR 170.0
#define COLUMN_TALLEST 150.0

void markup_text(struct buffer *out, const char *before, const char *text, const char *after)
{
    struct buffer safe = buffer_with_cap(TEXT_LONGEST);
    text_append_safe(&safe, text, strlen(text));
    const char *valid = buffer_text(&safe);
    g_autofree char *escaped =
        g_markup_escape_text(valid, (gssize)text_valid_prefix(valid, safe.length));
    buffer_printf(out, "%s%s%s", before, escaped, after);
    out->out_of_memory |= safe.out_of_memory;
    buffer_free(&safe);
}

void markup_share_cells(struct buffer *out, size_t part, size_t whole)
{
    buffer_printf(out,
                  "<td class=bar><span style=\"width:%.1f%%\"></span>"
                  "<td class=number>%zu <small>of %zu</small>",
                  100 * (double)part / (double)MAX_OF(whole, 1), part, whole);
}

static struct short_text edge_label(double edge)
{
    struct short_text label;
    text_format(label.text, sizeof label.text, edge < 1000 ? "%.4g" : "%.4gk",
                edge < 1000 ? edge : edge / 1000);
    return label;
}

void markup_histogram(struct buffer *out, const struct histogram *histogram, const char *unit)
{
    size_t tallest = 1;
    for (size_t i = 0; i < histogram->bin_count; i++)
        tallest = MAX_OF(tallest, histogram->counts[i]);
    double width = (CHART_WIDTH - 2 * CHART_MARGIN) / (double)histogram->bin_count;
    buffer_printf(out, "<svg viewBox=\"0 0 %g %g\" role=group aria-label=\"Submissions by %s\">",
                  CHART_WIDTH, CHART_FLOOR + 42, unit);
    for (size_t i = 0; i <= histogram->bin_count; i++) {
        double left = CHART_MARGIN + width * (double)i;
        buffer_printf(out, "<text class=axis x=\"%.1f\" y=\"%g\">%s</text>\n", left,
                      CHART_FLOOR + 17, edge_label(histogram->edges[i]).text);
        size_t count = i < histogram->bin_count ? histogram->counts[i] : 0;
        if (count == 0)
            continue;
        double height = MAX_OF(1, COLUMN_TALLEST * (double)count / (double)tallest);
        buffer_printf(out,
                      "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
                      "<title>%s to %s: %zu</title></rect><text x=\"%.1f\" y=\"%.1f\">%zu</text>",
                      left + 1, CHART_FLOOR - height, width - 2, height,
                      edge_label(histogram->edges[i]).text,
                      edge_label(histogram->edges[i + 1]).text, count, left + width / 2,
                      CHART_FLOOR - height - 5, count);
    }
    buffer_printf(out,
                  "<path d=\"M%g %gH%g\"/><text class=axis x=\"%g\" y=\"%g\">%s</text></svg>\n",
                  CHART_MARGIN, CHART_FLOOR, CHART_WIDTH - CHART_MARGIN, CHART_WIDTH / 2,
                  CHART_FLOOR + 37, unit);
}
