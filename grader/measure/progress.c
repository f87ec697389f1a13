#include "grader/measure/progress.h"

#include "harness/base/process.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>

static double phase_seconds(const struct time_spent *spent, const struct field *phase)
{
    return G_STRUCT_MEMBER(double, spent, phase->offset);
}

struct batch_progress progress_begin(size_t kernels)
{
    return (struct batch_progress){
        .started = clock_seconds(), .total = kernels, .kernels = kernels};
}

static struct short_text duration_shown(double seconds)
{
    struct short_text shown;
    if (seconds < 100)
        text_format(shown.text, sizeof shown.text, "%.0f s", ceil(seconds));
    else if (seconds < 6000)
        text_format(shown.text, sizeof shown.text, "%.0f min", seconds / 60);
    else
        text_format(shown.text, sizeof shown.text, "%.1f h", seconds / 3600);
    return shown;
}

void progress_step(struct batch_progress *progress, const char *label, const struct result *result,
                   const char *remark)
{
    for (const struct field *phase = time_spent_fields; phase->key; phase++)
        G_STRUCT_MEMBER(double, &progress->spent, phase->offset) +=
            fmax(0, phase_seconds(&result->seconds, phase));
    progress->done++;

    char speed[64] = "";
    char left[64] = "";
    char line[1024];
    if (!isnan(result->speed.gflops))
        text_format(speed, sizeof speed, "%s GFLOP/s", text_of_gflops(result->speed.gflops).text);
    double each = (clock_seconds() - progress->started) / (double)progress->done;
    if (progress->done < progress->total)
        text_format(left, sizeof left, "  about %s left",
                    duration_shown(each * (double)(progress->total - progress->done)).text);
    char total[32] = "";
    if (progress->total > 0)
        text_format(total, sizeof total, "/%zu", progress->total);
    text_format(line, sizeof line, "[%zu%s] %-20s %-12s %15s%s%s%s", progress->done, total, label,
                verdict_names[result->verdict], speed, left, *remark ? "  " : "", remark);
    text_make_safe_line(line);
    fprintf(stderr, "%s\n", g_strchomp(line));
}

void progress_end(const struct batch_progress *progress)
{
    if (progress->kernels == 0)
        return;
    double elapsed = clock_seconds() - progress->started;
    fprintf(stderr, "Measured %zu in %s, %.2f s each.\nSeconds in each harness, side by side:",
            progress->kernels, duration_shown(elapsed).text, elapsed / (double)progress->kernels);
    const struct time_spent *spent = &progress->spent;
    double tests = (double)MAX_OF(progress->done, 1);
    for (const struct field *phase = time_spent_fields; phase->key; phase++)
        if (phase->offset != offsetof(struct time_spent, exclusive) &&
            phase->offset != offsetof(struct time_spent, processor))
            fprintf(stderr, "%s %s %.2f", phase == time_spent_fields ? "" : ",", phase->key,
                    phase_seconds(spent, phase) / tests);
    fprintf(stderr, "\nEach held the device alone for %.2f s, and used %.2f s of processor time.\n",
            spent->exclusive / tests, spent->processor / tests);
}
