/* Downloads with a folder or a file for each student: plain ones, and GitHub Classroom's clones.
 * The work is in telling students from the folders that wrap or group them. */
#pragma once

#include "grader/intake/inventory.h"

/* Gives each file to its attempt. */
void inventory_settle_by_folders(struct inventory *inventory);
