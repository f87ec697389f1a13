#include "tests/support/proxy.h"

#include "harness/base/process.h"

#include <unistd.h>

#define PATIENCE_SECONDS 60

/* The manual's own block, so that what it shows is what is tested. */
static const char *location_of(const struct server *server)
{
    const char *start = strstr(test_read("docs/server.md"), "location /gemm/ {");
    ck_assert_ptr_nonnull(start);
    GString *block = g_string_new_len(start, strchr(start, '}') + 1 - start);
    ck_assert_int_eq(g_string_replace(block, "http://127.0.0.1:8080", server->url, 0), 1);
    return test_keep(g_string_free(block, FALSE));
}

static const char *certificate_make(void)
{
    const char *certificate = scratch_path("certificate.pem");
    struct finished made = test_run("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                    "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2", "-subj",
                                    "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                                    scratch_path("key.pem"), "-out", certificate);
    assert_exit(made, 0);
    return certificate;
}

struct proxy proxy_start(const struct server *server, const char *more)
{
    int plain_port, secure_port;
    int reserved[] = {socket_reserve(&plain_port), socket_reserve(&secure_port)};
    struct proxy proxy = {test_format("http://127.0.0.1:%d/gemm", plain_port),
                          test_format("https://127.0.0.1:%d/gemm", secure_port),
                          certificate_make()};
    const char *configuration = scratch_write(
        "nginx.conf",
        test_format("daemon off; master_process off; pid nginx.pid; user %s; events {}\n"
                    "http { access_log access.log; client_body_temp_path body;\n"
                    "  proxy_temp_path proxy; fastcgi_temp_path fastcgi;\n"
                    "  uwsgi_temp_path uwsgi; scgi_temp_path scgi;\n"
                    "  server { listen 127.0.0.1:%d; listen 127.0.0.1:%d ssl;\n"
                    "    ssl_certificate certificate.pem; ssl_certificate_key key.pem;\n"
                    "%s\n%s } }\n",
                    g_get_user_name(), plain_port, secure_port, location_of(server), more));
    /* An ordinary user's PATH leaves out /usr/sbin. */
    const char *nginx = test_keep(g_find_program_in_path("nginx"));
    const char *log = scratch_path("nginx.log");
    background_start((const char *[]){nginx ? nginx : "/usr/sbin/nginx", "-p", scratch_path("."),
                                      "-c", configuration, "-e", "stderr", NULL},
                     log);
    double deadline = clock_seconds() + PATIENCE_SECONDS;
    while (http_send("GET", test_format("%s/healthz", proxy.http), NULL, NULL).status != 200) {
        ck_assert_msg(clock_seconds() < deadline, "nginx did not start:\n%.2000s", test_read(log));
        g_usleep(20000);
    }
    close(reserved[0]);
    close(reserved[1]);
    return proxy;
}
