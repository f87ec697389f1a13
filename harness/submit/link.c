#include "harness/submit/link.h"

#include "harness/base/host.h"
#include "harness/base/random.h"
#include "harness/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define BOARDS "/boards/"
#define PAGE "/me#"
#define WRAPPING " \t\r\n<>\"'" /* what a mail or a shell may have put round it */

static bool is_made_of(const char *text, const char *letters)
{
    return *text && text[strspn(text, letters)] == '\0';
}

/* Cuts `text` at the last `mark`, and returns what followed it, or NULL. */
static char *text_cut(char *text, const char *mark)
{
    char *last = NULL;
    for (char *next = text; (next = strstr(next, mark)); next++)
        last = next;
    if (last)
        *last = '\0';
    return last ? last + strlen(mark) : NULL;
}

/* The address may hold nothing, such as "@" or "\", that would let libcurl find another host. */
static bool server_check(struct private_link *link, struct error *error)
{
    bool secure = text_starts_with(link->server, "https://");
    if (!secure && !text_starts_with(link->server, "http://"))
        return error_input(error, "the link must begin with https://");
    const char *start = strstr(link->server, "://") + strlen("://");
    char host[sizeof link->server];
    text_format(host, sizeof host, "%.*s", (int)strcspn(start, "/"), start);
    if (!is_made_of(host, LETTERS_AND_DIGITS "-_.:[]") ||
        !is_made_of(start, LETTERS_AND_DIGITS "-_.:[]/~%+"))
        return error_input(error, "the link's address is not a plain one; copy it again");
    char *port = strrchr(host, ':');
    if (port && is_made_of(port + 1, "0123456789"))
        *port = '\0';
    link->loopback = host_is_loopback(host);
    return secure || link->loopback ||
           error_input(error, "the link begins with http://, so it would cross the network "
                              "unencrypted; ask the course's staff for one with https://");
}

bool link_parse(const char *text, const struct assignment *assignment, struct private_link *link,
                struct error *error)
{
    char known[sizeof assignment->submit.server];
    text_copy(known, sizeof known, assignment->submit.server);
    for (size_t end = strlen(known); end > 0 && known[end - 1] == '/'; end--)
        known[end - 1] = '\0';
    char parts[LINK_SIZE];
    text += strspn(text, WRAPPING);
    text_format(parts, sizeof parts, "%.*s", (int)strcspn(text, WRAPPING), text);
    bool bare = known[0] && is_made_of(parts, LETTERS_AND_DIGITS);
    const char *secret = bare ? parts : text_cut(parts, PAGE);
    const char *board = bare ? assignment->name : text_cut(parts, BOARDS);
    if (!secret || !board || !is_made_of(secret, LETTERS_AND_DIGITS) ||
        !assignment_name_is_valid(board) ||
        !text_copy(link->server, sizeof link->server, bare ? known : parts) ||
        !text_copy(link->board, sizeof link->board, board) ||
        !text_copy(link->secret, sizeof link->secret, secret))
        return error_input(error,
                           "that is not a whole private link, which looks like "
                           "%s" BOARDS "%s" PAGE "3f9c…",
                           known[0] ? known : "https://example.edu/gemm", assignment->name);
    return server_check(link, error) &&
           (!known[0] || strcmp(known, link->server) == 0 ||
            error_input(error, "the link is to %s, but this assignment's server is %s",
                        link->server, known));
}

bool link_path(const struct assignment *assignment, char path[PATH_SIZE], struct error *error)
{
    const char *own = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    bool has_own = own && own[0] == '/';
    if (!has_own && !(home && home[0]))
        return error_input(error, "HOME is not set, so put your private link in GEMMGRADE_LINK");
    return text_format(path, PATH_SIZE, "%s%s/gemmgrade/%s-%08" PRIx32 ".link",
                       has_own ? own : home, has_own ? "" : "/.config", assignment->name,
                       (uint32_t)random_hash_text(assignment->submit.server)) ||
           error_input(error, "the path of your configuration folder is too long");
}

bool link_save(const struct private_link *link, const char *path, struct error *error)
{
    char folder[PATH_SIZE];
    char text[LINK_SIZE];
    path_folder(folder, path);
    text_format(text, sizeof text, "%s" BOARDS "%s" PAGE "%s\n", link->server, link->board,
                link->secret);
    mode_t usual = umask(S_IRWXG | S_IRWXO);
    bool ok = folder_create(folder, error) && file_replace(path, text, strlen(text), error);
    umask(usual);
    return ok;
}
