#include "grader/commands/commands.h"
#include "grader/server/http/http.h"
#include "harness/base/host.h"

#include <signal.h>
#include <stdio.h>

/* Before any thread starts, so that all of them leave these signals to sigwait. */
static bool signals_hold(sigset_t *stops, struct error *error)
{
    return (sigemptyset(stops) == 0 && sigaddset(stops, SIGTERM) == 0 &&
            sigaddset(stops, SIGINT) == 0 && sigprocmask(SIG_BLOCK, stops, NULL) == 0 &&
            signal(SIGPIPE, SIG_IGN) != SIG_ERR) ||
           error_errno(error, "cannot set up signals");
}

static bool address_announce(const struct http *http, struct error *error)
{
    if (!host_is_loopback(http_host(http)))
        fputs("Warning: other machines can reach this address, over plain HTTP. Listen on "
              "127.0.0.1, behind a proxy that has TLS.\n",
              stderr);
    return (printf("Listening on http://%s:%d\n", http_host(http), http_port(http)) > 0 &&
            fflush(stdout) == 0) ||
           error_errno(error, "cannot write to standard output");
}

static bool serve_run(const struct arguments *arguments, struct error *error)
{
    const char *address = argument_value(arguments, "--listen");
    struct http_settings settings = {address ? address : "127.0.0.1:8080", .connections = 512,
                                     .idle_seconds = 30, .lease_seconds = 60};
    sigset_t stops;
    struct service *service = NULL;
    if (!argument_number(arguments, "--connections", 4, 10000, &settings.connections, error) ||
        !argument_number(arguments, "--idle", 1, 3600, &settings.idle_seconds, error) ||
        !argument_number(arguments, "--lease", 1, 3600, &settings.lease_seconds, error) ||
        !signals_hold(&stops, error) ||
        !(service = service_open(argument_value(arguments, "--db"), error)))
        return false;
    struct http *http = http_start(service, &settings, error);
    int received;
    bool ok = http && address_announce(http, error) &&
              (sigwait(&stops, &received) == 0 || error_system(error, "cannot wait for a signal"));
    if (http)
        http_stop(http);
    service_close(service);
    return ok;
}

const struct command serve_command = {
    .name = "serve",
    .summary = "Run the results server",
    .details = "Prints its address, then logs each request on standard error, until SIGTERM or\n"
               "Ctrl-C. It speaks plain HTTP: to put it online, run a proxy with TLS in front.\n",
    .flags =
        (const struct flag[]){
            {"--db", "FILE", "the database, which is made if it is absent", .required = true},
            {"--listen", "HOST:PORT", .help = "where to listen (127.0.0.1:8080); port 0 takes any"},
            {"--connections", "N", .help = "keep at most N connections open (512)"},
            {"--idle", "SECONDS", .help = "close a connection that is silent for so long (30)"},
            {"--lease", "SECONDS",
             .help = "take a job back from a worker that is silent for so long (60)"},
            {0},
        },
    .examples = "gemm-grader serve --db board.db\n",
    .run = serve_run,
};
