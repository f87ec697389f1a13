/* Submitting from the private page, in headless Chromium at a phone's size, through nginx under a
 * sub-path. This test is the queue's worker. Screenshots are left beside the program. */
#include "harness/base/file.h"
#include "tests/support/browser.h"
#include "tests/support/proxy.h"
#include "tests/support/queue.h"

#define PICTURE(name) BUILD_FOLDER "/tests/e2e/" name ".png"
#define FITS "document.documentElement.scrollWidth <= innerWidth && innerWidth"
#define STATE "texts('#job-state')"
#define VERDICTS "texts('#history td:nth-child(2)')"
#define MARKUP "<img src=x onerror=alert(1)>"
/* In CP1252 and with CRLF, to show that a file's bytes come back as they were. */
#define SAVED_KERNEL "/* caf\xE9 " MARKUP " */\r\n__kernel void sgemm() {}\r\n"

static struct server server;
static struct browser browser;
static const char *page;

/* `history` and `more` are student a's. */
static void queue_upload(const char *history, const char *more)
{
    static int sequence;
    const char *students = test_format(
        "{\"id\": \"a\", \"source\": \"\", \"verdict\": \"missing\", \"history_only\": true,"
        " \"due\": \"2020-01-01T00:00:00Z\", \"history\": [%s]%s}, %s",
        history, more, sample_student("b", "x", 20, ""));
    g_autoptr(GString) body =
        g_string_new(sample_upload((struct sample_upload){.sequence = ++sequence}, students));
    g_string_replace(
        body, "\"device\":", "\"submit\": {\"per_hour\": 3, \"hands_in\": true}, \"device\":", 1);
    server_upload_body(&server, body->str);
}

static const cJSON *queue_post(const char *route, const char *members)
{
    struct answer answer = server_post(
        &server, test_format("queue/%s", route),
        test_format("{\"format\": \"gemmgrade-queue/1\", \"worker\": \"w\", %s}", members));
    assert_status(answer, 200);
    return test_json(answer.body);
}

static const cJSON *job_take(void)
{
    return json_at(queue_post("poll", "\"slots\": 1, \"wanted\": 1, \"holding\": []"), "jobs.0");
}

static void job_finish(const cJSON *job, double gflops)
{
    const cJSON *seen = student_job(&server, "a", job);
    queue_upload(
        test_format(
            "{\"source\": \"%s\", \"submitted\": \"%s\", \"verdict\": \"passed\", \"gflops\": %g}",
            json_text_at(seen, "source"), json_text_at(seen, "submitted"), gflops),
        "");
    queue_post("finish",
               test_format("\"job\": \"%s\", \"verdict\": \"passed\", \"gflops\": %g, \"points\": "
                           "70, \"maximum\": 90, \"result\": {},"
                           " \"report\": \"" MARKUP
                           "\\n\\n  correctness   5/5    passed         30 of 30 points\\n\"",
                           json_text_at(job, "job"), gflops));
}

static void a_chosen_file_goes_round(void)
{
    browser_await(&browser, "texts('#allowance, #send, #job, #graded')",
                  "3 of 3 left this hour|Hand in");
    browser_type(&browser, "#files",
                 test_format("%s\n%s", scratch_write("tile.h", "#define T 8\n"),
                             scratch_write("my gemm.cl", SAVED_KERNEL)));
    browser_await(&browser, "texts('#staged')", "my gemm.cl, tile.h");
    browser_screenshot(&browser, PICTURE("submit-phone"));
    browser_click(&browser, "#send");
    browser_await(&browser, STATE,
                  "Number 1 in the queue. No machine is taking jobs now. Your submission is kept, "
                  "and will wait.");
    const char *hash =
        test_keep(g_compute_checksum_for_string(G_CHECKSUM_SHA256, SAVED_KERNEL, -1));
    browser_await(&browser, "texts('#job-receipt').split(' ').at(-1)", hash);
    browser_await(&browser, "texts('#job-late').split(':')[0]", "It is late");

    browser_refresh(&browser);
    const cJSON *job = job_take();
    browser_await(&browser, STATE, "It is being measured…");
    job_finish(job, 10);
    browser_await(&browser, STATE,
                  "Passed · 10.0 GFLOP/s · 70 of 90 points · your rank is now 2 of 2");
    browser_await(&browser, "texts('#job-report').split('\\n')[0]", MARKUP);
    browser_await(&browser, "texts('#allowance, #history td:last-child')",
                  "2 of 3 left this hour|10.0");
}

