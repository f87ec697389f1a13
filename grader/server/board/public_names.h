/* The name under which each student appears in public. Teammates get the same name, and nobody else
 * does: so a name stands for one entry of the board. */
#pragma once

#include "grader/server/db/database.h"

/* Follows the policy of the board's last upload. */
bool public_names_assign(struct database *database, const char *board, struct error *error);
