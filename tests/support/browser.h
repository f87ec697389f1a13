/* Headless Chromium, driven through chromedriver. */
#pragma once

#include "tests/support/web.h"

struct browser {
    GPid driver;
    const char *session; /* its address at the driver */
};

struct browser browser_start(void);
void browser_stop(const struct browser *browser);

void browser_visit(const struct browser *browser, const char *url);
void browser_refresh(const struct browser *browser);

/* `scheme` is "light" or "dark". */
void browser_set_screen(const struct browser *browser, int width, int height, const char *scheme);

/* Lets the page save files, into this folder. */
void browser_allow_downloads(const struct browser *browser, const char *folder);

/* These act, as a person would, on the first element that a CSS selector finds. */
void browser_click(const struct browser *browser, const char *selector);
void browser_type(const struct browser *browser, const char *selector, const char *keys);
#define KEY_ENTER "\uE007"
#define KEY_BACKSPACE "\uE003"

/* A JavaScript expression's value, as text. In it, `texts(selector)` gives the texts of the
 * matching elements that are shown, joined by "|". */
const char *browser_evaluate(const struct browser *browser, const char *expression);

/* Waits for the expression to have this value. */
void browser_await(const struct browser *browser, const char *expression, const char *expected);

/* The errors in the console since the last call, as JSON text: "[]" if there are none. */
const char *browser_errors(const struct browser *browser);

/* Saves what is in view as a PNG file. */
void browser_screenshot(const struct browser *browser, const char *path);
