/* The devices of every OpenCL platform. */
#pragma once

#include "harness/worker/opencl/opencl.h"
#include "harness/worker/protocol.h"

/* Appends to both lists, in the same order. A platform or device that does not answer is left out,
 * as a driver installed without its hardware is common. */
void platforms_list(struct device_addresses *listed, cl_device_id ids[DEVICES_MOST]);
