/* The tables that describe a program's commands, and the arguments that a command is given. */
#pragma once

#include "harness/base/buffer.h"

#define ARGUMENTS_MOST 128

struct flag {
    const char *name;  /* "--out" */
    const char *value; /* "RUN", or NULL for a switch */
    const char *help;
    bool required;
    bool repeats;
};

struct arguments {
    const char *program; /* as it was typed */
    const char *operands[ARGUMENTS_MOST];
    int operand_count;
    struct {
        const char *name;
        const char *value;
    } flags[ARGUMENTS_MOST];
    int flag_count;
};

struct command {
    const char *name;         /* one word or two: "rank", "token add" */
    const char *operands;     /* "RUN ID"; "[X]" is optional and "X..." repeats; may be NULL */
    const char *summary;      /* one line; NULL keeps the command out of the help */
    const char *details;      /* lines that end in "\n"; may be NULL */
    const struct flag *flags; /* ends with an empty row; may be NULL */
    const char *examples;     /* whole command lines that end in "\n" */
    /* On false, the error's kind is the exit code, and its message, unless empty, is printed. */
    bool (*run)(const struct arguments *arguments, struct error *error);
};

struct command_group {
    const char *title;
    const struct command *const *commands; /* ends with NULL */
};

struct program {
    const char *name;
    const char *summary;
    const struct command_group *groups; /* ends with an empty row */
    const char *closing;                /* the end of --help: examples and exit codes */
};

/* The flag's value ("" for a switch), or NULL if it was not given. */
const char *argument_value(const struct arguments *arguments, const char *name);

/* The value of a repeated flag's `index`th use, or NULL. */
const char *argument_value_at(const struct arguments *arguments, const char *name, int index);

/* Leaves `*value` alone if the flag was not given. */
bool argument_number(const struct arguments *arguments, const char *name, long low, long high,
                     long *value, struct error *error);

/* Writes a command's finished output to standard output, unless the buffer dropped some of it. */
bool command_print(const struct buffer *output, struct error *error);
