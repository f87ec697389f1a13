/* This process: its clock, its program and its cores. */
#pragma once

#include "harness/base/file.h"

/* Seconds on a clock that never jumps. */
double clock_seconds(void);

/* Tells `process_program` how the program was started, for systems with no /proc. */
void process_remember_name(const char *first_argument);

/* The absolute path of the running program. */
bool process_program(char out[PATH_SIZE], struct error *error);

/* The cores that this process may use; at least 1. */
int process_core_count(void);
