/* A student's private link, which is their credential, and the place where it is kept. */
#pragma once

#include "harness/base/file.h"
#include "harness/model/assignment.h"

#define LINK_SIZE 1024

/* Spelled SERVER/boards/BOARD/me#SECRET. */
struct private_link {
    char server[LINK_SIZE / 2];
    char board[64];
    char secret[128];
    bool loopback;
};

/* Refuses a link that would cross a network unencrypted, or that is not to the assignment's server.
 * If the assignment names its server, the secret alone will do. No error quotes the secret. */
bool link_parse(const char *text, const struct assignment *assignment, struct private_link *link,
                struct error *error);

/* The file for this assignment's link, in the user's own configuration folder. */
bool link_path(const struct assignment *assignment, char path[PATH_SIZE], struct error *error);

/* No other user can read the file. */
bool link_save(const struct private_link *link, const char *path, struct error *error);
