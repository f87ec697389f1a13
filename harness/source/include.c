#include "harness/source/include.h"

#include <string.h>

/* Appends the parts of `path` to the folder in `name`; false if that leaves the top folder. */
static bool name_extend(char name[SOURCE_NAME_SIZE], const char *path)
{
    while (*path) {
        size_t length = strcspn(path, "/\\"), used = strlen(name);
        if (length == 2 && text_starts_with(path, "..")) {
            char *slash = strrchr(name, '/');
            if (used == 0)
                return false;
            *(slash ? slash : name) = '\0';
        } else if (length > 1 || (length == 1 && *path != '.')) {
            if (!text_format(name + used, SOURCE_NAME_SIZE - used, "%s%.*s", used ? "/" : "",
                             (int)length, path))
                return false;
        }
        path += length + (path[length] != '\0');
    }
    return true;
}

void include_names_fill(const char *file, const char *operand, struct directive *directive)
{
    char path[SOURCE_NAME_SIZE];
    if (*operand != '"' && *operand != '<')
        return;
    int length = (int)strcspn(operand + 1, "\">\n");
    if (operand[1] == '/' || !text_format(path, sizeof path, "%.*s", length, operand + 1))
        return;
    const char *slash = strrchr(file, '/');
    text_format(directive->names[0], SOURCE_NAME_SIZE, "%.*s", slash ? (int)(slash - file) : 0,
                file);
    for (size_t i = 0; i < COUNT_OF(directive->names); i++)
        if (!name_extend(directive->names[i], path))
            directive->names[i][0] = '\0';
}

static bool is_bracketed_list(const struct token *name)
{
    struct lexer lexer = {.next = name->text + name->length, .within_line = true};
    bool has_comma = false;
    int depth = 0;
    for (struct token token; !(token = lexer_next(&lexer)).opens_line && token.kind != TOKEN_END;) {
        if (depth == 0 && !token_is(&token, "("))
            return false;
        depth += token_is(&token, "(") - token_is(&token, ")");
        has_comma |= depth == 1 && token_is(&token, ",");
    }
    return has_comma;
}

static bool directive_classify(const struct token words[2], enum directive_kind *kind)
{
    if (token_among(&words[0], "include include_next import"))
        *kind = DIRECTIVE_INCLUDE;
    else if (token_is(&words[0], "pragma") && token_is(&words[1], "once"))
        *kind = DIRECTIVE_ONCE;
    else if (token_is(&words[0], "pragma") && token_is(&words[1], "unroll"))
        *kind = DIRECTIVE_UNROLL;
    else if (token_is(&words[0], "line") || words[0].kind == TOKEN_NUMBER)
        *kind = DIRECTIVE_LINE;
    else if (token_is(&words[0], "define") && token_is(&words[1], "SGEMM_PER_SHAPE"))
        *kind = DIRECTIVE_PER_SHAPE;
    else if (token_is(&words[0], "define") &&
             token_among(&words[1], "SGEMM_LOCAL SGEMM_GLOBAL SGEMM_PAD SGEMM_SCALARS") &&
             is_bracketed_list(&words[1]))
        *kind = DIRECTIVE_BRACKETED;
    else
        return false;
    return true;
}

/* Reads to the end of the line, and keeps its first two tokens. */
static void line_read(struct lexer *lexer, struct token words[2])
{
    words[0] = words[1] = (struct token){.text = ""};
    for (size_t count = 0;; count++) {
        struct lexer ahead = *lexer;
        struct token token = lexer_next(&ahead);
        if (token.opens_line || token.kind == TOKEN_END)
            return;
        if (count < 2)
            words[count] = token;
        *lexer = ahead;
    }
}

/* Takes a block in braces, unless something else comes next or the block holds a directive. */
static bool plain_block_take(struct lexer *lexer)
{
    struct lexer ahead = *lexer;
    int depth = 0;
    do {
        struct token token = lexer_next(&ahead);
        if (token.kind == TOKEN_END || token_among(&token, "# SGEMM_HOST") ||
            (depth == 0 && !token_is(&token, "{")))
            return false;
        depth += token_is(&token, "{") - token_is(&token, "}");
    } while (depth > 0);
    *lexer = ahead;
    return true;
}

bool directive_next(struct lexer *lexer, const char *file, struct directive *directive)
{
    for (struct token token; (token = lexer_next(lexer)).kind != TOKEN_END;) {
        if (token.opens_line && token_is(&token, "SGEMM_HOST") && plain_block_take(lexer)) {
            *directive = (struct directive){DIRECTIVE_HOST, token.text, .end = lexer->next};
            return true;
        }
        if (!token.opens_line || !token_is(&token, "#"))
            continue;
        struct token words[2];
        line_read(lexer, words);
        *directive = (struct directive){.start = token.text, .end = lexer->next};
        if (!directive_classify(words, &directive->kind))
            continue;
        if (directive->kind == DIRECTIVE_INCLUDE && words[1].kind == TOKEN_NAME)
            directive->operand = words[1].text;
        else if (directive->kind == DIRECTIVE_INCLUDE)
            include_names_fill(file, words[1].text, directive);
        return true;
    }
    return false;
}
