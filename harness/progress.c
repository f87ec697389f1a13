#include "harness/progress.h"

#include "harness/command_common.h"

#include <stdio.h>
#include <unistd.h>

/* On a terminal, each line takes the place of the one that names the case. */
static const char *eraser(void)
{
    return is_terminal(STDERR_FILENO) ? "\r\033[K" : "";
}

static void case_show(const struct test_case *next, size_t done, size_t count,
                      const struct device *device)
{
    if (done == 0)
        fprintf(stderr, "Testing on %s\n", device->name);
    fprintf(stderr, "%s[%2zu/%zu] %s %s%s", eraser(), done + 1, count,
            case_group_names[next->group],
            next->hidden ? "(hidden)" : shape_shown(next->shape).text, *eraser() ? "" : "\n");
}

static void wait_show(void)
{
    fprintf(stderr, "%sTaking turns with another test on this device.\n", eraser());
}

static void fault_show(const struct finding *fault)
{
    char line[sizeof(struct place_text) + sizeof fault->summary];
    text_format(line, sizeof line, "%s%s", place_shown(fault->file, fault->line).text,
                fault->summary);
    text_make_safe_line(line);
    fprintf(stderr, "%sFirst fault, at %s: %s\n", eraser(), shape_shown(fault->shape).text, line);
}

void progress_attach(struct test_order *order)
{
    order->announce = case_show;
    order->announce_wait = wait_show;
    order->announce_fault = fault_show;
}

void progress_end(void)
{
    fprintf(stderr, "%s\n", eraser());
}
