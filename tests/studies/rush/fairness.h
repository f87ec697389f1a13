/* Checks the order of service from a log of every change to a job, which triggers in the study's
 * own database keep. The log is in the server's transactions, so a kill cannot skew it. */
#pragma once

void fairness_log_start(const char *database_path);

struct fairness {
    int leases;
    int second_turns; /* leases to a student who had been served before */
    int unfair; /* those for which somebody has waited, free to be served, since before the first */
};
struct fairness fairness_check(const char *database_path, int students);
