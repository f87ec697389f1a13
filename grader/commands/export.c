#include "grader/base/notes.h"
#include "grader/commands/commands.h"
#include "grader/commands/flags.h"
#include "grader/dispatch/inbox.h"
#include "grader/export/fill.h"
#include "grader/export/plain.h"

#include <stdio.h>

#define OUTPUT_LARGEST (4 * TABLE_LARGEST)

static const struct format {
    const char *name;
    enum site site;
    const char *source; /* where the site offers its sheet */
} formats[] = {
    {"csv", SITE_PLAIN, NULL},
    {"canvas", SITE_CANVAS, "Grades > Export"},
    {"moodle", SITE_MOODLE, "the assignment's \"Download grading worksheet\""},
    {"blackboard", SITE_BLACKBOARD, "Grade Center > Work Offline > Download"},
};

static const struct format *format_find(const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (g_ascii_strcasecmp(name, formats[i].name) == 0)
            return &formats[i];
    error_set(error, ERROR_INPUT, "--format takes csv, canvas, moodle or blackboard, not \"%s\"",
              name);
    return NULL;
}

static bool sheet_export(const struct gradebook *book, const struct form_request *request,
                         struct buffer *out, struct error *error)
{
    struct form form;
    struct site_scale scale;
    struct buffer account = buffer_with_cap(OUTPUT_LARGEST);
    bool ok =
        form_load(request, &form, error) && sheet_fill(&form, book, out, &account, &scale, error);
    struct error unsaved;
    if (ok && request->site != SITE_PLAIN && !site_scale_save(&book->store, &scale, &unsaved))
        note_add(request->file.warnings, "feedback will not give the site's figure: %s",
                 unsaved.message);
    warnings_print(request->file.warnings);
    fputs(buffer_text(&account), stderr);
    buffer_free(&account);
    table_free(&form.table);
    return ok;
}

static bool book_export(const struct gradebook *book, const struct format *format,
                        const struct arguments *arguments, struct buffer *out, struct error *error)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct form_request request = {
        .file = {.path = argument_value(arguments, "--sheet"), .warnings = warnings},
        .site = format->site,
        .column = argument_value(arguments, "--column"),
        .name = book->assignment.name,
        .title = book->assignment.title,
        .unscaled = argument_value(arguments, "--unscaled") != NULL};
    struct store_path copy = store_copy_path(&book->store, COPY_SHEET);
    if (!request.file.path && format->site == SITE_MOODLE && path_is_file(copy.text))
        request.file.path = copy.text;
    if (request.file.path)
        return encoding_flag_read(arguments, &book->store, &request.file.encoding, error) &&
               sheet_export(book, &request, out, error);
    if (format->source)
        return error_input(
            error, "%s takes back only its own sheet: get it from %s, and give it with --sheet",
            site_titles[format->site], format->source);
    if (request.column)
        return error_input(error, "--column needs a --sheet to fill");
    plain_write(book, out);
    return true;
}

static bool export_run(const struct arguments *arguments, struct error *error)
{
    const struct format *format = format_find(argument_value(arguments, "--format"), error);
    struct gradebook *book = format ? gradebook_open(arguments->operands[0], error) : NULL;
    if (!book)
        return false;
    inbox_warn(book);
    struct buffer out = buffer_with_cap(OUTPUT_LARGEST);
    bool ok = book_export(book, format, arguments, &out, error) && command_print(&out, error);
    buffer_free(&out);
    gradebook_free(book);
    return ok;
}

const struct command export_command = {
    .name = "export",
    .operands = "RUN",
    .summary = "Print the grades as CSV, or fill in a course site's sheet",
    .details =
        "With --sheet, only the grade cells change, scaled to the sheet's maximum, and Moodle's\n"
        "empty comment cells. A student with no final score keeps the cell as it was. Rows and\n"
        "students that match nothing are listed on standard error. Send the output to a new\n"
        "file, not to the sheet itself.\n",
    .flags =
        (const struct flag[]){
            {.name = "--format",
             .value = "FORMAT",
             .help = "csv, canvas, moodle or blackboard",
             .required = true},
            {.name = "--sheet", .value = "FILE", .help = "the sheet to fill, as the site gave it"},
            {.name = "--column",
             .value = "HEADING",
             .help = "the column to fill, if the sheet has several"},
            {.name = "--unscaled",
             .help = "write the scores as they are, whatever the sheet's maximum"},
            ENCODING_FLAG,
            {0}},
    .examples = "gemm-grader export run --format csv > grades.csv\n"
                "gemm-grader export run --format canvas --sheet canvas.csv --column \"Homework 3\" "
                "> upload.csv\n",
    .run = export_run,
};
