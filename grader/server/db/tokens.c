#include "grader/server/db/tokens.h"

#include "grader/api/upload_body.h"

#include <string.h>

const char *const token_role_names[] = {"staff", "worker", NULL};

bool token_add(struct database *database, const char *name, enum token_role role,
               struct short_text *token, struct error *error)
{
    if (!board_name_is_valid(name))
        return error_input(error, "a token's name is up to %d letters, digits, -, _ and .",
                           BOARD_NAME_SIZE - 1);
    text_format(token->text, sizeof token->text, "gg_%s", secret_random().text);
    struct secret digest = secret_digest(NULL, token->text, strlen(token->text));
    struct timestamp now = timestamp_now();
    return sql_run(database, "INSERT OR IGNORE INTO tokens VALUES (?1, ?2, ?3, ?4)",
                   SQL_VALUES(SQL_TEXT(name), SQL_TEXT(digest.text), SQL_TEXT(now.text),
                              SQL_TEXT(token_role_names[role])),
                   error) &&
           (sql_changes(database) > 0 ||
            error_input(error,
                        "there is a token named %s already; revoke it or choose another name",
                        name));
}

bool token_revoke(struct database *database, const char *name, struct error *error)
{
    return sql_run(database, "DELETE FROM tokens WHERE name = ?1", SQL_VALUES(SQL_TEXT(name)),
                   error) &&
           (sql_changes(database) > 0 ||
            error_input(error, "no token has that name; \"token list\" shows the names"));
}

cJSON *token_list(struct database *database, struct error *error)
{
    return sql_rows(database, "SELECT name, role, created FROM tokens ORDER BY name", NULL, error);
}

bool token_identify(struct database *database, const char *token, struct token_holder *holder,
                    struct error *error)
{
    /* The time that this takes can tell only of the digest, which does not lead to the token. */
    struct secret digest = secret_digest(NULL, token, strlen(token));
    g_autoptr(cJSON) row = NULL;
    bool ok = sql_row(database, "SELECT name, role = 'staff' staff FROM tokens WHERE digest = ?1",
                      SQL_VALUES(SQL_TEXT(digest.text)), &row, error);
    text_copy(holder->name, sizeof holder->name, json_member_text(row, "name"));
    holder->role = row_flag(row, "staff") ? TOKEN_STAFF : TOKEN_WORKER;
    return ok;
}
