/* Has wrk read a large board while the whole class is uploaded again and again, and prints wrk's
 * figures and the server's memory. Fails only if a request does. */
#include "harness/base/process.h"
#include "tests/support/web.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CLASS = 2000,
    FEEDBACK_BYTES = 2000,
    SECONDS = 60,
    REPORTS = 6
};

static const char *class_at(int round)
{
    const char *feedback = test_format("\"feedback\": \"%*d\"", FEEDBACK_BYTES, round);
    /* Every time changes in each upload, and every kernel in each tenth. */
    struct sample_class students = {CLASS, test_format("%d", round / 10), round, 1, feedback};
    return sample_upload((struct sample_upload){.sequence = round, .names = "pseudonym"},
                         sample_class(students));
}

static double resident_mib(GPid pid)
{
    const char *line = strstr(test_read(test_format("/proc/%d/status", pid)), "VmRSS:");
    return strtod(line + strlen("VmRSS:"), NULL) / 1024;
}

START_TEST(a_large_board_is_served_while_uploads_go_on)
{
    struct server server = server_start(NULL);
    const char *body = class_at(1);
    server_upload_body(&server, body);
    printf("%d entries: the board is %zu KiB, an upload %zu KiB. One upload a second.\n", CLASS,
           strlen(server_get(&server, BOARD_API).body) / KIB, strlen(body) / KIB);
    const char *log = scratch_path("wrk.log");
    GPid wrk =
        background_start((const char *[]){"wrk", "--threads", "1", "--connections", "32",
                                          "--duration", test_format("%ds", SECONDS), "--latency",
                                          test_format("%s" BOARD_API, server.url), NULL},
                         log);
    double start = clock_seconds();
    for (int round = 1, reports = 0; clock_seconds() < start + SECONDS; round++) {
        body = class_at(round + 1);
        double sent = clock_seconds();
        server_upload_body(&server, body);
        double took = clock_seconds() - sent;
        g_usleep((gulong)(MAX(start + round - clock_seconds(), 0) * G_USEC_PER_SEC));
        if ((clock_seconds() - start) * REPORTS < (reports + 1) * SECONDS)
            continue;
        reports++;
        printf("upload %2d took %.2f s; resident memory %.1f MiB\n", round, took,
               resident_mib(server.pid));
    }
    ck_assert_int_eq(background_stop(wrk, 0), 0);
    const char *figures = test_read(log);
    fputs(figures, stdout);
    assert_contains(figures, "Requests/sec");
    assert_lacks(figures, "Socket errors");
    assert_lacks(figures, "Non-2xx");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_large_board_is_served_while_uploads_go_on);
}
