/* What follows when a case has not passed: ruling the machine out, and looking for the cause. */
#pragma once

#include "harness/supervisor/case_work.h"

/* Adds the findings that explain the outcome. `on_device` is its verdict before inspection. */
bool failure_report(struct case_work *work, enum verdict on_device);
