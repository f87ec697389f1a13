#include "harness/source/device_macros.h"

#include "harness/source/preprocess.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define NAMES_MOST 128

/* A log may quote the question's lines, so the mark stands there in two pieces. */
#define MARK "gemmgrade-macro "
#define MESSAGE "#pragma message(\"gemmgrade\" \"-macro "

static void names_add(struct tokens *names, struct span text)
{
    while (text.at != text.end && names->count < NAMES_MOST) {
        const struct token *name = span_take(&text);
        if (name->kind == TOKEN_NAME && !text_starts_with(name->text, "SGEMM_") &&
            !text_starts_with(name->text, "__has_") &&
            !token_among(name, "defined __LINE__ __FILE__ __COUNTER__ __VA_ARGS__") &&
            !span_find(span_of(names), token_spelled(name).text))
            tokens_add(names, *name);
    }
}

/* Adds the names that this one is defined by, and returns whether the source defines it. */
static bool definitions_follow(struct span text, struct token name, struct tokens *names)
{
    bool defined = false;
    for (struct span line; directive_take(&text, &line);) {
        if (!span_accept(&line, "define") || !token_equal(span_peek(line, 0), &name))
            continue;
        defined = true;
        if (span_take(&line)->text[name.length] != '(')
            names_add(names, line);
    }
    return defined;
}

bool device_macros_ask(const struct source *source, struct buffer *question, struct error *error)
{
    struct tokens text = {0}, names = {0};
    for (size_t i = 0; i < source->file_count; i++)
        tokens_add_text(&text, buffer_text(&source->files[i].text));
    for (struct span rest = span_of(&text), line; directive_take(&rest, &line);)
        if (token_among(span_take(&line), "if ifdef ifndef elif"))
            names_add(&names, line);
    for (size_t i = 0; i < names.count; i++) {
        struct spelling name = token_spelled(&names.items[i]);
        /* TILE is the student's own; __AVX2__ may be one that they define where it is absent. */
        if (definitions_follow(span_of(&text), names.items[i], &names) &&
            isupper((unsigned char)*name.text))
            continue;
        if (question->length == 0)
            buffer_add(question, "#define SPELL(...) #__VA_ARGS__\n"
                                 "#define SPELLED(...) SPELL(__VA_ARGS__)\n");
        buffer_printf(question, "#ifdef %s\n" MESSAGE "%s =\" SPELLED(%s))\n", name.text, name.text,
                      name.text);
        buffer_printf(question, "#else\n" MESSAGE "%s !\")\n#endif\n", name.text);
    }
    /* A build that fails is quick, and never comes from a cache that has lost its log. */
    if (question->length > 0)
        buffer_add(question, "#error this text is only a question\n");
    bool ok = !(text.out_of_memory || names.out_of_memory) || error_memory(error);
    tokens_free(&text);
    tokens_free(&names);
    return ok && buffer_check(question, error);
}

bool device_macros_learn(struct source *source, const char *log)
{
    struct buffer *out = &source->device_macros;
    buffer_free(out);
    *out = buffer_with_cap(DEVICE_MACROS_LARGEST);
    for (char line[1024]; text_take_line(&log, line, sizeof line);) {
        const char *answer = strstr(line, MARK);
        char name[128], sign;
        int end;
        if (!answer || sscanf(answer, MARK "%127s %c%n", name, &sign, &end) != 2)
            continue;
        const char *value = answer + end, *flag = strstr(value, " [-W");
        int length = (int)(flag ? (size_t)(flag - value) : strlen(value));
        /* A value that begins with a name, as PoCL's _cl_fma for fma, means nothing elsewhere. */
        if (sign == '=' && (isalpha((unsigned char)*value) || *value == '_'))
            buffer_printf(out, "#ifndef %s\n#define %s %s\n#endif\n", name, name, name);
        else if (sign == '=')
            buffer_printf(out, "#undef %s\n#define %s %.*s\n", name, name, length, value);
        else
            buffer_printf(out, "#undef %s\n", name);
    }
    if (out->truncated || out->out_of_memory)
        buffer_clear(out);
    return out->length > 0;
}
