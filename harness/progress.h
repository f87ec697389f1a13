/* Tells a waiting student, on standard error, how a test is getting on. */
#pragma once

#include "harness/supervisor/order.h"

void progress_attach(struct test_order *order);

/* Leaves an empty line for the report to follow. */
void progress_end(void);
