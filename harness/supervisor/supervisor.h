/* Tests one kernel on one device.
 *
 * The supervisor is this process. It is trusted, and loads no driver and no student code: it draws
 * the inputs, holds the clock and the limits, checks the output and writes the result.
 *
 * A worker is this program executed afresh. It confines itself, then builds and launches what it is
 * sent. On a CPU a kernel is native code in that process, so a worker is told no seed and no
 * expected value, and nothing that it says is believed. One worker holds the real device, and
 * others run a simulator, to inspect or to profile. Any of them may be killed at any moment, and is
 * then replaced.
 *
 * The keeper kills the workers and removes their folder if the supervisor dies.
 *
 *     supervisor.c   which cases run, and in what order
 *     case_run.c     one case, which case_inspection.c inspects and case_failure.c explains
 *     inspectors.c   the threads that run the simulators
 *     runner.c       one launch, for which it uses the four below
 *     planner.c      the plan for a shape
 *     execution.c    one run of a plan, under the clock
 *     build.c        the compiled program
 *     session.c      a worker, and each request to it within its limit
 *
 * Hidden cases run last, so that nothing a kernel learns from them can reach a visible one. */
#pragma once

#include "harness/supervisor/order.h"

/* Fills an initialised result, with `system-error` if the machine fails. Returns false only for an
 * order that cannot be meant: no such path, no such device, no case to run. */
bool supervisor_test(const struct test_order *order, struct result *result, struct error *error);
