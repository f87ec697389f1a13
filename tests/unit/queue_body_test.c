/* The queue's pure parts: a submission's body, and the student's link. */
#include "tests/support/support.h"

#include "grader/api/submission_body.h"
#include "harness/submit/curl_library.h"
#include "harness/submit/link.h"
#include "harness/submit/request_body.h"

#include <curl/curl.h>
#include <string.h>

#define SAME(ours, theirs) _Static_assert((int)LIBCURL_##ours == (int)(theirs), #ours)
#define SAME_OPTION(name) SAME(name, CURLOPT_##name)
SAME_OPTION(WRITEDATA);
SAME_OPTION(URL);
SAME_OPTION(PROXY);
SAME_OPTION(ERRORBUFFER);
SAME_OPTION(POSTFIELDS);
SAME_OPTION(USERAGENT);
SAME_OPTION(HTTPHEADER);
SAME_OPTION(CAINFO);
SAME_OPTION(WRITEFUNCTION);
SAME_OPTION(LOW_SPEED_LIMIT);
SAME_OPTION(LOW_SPEED_TIME);
SAME_OPTION(CONNECTTIMEOUT);
SAME_OPTION(HTTPGET);
SAME(RESPONSE_CODE, CURLINFO_RESPONSE_CODE);
SAME(PEER_FAILED_VERIFICATION, CURLE_PEER_FAILED_VERIFICATION);
SAME(ERROR_SIZE, CURL_ERROR_SIZE);

static bool files_parse(const char *files, struct submission *submission, struct error *error)
{
    const char *body =
        test_format("{\"format\": \"gemmgrade-submission/1\", \"files\": [%s]}", files);
    return submission_parse(body, strlen(body), submission, error);
}

START_TEST(the_kernels_name_is_only_a_label)
{
    static const char *const names[][3] = {{"../../etc/passwd", "passwd", "kernel.cl"},
                                           {"C:\\\\work\\\\Fast.CU", "Fast.CU", "kernel.cu"},
                                           {"a\\u001b[2J.cl", "a?[2J.cl", "kernel.cl"},
                                           {"", "kernel.cl", "kernel.cl"}};
    struct submission submission;
    struct error error;
    assert_ok(files_parse(test_format("{\"name\": \"%s\", \"text\": \"k\"}", names[_i][0]),
                          &submission, &error),
              error);
    ck_assert_str_eq(submission.label, names[_i][1]);
    ck_assert_str_eq(stored_files_find(submission.files, names[_i][2])->data, "k");
    submission_free(&submission);
}
END_TEST

static const char *const bad_headers[] = {
    "../up.h", "/root.h",   "a/../../up.h", "a//b.h",    "a\\\\b.h",    "",          ".",
    "a\\nb.h", "kernel.cu", "first.h",      "first.h/x", "kernel.cl/x", "REFERENCE",
};

START_TEST(a_header_cannot_leave_its_folder_or_take_anothers_place)
{
    struct submission submission;
    struct error error;
    ck_assert(!files_parse(test_format("{\"name\": \"k.cl\", \"text\": \"k\"},"
                                       "{\"name\": \"first.h\", \"text\": \"\"},"
                                       "{\"name\": \"%s\", \"text\": \"h\"}",
                                       bad_headers[_i]),
                           &submission, &error));
    ck_assert_int_eq(error.kind, ERROR_INPUT);
    submission_free(&submission);
}
END_TEST

static const struct assignment *assignment_in(enum language_id language)
{
    struct assignment *assignment = test_keep(g_new0(struct assignment, 1));
    assignment->languages = (struct language_list){{language}, 1};
    return assignment;
}

