/* Downloads in which the site has put an id into the name of each file or folder. */
#pragma once

#include "grader/intake/inventory.h"

/* Gives each file to its attempt, or returns false if the download is not of this kind. */
bool inventory_settle_by_names(struct inventory *inventory);
