#include "harness/source/build_log.h"

#include "harness/source/mistaken_cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ERRORS_SHOWN_MOST 3
#define WARNINGS_SHOWN_MOST 4
#define MESSAGES_READ_MOST 200
#define RAW_LOG_SHOWN 1500
#define INTO_INTEGER "floating-point number into integer"

struct message {
    int line; /* of the unit */
    char text[240];
};

struct advice {
    const char *part; /* of the compiler's message */
    const char *text;
};

static const struct advice error_advice[] = {
    {"'SGEMM_M'", "SGEMM_M exists only if the file defines SGEMM_PER_SHAPE."},
    {"'SGEMM_N'", "SGEMM_N exists only if the file defines SGEMM_PER_SHAPE."},
    {"'SGEMM_K'", "SGEMM_K exists only if the file defines SGEMM_PER_SHAPE."},
    {"'CEIL_DIV'", "CEIL_DIV is offered only to the SGEMM_ macros, and in a file with a host "
                   "function. To use it here, define it."},
    {"gemmgrade_sizes_in_brackets",
     "Write each of SGEMM_LAUNCH's two sizes in brackets, as in (N, M), (16, 16)."},
    {"'gemmgrade_host'", "A submission may have only one SGEMM_HOST."},
    {"gemmgrade_host_record", "SGEMM_LAUNCH and its kin work only inside SGEMM_HOST { ... }. A "
                              "macro may wrap them, but a function may not."},
    {"sgemm_buffer' to parameter",
     "A host function cannot call a kernel, or pass a buffer as a pointer. Use SGEMM_LAUNCH."},
    {"sgemm_buffer", "A host function only names buffers: it cannot read them or add to them."},
    {"by zero in preprocessor", "Under #if, a name that is not yet a macro counts as 0."},
    {"outermost scope", "Move the __local array to the top of the kernel."},
    {"variable length array", "An array's size must be a constant, such as a #define."},
    {"must reside in", "Write __global before each pointer argument."},
    {"address space of pointer", "A pointer into A, B or C must be declared __global, and one into "
                                 "a local array __local."},
    {0},
};

#define LAUNCH_FORM "SGEMM_LAUNCH(kernel, (N, M), (16, 16), A, B, ...);"
#define KEYWORD_ADVICE "In OpenCL C, global and local are keywords, and cannot name a variable."

/* These errors say little unless the student's line holds a certain text. They are tried first. */
static const struct {
    const char *in_line, *part, *text;
} line_advice[] = {
    {"SGEMM_SCRATCH", "expression of incompatible type",
     "Keep scratch in a variable of type sgemm_buffer."},
    {"SGEMM_HOST", "return function type", "Write SGEMM_HOST { ... }, with no round brackets."},
    {"<<<", "address of function",
     "OpenCL has no <<<...>>>. In a host function, write " LAUNCH_FORM},
    {"SGEMM_LAUNCH", "after do/while", "End it with a semicolon."},
    {"SGEMM_LAUNCH", "expected",
     "The form is " LAUNCH_FORM " with each size in brackets, even if it is one number."},
    {" global", "expected identifier", KEYWORD_ADVICE},
    {" local", "expected identifier", KEYWORD_ADVICE},
};

static const struct advice macro_advice[] = {
    {"undeclared identifier", "A launch macro may use M, N, K and other macros, but not the "
                              "kernel's variables."},
    {"scalar initializer", "Write the list without braces round it."},
    {"expected", "It must be values separated by commas, with no \"=\" and no \";\"."},
    {0},
};

