#include "grader/client/failure.h"

#include "harness/base/macros.h"

#include <math.h>

#define BACK_OFF_LONGEST 30

struct failure_row {
    long first, last;
    struct failure failure;
};

#define WAIT_ADVICE "Check that the server is running and read its log; repeating this is safe."
#define ADDRESS_ADVICE "Check that --server is the address of the server's front page."

static const struct failure_row statuses[] = {
    {300, 399, {false, "The token never follows a redirect: give --server the final address."}},
    {400, 400, {false, "Check that the server runs the same release of gemmgrade, or a newer."}},
    {401, 401, {false, "On the server, \"gemm-grader token add\" makes a new token."}},
    {403,
     403,
     {false, "Check the token's role, and the rules of any proxy in front of the server."}},
    {404, 404, {false, "Check the spelling, and that --server is the server's front page."}},
    {408, 408, {true, WAIT_ADVICE}},
    {409,
     409,
     {false, "Nothing was changed. --board sends it to a separate board, and --force has this one "
             "take it anyway."}},
    {413, 413, {false, "If nginx is in front of the server, set client_max_body_size 32m."}},
    {422, 422, {false, "\"gemm-grader queue show\" lists the jobs."}},
    {429, 429, {true, WAIT_ADVICE}},
    {500, 500, {true, WAIT_ADVICE}},
    {502, 504, {true, WAIT_ADVICE}},
};

#define CODE(code) code, code

static const struct failure_row transports[] = {
    {CODE(CURLE_COULDNT_RESOLVE_PROXY), {false, "Check the https_proxy variable."}},
    {CODE(CURLE_COULDNT_RESOLVE_HOST), {true, "Check the name in --server, and your network."}},
    {CODE(CURLE_OPERATION_TIMEDOUT),
     {true, "Check your network, or raise --timeout; repeating this is safe."}},
    {CODE(CURLE_PEER_FAILED_VERIFICATION),
     {false, "If your campus has its own authority, give its certificate with --cacert; and use "
             "the name that the server's certificate bears."}},
    {CODE(CURLE_SSL_CACERT_BADFILE), {false, "--cacert needs a certificate in PEM form."}},
    {CODE(CURLE_SSL_CONNECT_ERROR),
     {true, "Check that this port speaks TLS: the server alone does not, its proxy does."}},
    {CODE(CURLE_WRITE_ERROR), {false, ADDRESS_ADVICE}},
    {CODE(CURLE_UNSUPPORTED_PROTOCOL), {false, ADDRESS_ADVICE}},
};

static struct failure failure_find(const struct failure_row *rows, size_t count, long code,
                                   struct failure otherwise)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].first <= code && code <= rows[i].last)
            return rows[i].failure;
    return otherwise;
}

struct failure failure_of_status(long status)
{
    return failure_find(statuses, COUNT_OF(statuses), status,
                        (struct failure){false, ADDRESS_ADVICE});
}

struct failure failure_of_transport(CURLcode code)
{
    return failure_find(transports, COUNT_OF(transports), code,
                        (struct failure){true, WAIT_ADVICE});
}

double retry_wait(int failures, double retry_after, double chance)
{
    return fmax(retry_after, fmin(ldexp(0.25, failures), BACK_OFF_LONGEST) * (1 + chance / 4));
}
