/* The part of client.h that reads and checks the address and the token. */
#include "grader/client/client.h"

#include "harness/base/file.h"
#include "harness/base/host.h"
#include "harness/base/text.h"

#include <curl/curl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define TOKEN_FILE_LARGEST (4 * KIB)

/* Copies a part of the address, or "" if it has none. */
static bool url_part(CURLU *url, CURLUPart part, char *out, size_t size)
{
    char *text = NULL;
    bool present = curl_url_get(url, part, &text, 0) == CURLUE_OK;
    bool fits = text_copy(out, size, present ? text : "");
    curl_free(text);
    return present && fits;
}

/* The messages do not quote the address, which may hold a password. */
static bool url_check(CURLU *url, const char *text, struct client *client, struct error *error)
{
    char scheme[8];
    char part[sizeof client->url];
    if (curl_url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK ||
        !url_part(url, CURLUPART_SCHEME, scheme, sizeof scheme) ||
        (strcmp(scheme, "https") != 0 && strcmp(scheme, "http") != 0) ||
        !url_part(url, CURLUPART_URL, client->url, sizeof client->url))
        return error_input(error, "--server needs an address such as https://example.edu/gemm "
                                  "or http://127.0.0.1:8080");
    if (url_part(url, CURLUPART_USER, part, sizeof part) || strpbrk(text, "?#"))
        return error_input(error, "--server takes an address with no user name, ? or #");
    client->loopback = url_part(url, CURLUPART_HOST, part, sizeof part) && host_is_loopback(part);
    if (strcmp(scheme, "http") == 0 && !client->loopback)
        return error_input(error,
                           "the token would cross the network unencrypted; use https://, or an "
                           "SSH tunnel to 127.0.0.1");
    for (size_t end = strlen(client->url); client->url[end - 1] == '/'; end--)
        client->url[end - 1] = '\0';
    return true;
}

bool client_read_address(struct client *client, const char *text, struct error *error)
{
    CURLU *url = curl_url();
    bool ok = url ? url_check(url, text, client, error) : error_memory(error);
    curl_url_cleanup(url);
    return ok;
}

static bool token_take(const char *text, const char *origin, struct client *client,
                       struct error *error)
{
    g_autofree char *token = g_strstrip(g_strdup(text));
    bool plain = *token && text_copy(client->token, sizeof client->token, token);
    for (const char *letter = token; plain && *letter; letter++)
        plain = g_ascii_isgraph(*letter);
    return plain ||
           error_input(error, "%s must hold just the one line that \"token add\" printed", origin);
}

static bool token_read(const char *path, struct client *client, struct error *error)
{
    const char *variable = getenv("GEMMGRADE_TOKEN");
    if (!path && !variable)
        return error_input(error, "there is no token: set GEMMGRADE_TOKEN or give --token-file. "
                                  "On the server, \"gemm-grader token add\" makes one");
    if (!path)
        return token_take(variable, "GEMMGRADE_TOKEN", client, error);
    if (text_starts_with(path, "gg_") && !path_is_file(path))
        return error_input(error, "--token-file takes the name of a file, not the token itself");
    struct buffer bytes = buffer_with_cap(TOKEN_FILE_LARGEST);
    struct buffer text = buffer_with_cap(2 * TOKEN_FILE_LARGEST);
    bool ok = file_read(path, &bytes, error) &&
              text_decode(buffer_text(&bytes), bytes.length, &text, error) &&
              token_take(buffer_text(&text), path, client, error);
    buffer_free(&text);
    buffer_free(&bytes);
    return ok;
}

bool client_configure(struct client *client, const struct arguments *arguments, struct error *error)
{
    const char *server = argument_value(arguments, "--server");
    *client = (struct client){
        .cacert = argument_value(arguments, "--cacert"), .timeout_seconds = 60, .retries = 4};
    if (!server)
        return error_input(error, "--server URL is missing");
    if (client->cacert && !path_is_file(client->cacert))
        return error_input(error, "--cacert: there is no file %s", client->cacert);
    return argument_number(arguments, "--timeout", 1, 3600, &client->timeout_seconds, error) &&
           argument_number(arguments, "--retries", 0, 20, &client->retries, error) &&
           client_read_address(client, server, error) &&
           token_read(argument_value(arguments, "--token-file"), client, error);
}