/* Only these are shown: the rest are matters of style. */
static const struct advice warning_advice[] = {
    {"uninitialized", "A variable starts as garbage, not as zero: give it a value first."},
    {INTO_INTEGER, "A sum must be a float: an integer drops every fraction."},
    {"array index", "That is outside the array."},
    {"by zero", "The result differs from one device to the next."},
    {"shift count", "The result differs from one device to the next."},
    {"misleading indentation", "Are braces missing?"},
    {"empty body", "Is there a stray semicolon?"},
    {"not modified in loop", "Does the loop step the wrong variable?"},
    {"assignment as a condition", "Did you mean ==?"},
    {"lower precedence", "Add brackets."},
    {"result unused", "The statement does nothing."},
    {"return a value", "The caller gets garbage."},
    {"macro redefined", "The last definition is the one that sets the launch."},
    {"incompatible pointer", "Check the pointer's type."},
    {0},
};

static const char *advice_for(const struct advice *table, const char *message)
{
    for (; table->part; table++)
        if (strstr(message, table->part))
            return table->text;
    return NULL;
}

/* Clang writes "FILE:L:C: error: text", and PoCL "error: FILE:L:C <Spelling=FILE:L:C>: text". */
static bool message_parse(const char *line, bool is_error, struct message *message)
{
    const char *severity = is_error ? "error: " : "warning: ", *place = line, *text = NULL;
    for (int end = 0; !text && (place = strchr(place, ':')); place++) {
        char number[8];
        if (sscanf(place, ":%7[0-9]:%*[0-9]%n", number, &end) == 1 && end > 0) {
            message->line = (int)strtol(number, NULL, 10);
            text = strstr(place + end, ": ");
        }
    }
    if (!text || message->line == 0)
        return false;
    text += strlen(": ");
    const char *named =
        text_starts_with(line, "fatal ") || text_starts_with(line, severity) ? line : text;
    named += text_starts_with(named, "fatal ") ? strlen("fatal ") : 0;
    if (!text_starts_with(named, severity))
        return false;
    text_copy(message->text, sizeof message->text, named < text ? text : named + strlen(severity));
    return true;
}

static bool message_next(const char **log, bool is_error, struct message *message)
{
    for (char line[1024]; text_take_line(log, line, sizeof line);)
        if (message_parse(line, is_error, message))
            return true;
    return false;
}

static void summary_write(struct finding *finding, const char *opening,
                          const struct message *message, const char *advice)
{
    const char *last = message->text + MAX_OF(strlen(message->text), 1) - 1;
    finding_say(finding, "%s: %s%s%s%s", opening, message->text, *last == '?' ? "" : ".",
                advice ? " " : "", advice ? advice : "");
}

/* `line` may have been cut, and then ends with an ellipsis of our own. */
static bool has_foreign_code(const char *line)
{
    struct lexer lexer = {.next = line};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        for (int i = 0; token.kind != TOKEN_STRING && i < token.length; i++)
            if ((unsigned char)token.text[i] >= 0x80)
                return strcmp(token.text + i, "…") != 0;
    return false;
}

/* NULL if there is none. */
static const char *advice_for_line(const char *line, const char *message)
{
    for (size_t i = 0; i < COUNT_OF(line_advice); i++)
        if (strstr(line, line_advice[i].in_line) && strstr(message, line_advice[i].part))
            return line_advice[i].text;
    const char *advice = advice_for(error_advice, message);
    return !advice && has_foreign_code(line)
               ? "This line has characters other than ASCII outside a comment."
               : advice;
}

/* False if the error is in our lines, and in no macro of the student's. */
static bool error_describe(const struct unit *unit, struct code *code,
                           const struct message *message, struct finding *finding)
{
    if (unit_locate(unit, message->line, finding)) {
        summary_write(finding, "error", message, advice_for_line(finding->source, message->text));
        return true;
    }
    const char *advice = advice_for(error_advice, message->text);
    const char *macro = unit_macro_at(unit, message->line);
    const struct token *definition = macro ? code_definition(code, macro) : NULL;
    if (!definition)
        return false;
    char opening[48];
    text_format(opening, sizeof opening, "error in %s", macro);
    unit_locate(&code->unit, definition->line, finding);
    summary_write(finding, opening, message,
                  advice ? advice : advice_for(macro_advice, message->text));
    return true;
}

