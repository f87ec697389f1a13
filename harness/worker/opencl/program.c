/* Opening a device, building on it, and asking about what was built. */
#include "harness/worker/opencl/platforms.h"
#include "harness/worker/opencl/state.h"

#include <stdlib.h>
#include <string.h>

static bool device_find(const struct open_request *request, cl_device_id *id, struct error *error)
{
    struct device_survey survey;
    cl_device_id ids[DEVICES_MOST];
    platforms_survey(&survey, ids);
    const char *name = request->simulated ? "Oclgrind Simulator" : request->address.device.name;
    int twin = request->simulated ? 0 : request->address.twin;
    for (size_t i = 0; i < survey.count; i++)
        if (strcmp(survey.addresses[i].device.name, name) == 0 &&
            survey.addresses[i].twin == twin) {
            *id = ids[i];
            return true;
        }
    return error_system(error, "its driver does not offer %s", name);
}

/* Oclgrind's log names a buffer only by its number, and recycles numbers in turn. Placeholders keep
 * the first three for A, B and C. */
static bool first_buffers_create(struct session *session, struct error *error)
{
    cl_int code = CL_SUCCESS;
    for (int i = 0; i <= MATRIX_COUNT && code == CL_SUCCESS; i++)
        *(i < MATRIX_COUNT ? &session->buffers[i] : &session->answer) = clCreateBuffer(
            session->context, CL_MEM_READ_WRITE, sizeof(struct plan_answer), NULL, &code);
    return opencl_ok(code, "clCreateBuffer", error);
}

bool session_open(struct session *session, const struct open_request *request,
                  struct opened *opened, struct error *error)
{
    session->style = request->simulated                           ? BUFFERS_EXACT
                     : request->address.device.type == DEVICE_CPU ? BUFFERS_IN_PLACE
                                                                  : BUFFERS_GUARDED;
    if (!device_find(request, &session->device, error))
        return false;
    cl_int code;
    session->context = clCreateContext(NULL, 1, &session->device, NULL, NULL, &code);
    if (!opencl_ok(code, "clCreateContext", error))
        return false;
    session->queue =
        clCreateCommandQueue(session->context, session->device, CL_QUEUE_PROFILING_ENABLE, &code);
    if (!opencl_ok(code, "clCreateCommandQueue", error))
        return false;
    cl_ulong local_memory = 0;
    code = clGetDeviceInfo(session->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_memory,
                           &local_memory, NULL);
    opened->local_memory_bytes = (size_t)local_memory;
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(session->device, CL_DEVICE_MAX_WORK_GROUP_SIZE,
                               sizeof opened->work_group_size, &opened->work_group_size, NULL);
    return opencl_ok(code, "clGetDeviceInfo", error) && first_buffers_create(session, error);
}

static bool kernel_release(struct session *session, struct error *error)
{
    cl_kernel kernel = session->kernel;
    session->kernel = NULL;
    return !kernel || opencl_ok(clReleaseKernel(kernel), "clReleaseKernel", error);
}

static bool log_fetch(const struct session *session, struct buffer *log, struct error *error)
{
    size_t size;
    if (!opencl_ok(clGetProgramBuildInfo(session->program, session->device, CL_PROGRAM_BUILD_LOG, 0,
                                         NULL, &size),
                   "clGetProgramBuildInfo", error))
        return false;
    char *text = calloc(size + 1, 1);
    if (!text)
        return error_memory(error);
    bool ok = opencl_ok(clGetProgramBuildInfo(session->program, session->device,
                                              CL_PROGRAM_BUILD_LOG, size + 1, text, NULL),
                        "clGetProgramBuildInfo", error);
    buffer_add(log, text);
    free(text);
    return ok;
}

bool session_build(struct session *session, const struct buffer *text, bool unoptimised,
                   struct buffer *log, struct error *error)
{
    if (!kernel_release(session, error) ||
        (session->program &&
         !opencl_ok(clReleaseProgram(session->program), "clReleaseProgram", error)))
        return false;
    cl_int code;
    const char *start = buffer_text(text);
    session->program = clCreateProgramWithSource(session->context, 1, &start, &text->length, &code);
    if (!opencl_ok(code, "clCreateProgramWithSource", error))
        return false;
    const char *options =
        unoptimised ? "-cl-kernel-arg-info -cl-opt-disable" : "-cl-kernel-arg-info";
    code = clBuildProgram(session->program, 1, &session->device, options, NULL, NULL);
    return log_fetch(session, log, error) && opencl_accepts(code, "clBuildProgram", error);
}

static bool parameter_describe(cl_kernel kernel, cl_uint index, struct parameter *parameter,
                               struct error *error)
{
    char name[1024] = "";
    char type[1024] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_int code =
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                  &space, NULL);
    text_copy(parameter->name, sizeof parameter->name, name);
    text_copy(parameter->type, sizeof parameter->type, type);
    parameter->space = space == CL_KERNEL_ARG_ADDRESS_GLOBAL     ? SPACE_GLOBAL
                       : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SPACE_CONSTANT
                       : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SPACE_LOCAL
                                                                 : SPACE_PRIVATE;
    return opencl_accepts(code, "clGetKernelArgInfo", error);
}

static bool kernel_describe(const struct session *session, struct signature *signature,
                            struct error *error)
{
    cl_uint count = 0;
    cl_ulong local_memory = 0;
    bool ok =
        opencl_ok(clGetKernelInfo(session->kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                  "clGetKernelInfo", error) &&
        opencl_ok(clGetKernelWorkGroupInfo(session->kernel, session->device,
                                           CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory,
                                           &local_memory, NULL),
                  "clGetKernelWorkGroupInfo", error) &&
        opencl_ok(clGetKernelWorkGroupInfo(
                      session->kernel, session->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                      sizeof signature->required_local, signature->required_local, NULL),
                  "clGetKernelWorkGroupInfo", error);
    signature->parameter_count = count;
    signature->local_memory_bytes = (size_t)local_memory;
    for (cl_uint i = 0; ok && i < MIN_OF(count, PARAMETERS_MOST); i++)
        ok = parameter_describe(session->kernel, i, &signature->parameters[i], error);
    return ok;
}

bool session_describe(struct session *session, const char *kernel, struct signature *signature,
                      struct error *error)
{
    memset(signature, 0, sizeof *signature);
    if (!kernel_release(session, error))
        return false;
    cl_int code;
    session->kernel = clCreateKernel(session->program, kernel, &code);
    signature->found = code == CL_SUCCESS;
    if (code != CL_INVALID_KERNEL_NAME && !(opencl_accepts(code, "clCreateKernel", error) &&
                                            kernel_describe(session, signature, error)))
        return false;
    char names[64 * KIB] = "";
    code =
        clGetProgramInfo(session->program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    text_copy(signature->kernels, sizeof signature->kernels, names);
    return opencl_accepts(code, "clGetProgramInfo", error);
}
