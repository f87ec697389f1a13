/* Staff tokens. The database holds only their digests. */
#pragma once

#include "grader/server/db/database.h"

/* Makes a token, which can never be shown again. `name` follows the rule for a board's. */
bool token_add(struct database *database, const char *name, struct short_text *token,
               struct error *error);

bool token_revoke(struct database *database, const char *name, struct error *error);

/* Rows of "name" and "created", or NULL. */
cJSON *token_list(struct database *database, struct error *error);

/* Sets `name` to the token's, or to "" if it is no token of this database. */
bool token_identify(struct database *database, const char *token, char *name, size_t size,
                    struct error *error);
