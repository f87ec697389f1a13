#include "harness/inspect/sanitizer_log.h"

#include "harness/source/cuda_text.h"

#include <stdlib.h>
#include <string.h>

#define REPORT_LONGEST_READ 2048

/* Goes on to the next place in the unit that the report names, and returns its line, or 0. */
static int line_next(const char **report)
{
    const char *place = strstr(*report, CUDA_UNIT_FILE ":");
    if (!place)
        return 0;
    *report = place + strlen(CUDA_UNIT_FILE ":");
    return (int)strtol(*report, NULL, 10);
}

/* "Invalid __global__ read of size 4 bytes", its place, its thread, and what is wrong. */
static void stray_describe(const char *report, const struct unit *unit, struct finding *finding)
{
    char heading[80], thread[80] = "";
    const char *rest = report, *by = strstr(report, "by thread");
    text_take_line(&rest, heading, sizeof heading);
    if (by)
        text_take_line(&by, thread, sizeof thread);
    bool reads = strstr(heading, "read"), misaligned = strstr(report, "is misaligned");
    finding->kind = misaligned ? FINDING_MISALIGNED
                    : reads    ? FINDING_STRAY_READ
                               : FINDING_STRAY_WRITE;
    unit_locate(unit, line_next(&rest), finding);
    finding_say(finding, "This %s of %s memory %s %s.", reads ? "read" : "write",
                strstr(heading, "__shared__")  ? "shared"
                : strstr(heading, "__local__") ? "a thread's own"
                                               : "global",
                thread, misaligned ? "is not aligned to its size" : "is outside every array");
}

/* "Race reported between Write access at PLACE", then "and Read access at PLACE". */
static void race_describe(const char *report, const struct unit *unit, struct finding *finding)
{
    const char *second = strstr(report, " and ");
    finding->kind = FINDING_DATA_RACE;
    finding_say(finding,
                "One thread %s shared memory here, and another %s the same element, with no "
                "__syncthreads() between.",
                strstr(report, "between Read") ? "reads" : "writes",
                second && text_starts_with(second, " and Read") ? "reads" : "writes");
    unit_locate(unit, line_next(&report), finding);
    finding_name_other(finding, unit, line_next(&report));
}

void sanitizer_log_read(const char *log, const struct unit *unit, struct oclgrind_findings *found)
{
    char report[REPORT_LONGEST_READ];
    const char *stray = strstr(log, "= Invalid __"), *race = strstr(log, "Race reported between");
    *found = (struct oclgrind_findings){VERDICT_PASSED, .gave_up = !strstr(log, " SUMMARY: ")};
    if (!stray && !race)
        return;
    text_copy(report, sizeof report, stray ? stray : race);
    found->verdict = stray ? VERDICT_MEMORY_ERROR : VERDICT_RACE;
    (stray ? stray_describe : race_describe)(report, unit, &found->findings[found->count++]);
}
