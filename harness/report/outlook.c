#include "harness/report/outlook.h"

#include "harness/model/standing.h"

#include <math.h>
#include <string.h>

/* A prediction is good for two digits. */
static struct short_text roughly(double gflops)
{
    double unit = pow(10, floor(log10(gflops)) - 1), rounded = unit * round(gflops / unit);
    struct short_text shown = text_of_gflops(rounded);
    if (rounded < 100)
        text_format(shown.text, sizeof shown.text, "%g", rounded);
    return shown;
}

/* Ends the sentence that gives the speed. */
static void earnings_write(const struct printer *printer, const struct profile *profile)
{
    const struct assignment *assignment = printer->report->assignment;
    struct tally low = predicted_points(assignment, profile, profile->gflops_low / profile->gflops);
    struct tally high =
        predicted_points(assignment, profile, profile->gflops_high / profile->gflops);
    if (low.possible > 0) {
        print_text(printer, ", which would earn %.0f", round(low.earned));
        if (round(high.earned) > round(low.earned))
            print_text(printer, " to %.0f", round(high.earned));
        print_text(printer, " of %.4g points", low.possible);
    }
    print_text(printer, ".\n");
}

static void speed_write(const struct printer *printer, const struct profile *profile)
{
    const struct assignment *assignment = printer->report->assignment;
    const char *shapes = profile->aligned_only ? ", on the aligned shapes" : "";
    if (!profile_predicts(profile)) {
        print_text(printer, "No prediction for the GPU: %s.\n", profile->reason);
        return;
    }
    if (profile->measured) {
        print_text(printer, "Measured on the course's %s%s: %s GFLOP/s", profile->gpu, shapes,
                   text_of_gflops(profile->gflops).text);
        earnings_write(printer, profile);
        return;
    }
    bool modelled = course_gpu_is_modelled(assignment);
    print_text(printer, "Predicted on %s %s%s: about %s GFLOP/s (%s to %s)",
               modelled ? "the course's" : "an", profile->gpu, shapes,
               roughly(profile->gflops).text, roughly(profile->gflops_low).text,
               roughly(profile->gflops_high).text);
    earnings_write(printer, profile);
    if (!modelled && assignment->course_gpu.name[0])
        print_text(printer, "The assignment has no model of the course's own %s.\n",
                   assignment->course_gpu.name);
    else if (!profile->fitted)
        print_text(printer, "That GPU's model is from its data sheet, and has not been fitted.\n");
}

static void advice_write(const struct printer *printer, const struct profile_advice *advice)
{
    print_text(printer, "\n");
    print_summary(printer, advice->file, advice->line, advice->summary);
    if (advice->source[0])
        print_text(printer, "\n    %s\n\n", advice->source + strspn(advice->source, " \t"));
    print_text(printer, "%s That should be %s.\n", advice->remedy,
               speedup_shown(advice->speedup).text);
}

void outlook_write(const struct printer *printer)
{
    const struct report *report = printer->report;
    const struct result *result = report->result;
    bool is_measured = result->device.type == DEVICE_GPU &&
                       (report->baseline || course_gpu_is(report->assignment, result->device.name));
    if (result->profile.format[0] && !is_measured) {
        print_text(printer, "\n");
        speed_write(printer, &result->profile);
    }
    struct ladder_standing standing = standing_find(report->assignment, result, report->baseline);
    if (standing.ladder && standing.reached)
        print_text(printer, "%s rung %td of %zu: %s.\n",
                   standing.ladder == report->baseline ? "You have reached" : "That is as fast as",
                   standing.reached - standing.ladder->rungs + 1, standing.ladder->rung_count,
                   standing.reached->title);
    if (standing.advice) {
        advice_write(printer, standing.advice);
    } else if (standing.next) {
        char idea[NEXT_IDEA_SIZE];
        next_idea_spell(&standing, idea);
        print_text(printer, "Next: ");
        print_advice(printer, idea);
    }
}

void profile_report_write(const struct report *report, const char *listing, struct buffer *out)
{
    const struct printer printer = {report, out};
    const struct profile *profile = &report->result->profile;
    print_inked(&printer, INK_BOLD, report->subject);
    print_text(&printer, "\n");
    for (char line[KIB]; text_take_line(&listing, line, sizeof line);)
        print_text(&printer, "%s\n", line);
    if (!profile_predicts(profile))
        findings_write(&printer, ROLE_FAULT);
    skipped_write(&printer);
    print_text(&printer, "\n");
    speed_write(&printer, profile);
    for (size_t i = 0; i < profile->advice_count; i++)
        advice_write(&printer, &profile->advice[i]);
    if (profile_predicts(profile) && profile->advice_count == 0)
        print_text(&printer, "The model sees no one change that would gain a tenth.\n");
}