static void pasted_and_dropped_code_is_taken_up_to_the_allowance(void)
{
    browser_type(&browser, "#files",
                 test_format("%s\n%s", scratch_path("my gemm.cl"), scratch_path("tile.h")));
    browser_click(&browser, "#send");
    browser_await(&browser, "texts('#unchanged').includes('none of your allowance')", "true");
    browser_type(&browser, "#code", "__global__ void sgemm() {}");
    browser_click(&browser, "#send");
    browser_await(&browser,
                  "texts('#job-name') + texts('#job-state').includes('1 in the queue: about')",
                  "kernel.cutrue");
    for (int i = 0; i < 2; i++) {
        browser_evaluate(&browser,
                         test_format("(() => { const dataTransfer = new DataTransfer();"
                                     " dataTransfer.items.add(new File(['// %d'], 'dropped.cl'));"
                                     " document.querySelector('#drop').dispatchEvent(new "
                                     "DragEvent('drop', {dataTransfer, bubbles: true})); })()",
                                     i));
        browser_click(&browser, "#send");
        browser_await(&browser, VERDICTS, "Waiting|Replaced|Passed");
    }
    browser_await(&browser, "/try again/i.test(texts('#refusal')) + texts('#staged')",
                  "truedropped.cl");
    job_finish(job_take(), 30);
    browser_await(&browser,
                  "texts('#history td:last-child') + document.querySelectorAll('.dot').length",
                  "30.0|–|10.02");
}

static void an_earlier_source_comes_back_as_it_was(void)
{
    browser_allow_downloads(&browser, scratch_path("saved"));
    browser_click(&browser, "#history tr:last-child button");
    browser_await(&browser, "texts('#job-name')", "my gemm.cl");
    browser_click(&browser, "#job-source summary");
    browser_await(&browser, "texts('#job-files a')", "Download my gemm.cl|Download tile.h");
    browser_refresh(&browser);
    browser_await(&browser, "texts('#job-files a')", "Download my gemm.cl|Download tile.h");
    browser_await(&browser, "document.querySelectorAll('main img').length", "0");
    browser_await(&browser, FITS, "360");
    browser_click(&browser, "#job-files a");
    const char *saved = scratch_path("saved/my gemm.cl");
    for (int waited = 0; waited < 6000 && !(path_is_file(saved) && *test_read(saved)); waited++)
        g_usleep(10000);
    ck_assert_str_eq(test_read(saved), SAVED_KERNEL);
    browser_evaluate(&browser, "document.querySelector('#job').scrollIntoView()");
    browser_screenshot(&browser, PICTURE("job-phone"));
    browser_set_screen(&browser, 1000, 1700, "dark");
    browser_screenshot(&browser, PICTURE("submit-desktop"));
}

static void refusal_await(const char *part)
{
    browser_type(&browser, "#code", "// more");
    browser_click(&browser, "#send");
    browser_await(&browser, test_format("texts('#refusal').includes('%s')", part), "true");
}

START_TEST(a_student_submits_with_no_tools_at_all)
{
    server = server_start((const char *const[]){"--lease", "600", NULL});
    queue_upload("", "");
    page = test_format("%s/%s", proxy_start(&server, "").http,
                       json_text_at(server_link(&server, "a"), "path"));
    browser = browser_start();
    browser_set_screen(&browser, 360, 740, "light");
    browser_visit(&browser, page);
    a_chosen_file_goes_round();
    ck_assert_str_eq(browser_errors(&browser), "[]");
    pasted_and_dropped_code_is_taken_up_to_the_allowance();
    an_earlier_source_comes_back_as_it_was();
    queue_upload("", ", \"cutoff\": \"2020-01-02T00:00:00Z\"");
    refusal_await("cut-off");
    background_stop(server.pid, SIGKILL);
    refusal_await("did not confirm");
    browser_stop(&browser);
    assert_lacks(test_read(scratch_path("access.log")), strchr(page, '#') + 1);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, a_student_submits_with_no_tools_at_all);
}
