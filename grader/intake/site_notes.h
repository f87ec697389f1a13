/* The files in which a site says whose its attempts are. */
#pragma once

#include "grader/intake/inventory.h"

/* Whether this is such a file. */
bool placement_is_site_note(const struct inventory *inventory, const struct placement *placement);

/* Gives the inventory's attempts the ids, names and times that the file has for them. */
bool site_note_read(const struct inventory *inventory, const struct placement *placement,
                    const struct walk_entry *entry, struct error *error);
