/* The worker's main loop. */
#pragma once

#include "harness/base/error.h"

/* Answers requests until the supervisor hangs up. */
bool worker_serve(struct error *error);
