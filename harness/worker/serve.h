/* The worker's main loop. */
#ifndef WORKER_SERVE_H
#define WORKER_SERVE_H

#include "harness/base/error.h"

/* Answers requests until the supervisor hangs up. */
bool worker_serve(struct error *error);

#endif