START_TEST(the_kernel_sent_is_the_one_that_test_would_read)
{
    scratch_write("mine/kernel.cl", "opencl");
    scratch_write("mine/kernel.cu", "cuda");
    const char *path = _i ? scratch_write("fast.txt", "cuda") : scratch_path("mine");
    struct error error;
    char *body = request_body_of(assignment_in(LANGUAGE_CUDA), path, &error);
    assert_ok(body, error);
    struct submission submission;
    assert_ok(submission_parse(body, strlen(body), &submission, &error), error);
    ck_assert_str_eq(stored_files_find(submission.files, "kernel.cu")->data, "cuda");
    submission_free(&submission);
    cJSON_free(body);
}
END_TEST

START_TEST(a_file_travels_byte_for_byte)
{
    static const char bytes[] = "\xff\xfe/\0/\0\xe9\0\r\0\n\0;\0;\0";
    static const size_t sizes[] = {12, 14, 16}; /* each remainder of base64's three */
    struct error error;
    char *body = request_body_of(assignment_in(LANGUAGE_OPENCL),
                                 scratch_write_bytes("kernel.cl", bytes, sizes[_i]), &error);
    assert_ok(body, error);
    struct submission submission;
    assert_ok(submission_parse(body, strlen(body), &submission, &error), error);
    const struct stored_file *kernel = stored_files_find(submission.files, "kernel.cl");
    ck_assert_uint_eq(kernel->size, sizes[_i]);
    ck_assert_mem_eq(kernel->data, bytes, sizes[_i]);
    submission_free(&submission);
    cJSON_free(body);
}
END_TEST

#define PAGE "/boards/hw/me#c0ffee"

static const struct {
    const char *known, *text;
    const char *server; /* NULL if it is refused */
} links[] = {
    {"", " <https://example.edu/gemm" PAGE ">\r\n", "https://example.edu/gemm"},
    {"", "http://127.0.0.1:8080" PAGE, "http://127.0.0.1:8080"},
    {"", "http://[::1]:8080" PAGE, "http://[::1]:8080"},
    {"", "http://localhost/boards" PAGE, "http://localhost/boards"},
    {"https://example.edu/", "c0ffee\n", "https://example.edu"},
    {"https://example.edu/", "https://example.edu" PAGE, "https://example.edu"},
    {"https://example.edu", "https://example.org" PAGE, NULL},
    {"http://example.edu", "c0ffee", NULL},
    {"", "c0ffee", NULL},
    {"", "http://example.edu" PAGE, NULL},
    {"", "http://127.0.0.1.example.edu" PAGE, NULL},
    {"", "http://127.0.0.1:80@example.edu" PAGE, NULL},
    {"", "ftp://127.0.0.1" PAGE, NULL},
    {"", "https://example.edu/boards/hw/me", NULL},
    {"", "https://example.edu/boards/../me#c0ffee", NULL},
};

START_TEST(a_link_goes_only_where_it_is_safe)
{
    struct assignment *assignment = test_keep(g_new0(struct assignment, 1));
    text_copy(assignment->name, sizeof assignment->name, "hw");
    text_copy(assignment->submit.server, sizeof assignment->submit.server, links[_i].known);
    struct private_link link;
    struct error error;
    ck_assert(link_parse(links[_i].text, assignment, &link, &error) == (links[_i].server != NULL));
    if (!links[_i].server) {
        assert_lacks(error.message, "c0ffee");
        return;
    }
    ck_assert_str_eq(link.server, links[_i].server);
    ck_assert_str_eq(link.board, "hw");
    ck_assert_str_eq(link.secret, "c0ffee");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, the_kernels_name_is_only_a_label, 0, 4);
    tcase_add_loop_test(tests, a_header_cannot_leave_its_folder_or_take_anothers_place, 0,
                        COUNT_OF(bad_headers));
    tcase_add_loop_test(tests, the_kernel_sent_is_the_one_that_test_would_read, 0, 2);
    tcase_add_loop_test(tests, a_file_travels_byte_for_byte, 0, 3);
    tcase_add_loop_test(tests, a_link_goes_only_where_it_is_safe, 0, COUNT_OF(links));
}
