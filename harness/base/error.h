/* Why a call failed, and whose fault that is.
 *
 * A function that can fail returns false or NULL and fills its last argument. The setters return
 * false, so that a failure is one statement: `return error_input(error, "%s is empty", path);` */
#pragma once

#include "harness/base/macros.h"

#include <stdbool.h>

/* The values are the programs' exit codes. */
enum error_kind {
    ERROR_NONE = 0,
    ERROR_SUBMISSION = 1, /* the student's kernel */
    ERROR_INPUT = 2,      /* bad usage or an unusable file */
    ERROR_SYSTEM = 3,     /* the machine, or us */
};

struct error {
    enum error_kind kind;
    char message[1024];
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);

/* Ends the message with errno's text. A name that is absent, forbidden or of the wrong type is
 * the input's fault; anything else is the machine's. */
void error_set_errno(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts "context: " before the message. */
void error_add_context(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Static analysis does not follow variadic calls, so the `false` is supplied here, in its sight. */
static inline bool error_false(void)
{
    return false;
}

#define error_submission(error, ...) \
    (error_set(error, ERROR_SUBMISSION, __VA_ARGS__), error_false())
#define error_input(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), error_false())
#define error_system(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), error_false())
#define error_memory(error) error_system(error, "out of memory")
#define error_errno(error, ...) (error_set_errno(error, __VA_ARGS__), error_false())
#define error_context(error, ...) (error_add_context(error, __VA_ARGS__), error_false())
