#include "tests/support/browser.h"

#include "harness/base/process.h"

#include <stdlib.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60

static const char *quoted(const char *text)
{
    cJSON *json = cJSON_CreateString(text);
    char *printed = test_keep(cJSON_PrintUnformatted(json));
    cJSON_Delete(json);
    return printed;
}

static struct answer driver_send(const struct browser *browser, const char *path, const char *body)
{
    return http_send(body ? "POST" : "GET", test_format("%s%s", browser->session, path),
                     "Content-Type: application/json", body);
}

static const cJSON *value_of(struct answer answer)
{
    assert_status(answer, 200);
    return json_at(test_json(answer.body), "value");
}

static const cJSON *driver_call(const struct browser *browser, const char *path, const char *body)
{
    return value_of(driver_send(browser, path, body));
}

struct browser browser_start(void)
{
    const char *chromium = test_keep(g_find_program_in_path("chromium"));
    if (!chromium)
        chromium = test_keep(g_find_program_in_path("chromium-browser"));
    ck_assert_msg(chromium, "chromium is not on PATH; \"make deps check\" installs it");
    g_setenv("XDG_CONFIG_HOME", scratch_path("config"), TRUE);
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    const char *log = scratch_path("chromedriver.log");
    struct browser browser = {
        .driver = background_start((const char *[]){"chromedriver", "--port=0", NULL}, log)};
    long port = strtol(log_await(log, "started successfully on port "), NULL, 10);
    browser.session = test_format("http://127.0.0.1:%ld/session", port);
    const char *wishes = test_format(
        "{\"capabilities\": {\"alwaysMatch\": {\"goog:loggingPrefs\": {\"browser\": \"SEVERE\"},"
        " \"goog:chromeOptions\": {\"binary\": %s, \"args\": [\"--headless\", \"--disable-gpu\","
        " \"--disable-quic\", \"--no-first-run\", \"--disable-background-networking\","
        " \"--disable-component-update\", \"--disable-sync\", %s%s]}}}}",
        quoted(chromium), quoted(test_format("--user-data-dir=%s", scratch_path("profile"))),
        geteuid() == 0 ? ", \"--no-sandbox\"" : "");
    const char *id = json_text_at(driver_call(&browser, "", wishes), "sessionId");
    browser.session = test_format("%s/%s", browser.session, id);
    return browser;
}

void browser_stop(const struct browser *browser)
{
    assert_status(http_send("DELETE", browser->session, NULL, NULL), 200);
    background_stop(browser->driver, SIGTERM);
}

void browser_visit(const struct browser *browser, const char *url)
{
    driver_call(browser, "/url", test_format("{\"url\": %s}", quoted(url)));
}

void browser_refresh(const struct browser *browser)
{
    driver_call(browser, "/refresh", "{}");
}

void browser_set_screen(const struct browser *browser, int width, int height, const char *scheme)
{
    driver_call(
        browser, "/goog/cdp/execute",
        test_format("{\"cmd\": \"Emulation.setDeviceMetricsOverride\", \"params\": {\"width\":"
                    " %d, \"height\": %d, \"deviceScaleFactor\": 1, \"mobile\": %s}}",
                    width, height, width < 700 ? "true" : "false"));
    driver_call(browser, "/goog/cdp/execute",
                test_format("{\"cmd\": \"Emulation.setEmulatedMedia\", \"params\": {\"features\":"
                            " [{\"name\": \"prefers-color-scheme\", \"value\": \"%s\"}]}}",
                            scheme));
}

void browser_allow_downloads(const struct browser *browser, const char *folder)
{
    driver_call(browser, "/goog/cdp/execute",
                test_format("{\"cmd\": \"Browser.setDownloadBehavior\", \"params\":"
                            " {\"behavior\": \"allow\", \"downloadPath\": %s}}",
                            quoted(folder)));
}

static struct answer element_send(const struct browser *browser, const char *selector,
                                  const char *action, const char *body)
{
    struct answer found =
        driver_send(browser, "/element",
                    test_format("{\"using\": \"css selector\", \"value\": %s}", quoted(selector)));
    if (found.status != 200)
        return found;
    const char *element = cJSON_GetStringValue(value_of(found)->child);
    return driver_send(browser, test_format("/element/%s/%s", element, action), body);
}

/* A page draws itself after it has loaded, and again when its data changes. So an element may not
 * be there yet, or be replaced just after it was found. The driver then refuses to act on it. */
static void element_call(const struct browser *browser, const char *selector, const char *action,
                         const char *body)
{
    for (double deadline = clock_seconds() + PATIENCE_SECONDS;; g_usleep(100000)) {
        struct answer answer = element_send(browser, selector, action, body);
        if (answer.status == 200)
            return;
        ck_assert_msg(clock_seconds() < deadline, "cannot act on %s: %.2000s", selector,
                      answer.body);
    }
}

void browser_click(const struct browser *browser, const char *selector)
{
    element_call(browser, selector, "click", "{}");
}

void browser_type(const struct browser *browser, const char *selector, const char *keys)
{
    element_call(browser, selector, "value", test_format("{\"text\": %s}", quoted(keys)));
}

const char *browser_evaluate(const struct browser *browser, const char *expression)
{
    const char *script =
        test_format("const texts = (selector) => [...document.querySelectorAll(selector)]"
                    "  .filter((node) => node.getClientRects().length)"
                    "  .map((node) => node.textContent.trim()).join('|');"
                    "return String(%s);",
                    expression);
    return cJSON_GetStringValue(driver_call(
        browser, "/execute/sync", test_format("{\"script\": %s, \"args\": []}", quoted(script))));
}

void browser_await(const struct browser *browser, const char *expression, const char *expected)
{
    /* Until the page is drawn, an expression about its elements may throw. */
    const char *caught = test_format(
        "(() => { try { return %s; } catch (thrown) { return thrown; } })()", expression);
    for (double deadline = clock_seconds() + PATIENCE_SECONDS;; g_usleep(100000)) {
        const char *value = browser_evaluate(browser, caught);
        if (strcmp(value, expected) == 0)
            return;
        ck_assert_msg(clock_seconds() < deadline, "%s is\n%.2000s\nnot\n%s\nconsole: %.2000s",
                      expression, value, expected, browser_errors(browser));
    }
}

const char *browser_errors(const struct browser *browser)
{
    return test_keep(
        cJSON_PrintUnformatted(driver_call(browser, "/se/log", "{\"type\": \"browser\"}")));
}

void browser_screenshot(const struct browser *browser, const char *path)
{
    gsize size = 0;
    const char *encoded = cJSON_GetStringValue(driver_call(browser, "/screenshot", NULL));
    const char *image = test_keep(g_base64_decode(encoded, &size));
    ck_assert_msg(g_file_set_contents(path, image, (gssize)size, NULL), "cannot write %s", path);
}
