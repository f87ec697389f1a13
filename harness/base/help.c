#include "harness/base/help.h"

#include "harness/base/text.h"

#include <string.h>

#define LINE_WIDTH 96
#define TERM_WIDTH 24

/* A term, and its meaning wrapped in a column beside it. */
static void entry_add(struct buffer *out, const char *term, const char *meaning)
{
    buffer_printf(out, "  %-*s ", TERM_WIDTH, term);
    size_t column = TERM_WIDTH + 3;
    while (*meaning) {
        size_t word = strcspn(meaning, " ");
        if (column + 1 + word > LINE_WIDTH) {
            buffer_printf(out, "\n%*s", TERM_WIDTH + 3, "");
            column = TERM_WIDTH + 3;
        }
        buffer_printf(out, " %.*s", (int)word, meaning);
        column += 1 + word;
        meaning += word + strspn(meaning + word, " ");
    }
    buffer_add(out, "\n");
}

static struct short_text flag_spelling(const struct flag *flag)
{
    struct short_text out;
    text_format(out.text, sizeof out.text, "%s%s%s", flag->name, flag->value ? " " : "",
                flag->value ? flag->value : "");
    return out;
}

void help_for_program(const struct program *program, struct buffer *out)
{
    buffer_printf(out, "Usage: %s COMMAND [OPTION]...\n\n%s\n", program->name, program->summary);
    for (const struct command_group *group = program->groups; group->title; group++) {
        buffer_printf(out, "\n%s:\n", group->title);
        for (const struct command *const *command = group->commands; *command; command++)
            if ((*command)->summary)
                entry_add(out, (*command)->name, (*command)->summary);
    }
    buffer_add(out, "\nOptions:\n");
    entry_add(out, "--help", "show this help; after a command, show that command's");
    entry_add(out, "--version", "show the release");
    buffer_printf(out, "\n%s", program->closing);
}

void help_for_command(const struct program *program, const struct command *command,
                      struct buffer *out)
{
    buffer_printf(out, "Usage: %s %s", program->name, command->name);
    if (command->operands)
        buffer_printf(out, " %s", command->operands);
    for (const struct flag *flag = command->flags; flag && flag->name; flag++)
        if (flag->required)
            buffer_printf(out, " %s", flag_spelling(flag).text);
    buffer_printf(out, " [OPTION]...\n\n%s\n", command->summary ? command->summary : "Internal.");
    if (command->details)
        buffer_printf(out, "\n%s", command->details);
    buffer_add(out, "\nOptions:\n");
    for (const struct flag *flag = command->flags; flag && flag->name; flag++)
        entry_add(out, flag_spelling(flag).text, flag->help);
    entry_add(out, "--help", "show this help");
    if (command->examples)
        buffer_add(out, "\nExamples:\n");
    const char *rest = command->examples;
    for (char line[256]; rest && text_take_line(&rest, line, sizeof line);)
        buffer_printf(out, "  %s\n", line);
}
