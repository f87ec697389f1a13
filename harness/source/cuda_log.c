#include "harness/source/cuda_log.h"

#include "harness/source/build_log.h"
#include "harness/source/cuda_entry.h"
#include "harness/source/cuda_names.h"
#include "harness/source/cuda_text.h"
#include "harness/source/token.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define UNDEFINED "undefined reference to `"

struct complaint {
    int line; /* of the unit; 0 if it has none */
    char text[300];
};

/* g++ and the linker write "unit.cu:12:", and nvcc "unit.cu(12):". */
static int line_named(const char *message)
{
    const char *file = strstr(message, CUDA_UNIT_FILE);
    const char *after = file ? file + strlen(CUDA_UNIT_FILE) : "";
    return *after == ':' || *after == '(' ? (int)strtol(after + 1, NULL, 10) : 0;
}

/* Puts each message into the form that build_log_explain reads, and keeps the first error. One
 * that lies in a header is placed at the line of the unit that was named last. */
static void log_restate(const char *log, struct buffer *restated, struct complaint *first)
{
    int line = 0;
    for (char message[1024]; text_take_line(&log, message, sizeof message);) {
        const char *error = strstr(message, "error: "), *warning = strstr(message, "warning: ");
        const char *undefined = strstr(message, UNDEFINED);
        const char *option = warning ? strstr(warning, " [-W") : NULL;
        const char *text = error ? error + strlen("error: ") : undefined;
        line = line_named(message) ? line_named(message) : line;
        if (text && !first->text[0]) {
            first->line = line;
            text_copy(first->text, sizeof first->text, text);
        }
        if (text && line > 0 && !text_starts_with(message, "collect2"))
            buffer_printf(restated, "unit:%d:1: error: %s\n", line, text);
        else if (warning && line_named(message))
            buffer_printf(restated, "unit:%d:1: %.*s\n", line,
                          option ? (int)(option - warning) : INT_MAX, warning);
    }
}

static bool source_is_opencl(const struct source *source)
{
    const char *text = buffer_text(&source->files[0].text);
    return strstr(text, "__kernel") && !strstr(text, languages[LANGUAGE_CUDA].telltale);
}

static void entry_describe(const struct source *source, const struct complaint *first,
                           struct finding *finding)
{
    char call[CUDA_CALL_SIZE];
    cuda_call_spell(source, call, sizeof call);
    finding->kind = FINDING_NO_ENTRY_POINT;
    if (cuda_has_entry_point(source))
        finding_say(finding, "The harness calls `%.150s`, and that does not compile: %s.", call,
                    first->text);
    else if (source->cuda_call[0])
        finding_say(finding, "The file has no entry point. This course calls `%s`.",
                    source->cuda_call);
    else
        finding_say(finding, "The file has no entry point.");
}

/* Fills the finding if the first error has a cause that the compiler's own words would hide. */
static bool cause_find(const struct unit *unit, const struct complaint *first,
                       struct finding *finding)
{
    const char *part = unit_macro_at(unit, first->line);
    const char *undefined = strstr(first->text, UNDEFINED);
    unit_locate(unit, first->line, finding);
    const char *library = cuda_names_library(finding->source);
    const char *call = strstr(first->text, "cuda");
    if (source_is_opencl(unit->source)) {
        finding_say(finding, "This is OpenCL, but a file of this name must be CUDA.");
    } else if (part && strcmp(part, CUDA_ENTRY_PART) == 0) {
        entry_describe(unit->source, first, finding);
    } else if (library) {
        finding->kind = FINDING_LIBRARY_CALL;
        finding_say(finding, "This uses the %s library.", library);
    } else if (strstr(first->text, "No such file")) {
        finding_say(finding,
                    "%.*s is not in the kernel's folder, and is neither the course's header nor a "
                    "standard one. Put it beside the kernel, or remove this line.",
                    (int)strcspn(first->text, ":"), first->text);
    } else if (call && call - first->text <= (ptrdiff_t)strlen(UNDEFINED) &&
               (undefined || strstr(first->text, "not declared"))) {
        finding->kind = FINDING_CANNOT_RECORD;
        finding_say(finding, "%.*s is not among the calls that the harness can record.",
                    (int)strcspn(call, "'"), call);
    } else if (undefined) {
        finding_say(finding,
                    "%.*s is called, but is not defined here. Only this file and its headers are "
                    "built.",
                    (int)strcspn(undefined + strlen(UNDEFINED), "'"),
                    undefined + strlen(UNDEFINED));
    }
    return finding->summary[0] != '\0';
}

bool cuda_log_explain(const struct unit *unit, const char *log, bool failed, struct result *result,
                      struct error *error)
{
    struct buffer restated = buffer_with_cap(64 * KIB);
    struct complaint first = {0};
    struct finding cause = {.kind = FINDING_BUILD_FAILED};
    log_restate(log, &restated, &first);
    bool ok =
        failed && cause_find(unit, &first, &cause)
            ? result_add_finding(result, &cause, error)
            : build_log_explain(unit, failed && first.line == 0 ? log : buffer_text(&restated),
                                failed, result, error);
    buffer_free(&restated);
    return ok;
}
