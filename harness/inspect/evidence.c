#include "harness/inspect/evidence.h"

#include <stdlib.h>
#include <string.h>

int component_read_at(const struct unit *unit, long line, long column)
{
    static const char letters[] = "xyzw";
    const char *text = buffer_text(&unit->text);
    for (const char *end; line > 1 && (end = strchr(text, '\n')); line--)
        text = end + 1;
    if (column < 1 || (size_t)column > strcspn(text, "\n"))
        return -1;
    struct lexer lexer = {.next = text + column - 1};
    struct token token = lexer_next(&lexer);
    if (token.kind != TOKEN_NAME)
        return -1;
    int depth = 0;
    do {
        depth -= token_is(&token, "]");
        token = lexer_next(&lexer);
        depth += token_is(&token, "[");
    } while (depth > 0 && token.kind != TOKEN_END);
    struct token part = lexer_next(&lexer);
    if (!token_is(&token, "."))
        return -1;
    if (part.length == 1 && strchr(letters, *part.text))
        return (int)(strchr(letters, *part.text) - letters);
    return part.length == 2 && *part.text == 's' ? (int)strtol(part.text + 1, NULL, 16) : -1;
}

static bool event_is_awaited(const char *text, const struct token *event)
{
    struct lexer lexer = {.next = text};
    bool in_wait = false;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (in_wait && token_equal(&token, event))
            return true;
        in_wait = token_is(&token, "wait_group_events") || (in_wait && !token_is(&token, ";"));
    }
    return false;
}

bool group_copy_locate(const struct unit *unit, struct finding *finding)
{
    struct lexer lexer = {.next = buffer_text(&unit->text)};
    struct token event = {.text = ""}; /* the first name of the statement that is not a type */
    int line = 0, copies = 0;
    for (struct token token; copies < 64 && (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token_among(&token, "; { } )"))
            event.length = 0;
        else if (event.length == 0 && token.kind == TOKEN_NAME &&
                 !token_among(&token, "event_t const"))
            event = token;
        if (!token_among(&token, "async_work_group_copy async_work_group_strided_copy"))
            continue;
        if (!event_is_awaited(buffer_text(&unit->text), &event))
            return unit_locate(unit, token.line, finding);
        line = copies++ ? line : token.line;
    }
    return unit_locate(unit, line, finding);
}
