/* Tickets put processes that wait for the same thing in order, earliest first.
 *
 * A ticket is a time on clock_seconds()'s clock. It is kept as a read lock on the byte of a shared
 * file which stands for that time, so it ends with its process, and the file is never written. A
 * process has one ticket at most. Each function sets errno if it fails. */
#pragma once

#include <stdbool.h>

/* A ticket this far in the past holds nobody up, since its process may have been suspended. */
#define TICKET_OVERDUE_SECONDS 2

bool ticket_take(int file, double due);
bool ticket_drop(int file);

/* Finds whether no other process has a ticket before `due`, except those that were overdue at
 * `as_of`. */
bool ticket_is_next(int file, double due, double as_of, bool *is_next);
