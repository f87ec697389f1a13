/* A timed case is too large to inspect. Where its points depend on an inspection (see
 * model/voiding.h), it is run again at a smaller shape of the same proportions. */
#pragma once

#include "harness/supervisor/case_work.h"

/* Call it once every case is closed. What it finds is reported under the timed case's name. */
void timed_cases_scale_down(struct examination *examination);
