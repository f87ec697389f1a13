/* The pages in headless Chromium, served through nginx under a sub-path. Screenshots are left
 * beside this program, for a person to look at. */
#include "tests/support/browser.h"
#include "tests/support/proxy.h"

#define PICTURE(name) BUILD_FOLDER "/tests/e2e/" name ".png"
#define NAMES "texts('.entry .name')"
#define ROWS "texts('.entry .name, .milestone summary')"
#define NOTES(selector) \
    "[...document.querySelectorAll('" selector "')].map((cell) => cell.dataset.note).join('|')"
#define MARKUP "<img src=x onerror=alert(1)><b>&amp;"
#define FITS "document.documentElement.scrollWidth <= innerWidth && innerWidth"

static struct server server;
static struct browser browser;
static const char *site;

static void site_start(void)
{
    server = server_start(NULL);
    site = proxy_start(&server, "").http;
    browser = browser_start();
    browser_set_screen(&browser, 1200, 900, "light");
}

static const char *student(const char *id, const char *nickname, double gflops)
{
    return sample_student(
        id, test_format("%g", gflops), gflops,
        test_format("\"nickname\": \"%s\", \"feedback\": \"For %s: " MARKUP "\"", nickname, id));
}

static void class_upload(int sequence, double gflops_of_s1)
{
    server_upload(&server, ((struct sample_upload){.names = "nickname", .sequence = sequence}),
                  student("s1", "Étudiant Un", gflops_of_s1), student("s2", "Zed", 60),
                  student("s3", MARKUP, 3), student("s4", "Failing", 0));
}

static void page_wake(void)
{
    browser_evaluate(&browser, "document.dispatchEvent(new Event('visibilitychange'))");
}

static void board_is_drawn(void)
{
    browser_await(&browser, ROWS, "Baseline|Zed|Tiles|Étudiant Un|Naive|" MARKUP);
    browser_await(&browser, "texts('.entry > :not(.name)')",
                  "1|60.0|30%|120|10.0|2|10.0|5.0%|20.0|60.0|3|3.00|1.5%|6.00|200");
    browser_await(&browser, "texts('#measured strong') + document.querySelector('time').dateTime",
                  "Test GPU2030-03-01T12:00:00Z");
    browser_await(&browser, "texts('#figures > :last-child .note, #ties')", "1 not ranked yet");
    browser_await(&browser, "texts('.reached')", "Reached by 1 of 3|Reached by 2 of 3");
    browser_await(&browser, "texts('.chart .rung text')", "Baseline200|Tiles25.0|Naive5.00");
    browser_await(&browser, "document.querySelectorAll('.chart .dot').length", "3");
    browser_await(&browser, "document.querySelectorAll('main img, main b').length", "0");
}

static void board_sorts_by_mouse_and_keyboard(void)
{
    browser_click(&browser, "[data-key='case:skinny'] button");
    browser_await(&browser, ROWS, MARKUP "|Étudiant Un|Zed|Baseline|Tiles|Naive");
    browser_await(&browser, NOTES(".entry .name"), "|◆ Naive|◆ Tiles");
    browser_type(&browser, "[data-key='case:skinny'] button", KEY_ENTER);
    browser_await(&browser, NAMES, "Zed|Étudiant Un|" MARKUP);
    browser_await(&browser, "document.activeElement.parentNode.ariaSort", "ascending");
    browser_click(&browser, "[data-key=name] button");
    browser_await(&browser, NAMES, MARKUP "|Étudiant Un|Zed");
    browser_click(&browser, "[data-key=rank] button");
    browser_click(&browser, "[data-key=rank] button");
    browser_await(&browser, ROWS, MARKUP "|Naive|Étudiant Un|Tiles|Zed|Baseline");
    browser_click(&browser, "[data-key=rank] button");
    browser_await(&browser, NAMES, "Zed|Étudiant Un|" MARKUP);
}

