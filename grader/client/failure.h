/* What a failed call means: whether and when to try again, and what to tell the user. Pure. */
#pragma once

#include <curl/curl.h>
#include <stdbool.h>

#define RETRY_LONGEST_WAIT 300

struct failure {
    bool passing; /* another try may do better */
    const char *advice;
};

/* For an answer that is not 200. */
struct failure failure_of_status(long status);

/* For no answer at all. */
struct failure failure_of_transport(CURLcode code);

/* The seconds to wait after `failures` failed tries: doubling from a half, up to a quarter more by
 * `chance` (0 to 1), and never less than the server's `retry_after`. */
double retry_wait(int failures, double retry_after, double chance);