static bool raw_log_add(const char *log, struct result *result, struct error *error)
{
    char shown[RAW_LOG_SHOWN];
    text_copy(shown, sizeof shown, log);
    struct finding finding = {.kind = FINDING_BUILD_FAILED, .detail = *shown ? shown : NULL};
    finding_say(&finding, "The compiler refused the kernel%s",
                *shown ? ", and said:" : " and gave no reason.");
    return result_add_finding(result, &finding, error);
}

static bool errors_add(const struct unit *unit, struct code *code, const char *log,
                       struct result *result, struct error *error)
{
    size_t before = result->finding_count;
    const char *rest = log;
    struct message message;
    int read = 0;
    while (result->finding_count - before < ERRORS_SHOWN_MOST && read < MESSAGES_READ_MOST &&
           message_next(&rest, true, &message)) {
        struct finding finding = {.kind = FINDING_BUILD_FAILED};
        bool placed = error_describe(unit, code, &message, &finding);
        if (read++ > 0 && !placed)
            break;
        if (!placed) {
            unit_locate(unit, unit->closing_line - 1, &finding);
            summary_write(&finding, "error at the end of the file", &message,
                          "Is a closing brace or a semicolon missing?");
        }
        if (!result_add_finding(result, &finding, error))
            return false;
        if (!placed)
            break;
    }
    return read > 0 || raw_log_add(log, result, error);
}

static bool is_declared_local(const struct unit *unit, const struct token *name)
{
    struct lexer lexer = {.next = buffer_text(&unit->text)};
    bool local = false;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (local && token_equal(&token, name))
            return true;
        local = token_among(&token, "__local local") || (local && !token_among(&token, "; ) ="));
    }
    return false;
}

/* "May be uninitialized" is also said of a variable that a complete switch sets. It matters where
 * the line adds to the variable, as in "sum += x" or "sum = fma(a, b, sum)", unless that is a
 * __local one, which another work-item may have set. */
static bool is_idle_doubt(const struct unit *unit, const struct message *message, const char *line)
{
    const char *quote = strchr(message->text, '\'');
    if (!quote || !strstr(message->text, "may be uninitialized"))
        return false;
    struct token name = lexer_next(&(struct lexer){.next = quote + 1}), previous = {.text = ""};
    struct lexer lexer = {.next = line};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END; previous = token)
        if (token_equal(&previous, &name) && token_among(&token, "= +="))
            return is_declared_local(unit, &name);
    return true;
}

/* A count such as ceil(K / 16.0f) is meant to become an integer. A sum is not. */
static bool is_meant_rounding(const struct message *message, const char *line)
{
    return strstr(message->text, INTO_INTEGER) && !strstr(line, "+=");
}

static bool warnings_add(const struct unit *unit, const char *log, struct result *result,
                         struct error *error)
{
    size_t before = result->finding_count;
    struct message message;
    for (int read = 0; result->finding_count - before < WARNINGS_SHOWN_MOST &&
                       read < MESSAGES_READ_MOST && message_next(&log, false, &message);
         read++) {
        struct finding finding = {.kind = FINDING_COMPILER_WARNING};
        const char *advice = advice_for(warning_advice, message.text);
        if (!advice || !unit_locate(unit, message.line, &finding) ||
            is_idle_doubt(unit, &message, finding.source) ||
            is_meant_rounding(&message, finding.source))
            continue;
        summary_write(&finding, "warning", &message, advice);
        if (!result_add_finding(result, &finding, error))
            return false;
    }
    return true;
}

bool build_log_explain(const struct unit *unit, const char *log, bool failed, struct result *result,
                       struct error *error)
{
    if (!failed)
        return warnings_add(unit, log, result, error);
    struct code *code = code_read(unit->source, unit->shape, error);
    bool ok =
        code && (unit->source->language == LANGUAGE_CUDA || cuda_explain(code, result, error));
    if (ok && !result_finding(result, FINDING_CUDA_SOURCE))
        ok = errors_add(unit, code, log, result, error);
    code_free(code);
    return ok;
}
