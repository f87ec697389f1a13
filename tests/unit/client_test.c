/* The client's decisions. Nothing here opens a connection. */
#include "grader/client/client.h"
#include "grader/client/failure.h"
#include "tests/support/support.h"

START_TEST(waits_double_up_to_a_cap_and_honour_the_server)
{
    ck_assert_double_eq(retry_wait(1, 0, 0), 0.5);
    ck_assert_double_eq(retry_wait(4, 0, 1), 5);
    ck_assert_double_eq(retry_wait(20, 0, 0), 30);
    ck_assert_double_eq(retry_wait(1, 45, 1), 45);
    ck_assert(failure_of_status(503).passing && failure_of_transport(CURLE_GOT_NOTHING).passing);
    ck_assert(!failure_of_status(401).passing && !failure_of_status(307).passing);
}
END_TEST

static const char *const addresses[][2] = {
    {"https://course.invalid/gemm//", "https://course.invalid/gemm"},
    {"HTTP://localhost:8080", "http://localhost:8080"},
    {"http://127.0.0.1:8080/", "http://127.0.0.1:8080"},
    {"http://[::1]:8080", "http://[::1]:8080"},
    {"http://course.invalid", "unencrypted"},
    {"http://127.0.0.1.invalid", "unencrypted"},
    {"http://localhost.invalid", "unencrypted"},
    {"http://127.0.0.1@course.invalid", "no user name"},
    {"https://course.invalid/?board=1", "no user name, ? or #"},
    {"course.invalid", "needs an address"},
    {"ftp://course.invalid", "needs an address"},
    {"", "needs an address"},
};

START_TEST(only_tls_or_loopback_may_carry_the_token)
{
    const char *expected = addresses[_i][1];
    struct arguments arguments = {.flags = {{"--server", addresses[_i][0]}}, .flag_count = 1};
    struct client client;
    struct error error;
    g_setenv("GEMMGRADE_TOKEN", "gg_test", TRUE);
    bool accepted = client_configure(&client, &arguments, &error);
    ck_assert_int_eq(accepted, g_str_has_prefix(expected, "http"));
    if (accepted)
        ck_assert_str_eq(client.url, expected);
    else
        assert_contains(error.message, expected);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, waits_double_up_to_a_cap_and_honour_the_server);
    tcase_add_loop_test(tests, only_tls_or_loopback_may_carry_the_token, 0, COUNT_OF(addresses));
}