static void board_is_searched(void)
{
    browser_type(&browser, "[data-key=rank] button", "/ETU");
    browser_await(&browser, ROWS, "Étudiant Un");
    browser_await(&browser, "texts('#count, .chart .marked')",
                  "2. Étudiant Un: 10.0 GFLOP/s|1 of 3 match");
    browser_type(&browser, "#search", KEY_BACKSPACE KEY_BACKSPACE KEY_BACKSPACE);
    browser_await(&browser, NAMES, "Zed|Étudiant Un|" MARKUP);
}

static void board_fits_a_dark_phone(void)
{
    const char *background = "getComputedStyle(document.body).backgroundColor";
    const char *light = browser_evaluate(&browser, background);
    browser_set_screen(&browser, 360, 740, "dark");
    browser_await(&browser, FITS, "360");
    browser_await(&browser,
                  "[...document.querySelectorAll('.entry > *')].every("
                  "(cell) => cell.offsetWidth && cell.getBoundingClientRect().right <= 360)",
                  "true");
    ck_assert_str_ne(browser_evaluate(&browser, background), light);
}

static void board_keeps_its_sort_and_what_is_open(void)
{
    const char *state = "document.querySelector('[aria-sort]').dataset.key + ' ' + "
                        "texts('details[open] summary, .entry .overall')";
    browser_click(&browser, "[data-key=name] button");
    browser_click(&browser, ".baseline summary");
    class_upload(2, 11);
    page_wake();
    browser_await(&browser, state, "name 3.00|11.0|60.0|Baseline");
    browser_refresh(&browser);
    browser_await(&browser, state, "name 3.00|11.0|60.0|Baseline");
    browser_click(&browser, "[data-key=rank] button");
}

static void board_leads_back_to_a_row_on_a_phone(void)
{
    browser_set_screen(&browser, 360, 740, "light");
    browser_await(&browser, "texts('#ties').includes('shared rank')", "true");
    browser_await(&browser, NOTES(".entry:first-child .overall"), "±1.0%");
    browser_evaluate(&browser, "document.querySelector('.entry:nth-child(90)').scrollIntoView()");
    browser_click(&browser, ".entry:nth-child(90) bdi");
    browser_evaluate(&browser, "scrollBy(0, 3000)");
    browser_await(&browser, "texts('#own').split(',')[0]", "Back to s161");
    browser_await(&browser,
                  "Math.round(document.querySelector('thead').getBoundingClientRect().top)", "0");
    browser_await(&browser,
                  "[...document.querySelectorAll('thead button')].every((button) => "
                  "button.offsetHeight >= 44)",
                  "true");
    browser_await(&browser, FITS, "360");
    browser_screenshot(&browser, PICTURE("board-phone-scrolled"));
    browser_click(&browser, "#own");
    browser_await(&browser,
                  "texts('#own') + "
                  "(document.querySelector('.entry.marked').getBoundingClientRect().top > 100)",
                  "true");
}

static void board_shows_a_large_class_in_two_steps(void)
{
    server_upload(&server, ((struct sample_upload){.sequence = 3, .complete = true}),
                  sample_class((struct sample_class){250, "new", 1, 1}));
    page_wake();
    const char *rows = "document.querySelectorAll('.entry').length + texts('#more')";
    browser_await(&browser, rows, "200Show all 250");
    browser_click(&browser, "#more");
    browser_await(&browser, rows, "250");
}

START_TEST(the_board_fills_sorts_searches_and_keeps_markup_as_text)
{
    site_start();
    browser_visit(&browser, test_format("%s/", site));
    browser_await(&browser,
                  test_format("texts('#empty').includes('upload RUN --server %s ')", site), "true");
    class_upload(1, 10);
    /* Nothing prompts the page here: it refreshes itself. */
    browser_await(&browser, "texts('#boards h2, #empty')", "Fast products");
    browser_click(&browser, "#boards a");
    board_is_drawn();
    browser_screenshot(&browser, PICTURE("board-desktop"));
    board_sorts_by_mouse_and_keyboard();
    board_is_searched();
    board_keeps_its_sort_and_what_is_open();
    board_fits_a_dark_phone();
    browser_screenshot(&browser, PICTURE("board-phone"));
    browser_set_screen(&browser, 1200, 900, "light");
    board_shows_a_large_class_in_two_steps();
    board_leads_back_to_a_row_on_a_phone();
    browser_await(&browser,
                  test_format("performance.getEntriesByType('resource')"
                              ".every(({name}) => name.startsWith('%s/'))",
                              site),
                  "true");
    ck_assert_str_eq(browser_errors(&browser), "[]");

    background_stop(server.pid, SIGTERM);
    page_wake();
    browser_await(&browser, "texts('#status')", "Cannot reach the server. Trying again…");
    browser_await(&browser, "texts('.entry:first-child .name')", "s249");
    browser_stop(&browser);
}
END_TEST

