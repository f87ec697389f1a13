#include "grader/commands/commands.h"
#include "grader/report/cards.h"
#include "grader/report/staff_page.h"

static bool page_deliver(const struct class_figures *figures, const char *path, struct error *error)
{
    struct buffer page = buffer_with_cap(STAFF_PAGE_LARGEST);
    struct buffer cards = buffer_with_cap(STAFF_PAGE_LARGEST);
    bool ok = cards_write(figures->book, &cards, error);
    staff_page_write(figures, buffer_text(&cards), &page);
    ok = ok && (path ? buffer_check(&page, error) && file_write(path, page.data, page.length, error)
                     : command_print(&page, error));
    buffer_free(&cards);
    buffer_free(&page);
    return ok;
}

static bool report_run(const struct arguments *arguments, struct error *error)
{
    struct gradebook *book = gradebook_open(arguments->operands[0], error);
    if (!book)
        return false;
    struct class_figures figures;
    bool ok = figures_take(&figures, book, error) &&
              page_deliver(&figures, argument_value(arguments, "--out"), error);
    figures_free(&figures);
    gradebook_free(book);
    return ok;
}

const struct command report_command = {
    .name = "report",
    .operands = "RUN",
    .summary = "Write one HTML page about the class, for staff",
    .details =
        "It shows what needs a human look, the scores and speeds, the commonest faults, the\n"
        "hardest cases, and each student's diagnosis and source. It holds names, scores and\n"
        "hidden cases: keep it from students.\n",
    .flags =
        (const struct flag[]){
            {"--out", "F", .help = "the file to write; default: standard output"},
            {0},
        },
    .examples = "gemm-grader report run --out report.html\n",
    .run = report_run,
};
