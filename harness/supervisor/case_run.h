/* One case from launch to verdict: the device, the inspection, the stopwatch, and the findings. */
#pragma once

#include "harness/supervisor/case_work.h"

/* Fills `judged`, and adds findings to the result. The case may be left open. */
void case_run(struct examination *examination, const struct test_case *test_case,
              struct case_result *judged);

/* Waits for the inspection of each open case, and gives the case its verdict. */
void open_cases_close(struct examination *examination);

/* Names the case in the result's findings from `first` on. */
void findings_assign(struct result *result, size_t first, const struct case_result *judged);