START_TEST(a_private_link_shows_progress_through_a_freeze_until_it_is_revoked)
{
    site_start();
    browser_visit(&browser, test_format("%s/boards/sgemm", site));
    browser_await(&browser, "texts('h2')", "There is no board of this name");
    class_upload(1, 10);
    browser_visit(&browser,
                  test_format("%s/%s", site, json_text_at(server_link(&server, "s4"), "path")));
    browser_await(&browser, "texts('#who, #figures > :last-child .note')",
                  "Fast products · s4|Not ranked yet");
    browser_visit(&browser, test_format("%s/", site));
    server_act(&server, "freeze", NULL);
    class_upload(2, 100);
    const char *path = json_text_at(server_link(&server, "s1"), "path");
    const char *link = test_format("%s/%s", site, path);
    browser_visit(&browser, link);
    browser_await(&browser, "texts('.value')", "Passed|87.75 of 100|100 GFLOP/s|2 of 3");
    browser_await(&browser, "texts('#feedback')", "For s1: " MARKUP);
    browser_await(&browser, "texts('#history td:last-child')", "100|10.0");
    browser_set_screen(&browser, 360, 740, "light");
    browser_await(&browser, FITS, "360");

    browser_click(&browser, "#figures a");
    browser_await(&browser, "texts('.marked .name, .marked .overall')", "Étudiant Un|10.0");
    browser_await(&browser, "texts('#frozen').includes('frozen since') + document.referrer",
                  "true");
    server_act(&server, "unfreeze", NULL);
    page_wake();
    browser_await(&browser, "texts('#frozen, .marked .rank, .marked .overall')", "1|100");

    const char *feedback = test_format(
        "\"feedback\": \"Wrong.\\n\\n  correctness   1/1    passed         30 of 30 points\\n"
        "  odd sizes     0/12   wrong-answer   0 of 30 points\\n"
        "    128×128×256        0.39 GFLOP/s (0.35 to 0.46), 55%% of the baseline\\n\\n"
        "    %s\\n    ....\"",
        (char *)test_keep(g_strnfill(64, '?')));
    server_upload(&server, ((struct sample_upload){.keep = "best", .sequence = 3}),
                  sample_student("s1", "broken", 0, feedback));
    browser_visit(&browser, link);
    browser_await(&browser, "texts('#figures a')", "By your best, 100 GFLOP/s");
    browser_await(&browser,
                  "[...document.querySelectorAll('.report, .drawing')].map((box) => "
                  "box.scrollWidth - box.clientWidth)",
                  "0,0");
    browser_await(&browser, FITS, "360");
    browser_screenshot(&browser, PICTURE("private-phone"));

    server_act(&server, "revoke-link", "s1");
    browser_visit(&browser, test_format("%s/", site));
    browser_visit(&browser, link);
    browser_await(&browser, "texts('#refused').includes('revoked') + texts('#content')", "true");
    browser_stop(&browser);
    const char *logs =
        test_format("%s%s", test_read(server.log), test_read(scratch_path("access.log")));
    assert_contains(logs, "GET /gemm/boards/sgemm/me ");
    assert_lacks(logs, strchr(path, '#') + 1);
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_test(tests, the_board_fills_sorts_searches_and_keeps_markup_as_text);
    tcase_add_test(tests, a_private_link_shows_progress_through_a_freeze_until_it_is_revoked);
}
