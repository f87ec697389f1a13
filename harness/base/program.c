#include "harness/base/program.h"

#include "harness/base/help.h"
#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/base/version.h"

#include <stdio.h>
#include <string.h>

static bool error_unknown(struct error *error, const char *what, const struct suggestion *guess)
{
    if (guess->best)
        return error_input(error, "unknown %s \"%s\"; did you mean \"%s\"?", what, guess->typed,
                           guess->best);
    return error_input(error, "unknown %s \"%s\"", what, guess->typed);
}

/* A command is a word, or a noun and a verb such as "token add". */
static void command_suggest(const struct program *program, char **words, struct error *error)
{
    struct suggestion first = {.typed = words[0]}, second = {.typed = words[1] ? words[1] : ""};
    struct short_text noun, nearest;
    char verbs[128] = "";
    for (const struct command_group *group = program->groups; group->title; group++)
        for (const struct command *const *command = group->commands; *command; command++) {
            const char *name = (*command)->name, *space = strchr(name, ' ');
            text_format(noun.text, sizeof noun.text, "%.*s", (int)strcspn(name, " "), name);
            if ((*command)->summary)
                suggestion_offer(&first, noun.text);
            if (first.best == noun.text) {
                nearest = noun;
                first.best = nearest.text;
            }
            if (space && strcmp(noun.text, words[0]) == 0) {
                text_join(verbs, sizeof verbs, ", ", space + 1);
                suggestion_offer(&second, space + 1);
            }
        }
    if (!*verbs)
        error_unknown(error, "command", &first);
    else if (words[1] && second.best)
        error_unknown(error, "command", &second);
    else
        error_set(error, ERROR_INPUT, "%s needs one of: %s", words[0], verbs);
}

/* Sets `*used` to the number of `words` that spell the command's name. */
static const struct command *command_find(const struct program *program, char **words, int *used,
                                          struct error *error)
{
    char pair[128];
    text_format(pair, sizeof pair, "%s %s", words[0], words[1] ? words[1] : "");
    for (const struct command_group *group = program->groups; group->title; group++)
        for (const struct command *const *command = group->commands; *command; command++) {
            *used = strchr((*command)->name, ' ') ? 2 : 1;
            if (strcmp((*command)->name, *used == 2 ? pair : words[0]) == 0)
                return *command;
        }
    command_suggest(program, words, error);
    return NULL;
}

/* Takes "--name", "--name=value" or "--name value" from `*words`, and leaves it on the last. */
static bool flag_take(const struct command *command, char ***words, struct arguments *arguments,
                      struct error *error)
{
    char name[64];
    const char *equals = strchr(**words, '=');
    text_format(name, sizeof name, "%.*s", (int)strcspn(**words, "="), **words);
    struct suggestion suggestion = {.typed = name};
    const struct flag *flag = command->flags;
    for (; flag && flag->name && strcmp(flag->name, name) != 0; flag++)
        suggestion_offer(&suggestion, flag->name);
    if (!flag || !flag->name)
        return error_unknown(error, "option", &suggestion);
    if (!flag->repeats && argument_value(arguments, name))
        return error_input(error, "%s is given twice", name);
    if (!flag->value && equals)
        return error_input(error, "%s takes no value", name);
    const char *value = !flag->value ? "" : equals ? equals + 1 : *++*words;
    if (!value)
        return error_input(error, "%s needs a value: %s %s", name, name, flag->value);
    arguments->flags[arguments->flag_count].name = flag->name;
    arguments->flags[arguments->flag_count++].value = value;
    return true;
}

static bool arguments_check(const struct command *command, const struct arguments *arguments,
                            struct error *error)
{
    int count = 0;
    for (const char *word = command->operands; word && *word; count++) {
        int length = (int)strcspn(word, " ");
        if (count >= arguments->operand_count && *word != '[')
            return error_input(error, "%s needs %.*s", command->name, length, word);
        word += length + (word[length] == ' ');
    }
    if (arguments->operand_count > count &&
        !(command->operands && strstr(command->operands, "...")))
        return error_input(error, "unexpected argument \"%s\"", arguments->operands[count]);
    for (const struct flag *flag = command->flags; flag && flag->name; flag++)
        if (flag->required && !argument_value(arguments, flag->name))
            return error_input(error, "%s needs %s %s", command->name, flag->name,
                               flag->value ? flag->value : "");
    return true;
}

static bool arguments_parse(const struct command *command, char **words,
                            struct arguments *arguments, struct error *error)
{
    for (bool flags_ended = false; *words; words++) {
        if (arguments->flag_count + arguments->operand_count == ARGUMENTS_MOST)
            return error_input(error, "more than %d arguments", ARGUMENTS_MOST);
        if (flags_ended || (*words)[0] != '-' || (*words)[1] == '\0')
            arguments->operands[arguments->operand_count++] = *words;
        else if (strcmp(*words, "--") == 0)
            flags_ended = true;
        else if (!flag_take(command, &words, arguments, error))
            return false;
    }
    return arguments_check(command, arguments, error);
}

static bool words_hold(char **words, const char *wanted)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, wanted) == 0)
            return true;
    return false;
}

/* Runs a command, or fills `text` with the help or version that was asked for instead. */
static bool words_run(const struct program *program, char **words, struct buffer *text,
                      struct error *error)
{
    const char *typed = *words++;
    bool help = words_hold(words, "--help") || words_hold(words, "-h");
    if (*words && strcmp(*words, "help") == 0) {
        help = true;
        words++;
    }
    if (words_hold(words, "--version")) {
        buffer_printf(text, "%s (gemmgrade) %s\n", program->name, GEMMGRADE_VERSION);
        return true;
    }
    int used = 0;
    const struct command *command = *words ? command_find(program, words, &used, error) : NULL;
    struct arguments arguments = {.program = typed};
    if (help && command)
        help_for_command(program, command, text);
    else if (help)
        help_for_program(program, text);
    else if (!*words)
        return error_input(error, "no command was given\nTry \"%s --help\".", program->name);
    else if (!command)
        return error_input(error, "%s\nTry \"%s --help\".", error->message, program->name);
    else if (!arguments_parse(command, words + used, &arguments, error))
        return error_input(error, "%s\nTry \"%s %s --help\".", error->message, program->name,
                           command->name);
    else
        return command->run(&arguments, error);
    return true;
}

int program_run(const struct program *program, int argc, char **argv)
{
    if (argc < 1)
        return ERROR_INPUT;
    process_remember_name(argv[0]);
    struct error error = {0};
    struct buffer text = buffer_with_cap(64 * KIB);
    bool ok = words_run(program, argv, &text, &error) && command_print(&text, &error);
    if (!ok && error.message[0]) {
        buffer_clear(&text);
        text_append_safe(&text, error.message, strlen(error.message));
        fprintf(stderr, "%s: %s\n", program->name, buffer_text(&text));
    }
    buffer_free(&text);
    return ok ? 0 : error.kind == ERROR_NONE ? ERROR_SYSTEM : (int)error.kind;
}
