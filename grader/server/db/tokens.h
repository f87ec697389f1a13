/* The tokens of staff and of workers. The database holds only their digests. */
#pragma once

#include "grader/server/db/database.h"

enum token_role {
    TOKEN_STAFF,
    TOKEN_WORKER, /* may take jobs and upload results, and nothing else */
};

extern const char *const token_role_names[];

/* Makes a token, which can never be shown again. `name` follows the rule for a board's. */
bool token_add(struct database *database, const char *name, enum token_role role,
               struct short_text *token, struct error *error);

bool token_revoke(struct database *database, const char *name, struct error *error);

/* Rows of "name", "role" and "created", or NULL. */
cJSON *token_list(struct database *database, struct error *error);

struct token_holder {
    char name[64]; /* "" if the token is none of this database's */
    enum token_role role;
};
bool token_identify(struct database *database, const char *token, struct token_holder *holder,
                    struct error *error);
