/* The OpenCL back end's row in the table, and the opening of its device. */
#include "harness/base/file.h"
#include "harness/worker/opencl/platforms.h"
#include "harness/worker/opencl/program.h"
#include "harness/worker/opencl/steps.h"

#include <string.h>

static void opencl_list(struct device_addresses *found)
{
    cl_device_id ids[DEVICES_MOST];
    platforms_list(found, ids);
}

static bool device_find(const struct open_request *request, cl_device_id *id, struct error *error)
{
    struct device_addresses listed = {0};
    cl_device_id ids[DEVICES_MOST];
    platforms_list(&listed, ids);
    const char *name = request->simulated ? "Oclgrind Simulator" : request->address.device.name;
    int twin = request->simulated ? 0 : request->address.twin;
    for (size_t i = 0; i < listed.count; i++)
        if (strcmp(listed.addresses[i].device.name, name) == 0 &&
            listed.addresses[i].twin == twin) {
            *id = ids[i];
            return true;
        }
    return error_system(error, "its driver does not offer %s", name);
}

/* Oclgrind reads these when it starts. The matrices are never filled, so their size costs nothing.
 */
static bool recorder_ask_for(struct error *error)
{
    char plugin[PATH_SIZE], record[PATH_SIZE];
    const char *folder = getenv("HOME");
    if (!folder)
        return error_system(error, "the worker has no folder");
    return path_join(plugin, folder, RECORDER_FILE, error) &&
           path_join(record, folder, RECORD_FILE, error) &&
           ((setenv("OCLGRIND_PLUGINS", plugin, 1) == 0 &&
             setenv("GEMMGRADE_RECORD", record, 1) == 0 && setenv("OCLGRIND_QUICK", "1", 1) == 0 &&
             unsetenv("OCLGRIND_DATA_RACES") == 0 &&
             setenv("OCLGRIND_GLOBAL_MEM_SIZE", "4294967295", 1) == 0) ||
            error_memory(error));
}

static bool opencl_open(void *state, const struct open_request *request, char *arena,
                        struct device_limits *limits, struct error *error)
{
    struct opencl_state *cl = state;
    cl->arena = arena;
    cl->style = request->records                             ? BUFFERS_UNFILLED
                : request->simulated                         ? BUFFERS_EXACT
                : request->address.device.type == DEVICE_CPU ? BUFFERS_IN_PLACE
                                                             : BUFFERS_GUARDED;
    if ((request->records && !recorder_ask_for(error)) || !device_find(request, &cl->device, error))
        return false;
    cl_int code;
    cl->context = clCreateContext(NULL, 1, &cl->device, NULL, NULL, &code);
    if (!opencl_ok(code, "clCreateContext", error))
        return false;
    cl->queue = clCreateCommandQueue(cl->context, cl->device, CL_QUEUE_PROFILING_ENABLE, &code);
    if (!opencl_ok(code, "clCreateCommandQueue", error))
        return false;
    cl_ulong local_memory = 0;
    code = clGetDeviceInfo(cl->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_memory, &local_memory,
                           NULL);
    limits->local_memory_bytes = (size_t)local_memory;
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(cl->device, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                               sizeof limits->work_group_size, &limits->work_group_size, NULL);
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(cl->device, CL_DEVICE_MAX_WORK_ITEM_SIZES,
                               sizeof limits->work_group_sides, limits->work_group_sides, NULL);
    return opencl_ok(code, "clGetDeviceInfo", error) && placeholders_create(cl, 0, error);
}

const struct back_end opencl_back_end = {
    .state_size = sizeof(struct opencl_state),
    .list = opencl_list,
    .open = opencl_open,
    .build = opencl_build,
    .record = opencl_record,
    .describe = opencl_describe,
    .bind = opencl_bind,
    .transfer = opencl_transfer,
    .run = opencl_run,
};
