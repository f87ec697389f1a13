#include "harness/worker/opencl/program.h"

#include "harness/plan/host_record.h"

#include <stdlib.h>
#include <string.h>

static bool log_fetch(const struct opencl_state *cl, struct buffer *log, struct error *error)
{
    size_t size;
    if (!opencl_ok(
            clGetProgramBuildInfo(cl->program, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size),
            "clGetProgramBuildInfo", error))
        return false;
    char *text = calloc(size + 1, 1);
    if (!text)
        return error_memory(error);
    bool ok = opencl_ok(
        clGetProgramBuildInfo(cl->program, cl->device, CL_PROGRAM_BUILD_LOG, size + 1, text, NULL),
        "clGetProgramBuildInfo", error);
    buffer_add(log, text);
    free(text);
    return ok;
}

bool opencl_build(void *state, const struct buffer *text, bool unoptimised, struct buffer *log,
                  struct error *error)
{
    struct opencl_state *cl = state;
    if (cl->program && !opencl_ok(clReleaseProgram(cl->program), "clReleaseProgram", error))
        return false;
    cl_int code;
    const char *start = buffer_text(text);
    cl->program = clCreateProgramWithSource(cl->context, 1, &start, &text->length, &code);
    if (!opencl_ok(code, "clCreateProgramWithSource", error))
        return false;
    const char *options =
        unoptimised ? "-cl-kernel-arg-info -cl-opt-disable" : "-cl-kernel-arg-info";
    code = clBuildProgram(cl->program, 1, &cl->device, options, NULL, NULL);
    return log_fetch(cl, log, error) && opencl_accepts(code, "clBuildProgram", error);
}

static bool planning_run(const struct opencl_state *cl, cl_kernel kernel, cl_mem record,
                         struct shape shape, start_notice *notice, struct error *error)
{
    cl_int sides[] = {shape.m, shape.n, shape.k};
    cl_int code = clSetKernelArg(kernel, 0, sizeof(cl_mem), &record);
    for (cl_uint i = 0; i < COUNT_OF(sides) && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, i + 1, sizeof sides[i], &sides[i]);
    size_t one = 1;
    cl_event event;
    return opencl_ok(code, "clSetKernelArg", error) &&
           opencl_ok(
               clEnqueueNDRangeKernel(cl->queue, kernel, 1, NULL, &one, &one, 0, NULL, &event),
               "clEnqueueNDRangeKernel", error) &&
           (!notice || (opencl_await_start(cl->queue, event, error) && notice(error))) &&
           opencl_accepts(clFinish(cl->queue), "clFinish", error) &&
           opencl_ok(clReleaseEvent(event), "clReleaseEvent", error);
}

bool opencl_record(void *state, struct shape shape, start_notice *notice, struct buffer *record,
                   struct error *error)
{
    const struct opencl_state *cl = state;
    struct host_record answer = {0};
    size_t size = sizeof answer;
    cl_int code;
    cl_kernel kernel = clCreateKernel(cl->program, HOST_KERNEL, &code);
    if (code == CL_INVALID_KERNEL_NAME) {
        kernel = clCreateKernel(cl->program, PLAN_KERNEL, &code);
        size = sizeof(struct plan_answer);
    }
    if (code == CL_INVALID_KERNEL_NAME)
        return error_submission(error, "the file hides what follows it from the compiler");
    if (!opencl_ok(code, "clCreateKernel", error))
        return false;
    cl_mem written =
        clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, &answer, &code);
    if (!opencl_ok(code, "clCreateBuffer", error) ||
        !planning_run(cl, kernel, written, shape, notice, error) ||
        !opencl_ok(
            clEnqueueReadBuffer(cl->queue, written, CL_TRUE, 0, size, &answer, 0, NULL, NULL),
            "clEnqueueReadBuffer", error))
        return false;
    buffer_append(record, &answer, size);
    return opencl_ok(clReleaseMemObject(written), "clReleaseMemObject", error) &&
           opencl_ok(clReleaseKernel(kernel), "clReleaseKernel", error);
}

static bool parameter_describe(cl_kernel kernel, cl_uint index, struct parameter *parameter,
                               struct error *error)
{
    char name[1024] = "";
    char type[1024] = "";
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    cl_int code =
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, sizeof name - 1, name, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                  &space, NULL);
    if (code == CL_SUCCESS)
        code = clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                                  &access, NULL);
    text_copy(parameter->name, sizeof parameter->name, name);
    text_copy(parameter->type, sizeof parameter->type, type);
    /* Only an image has an access qualifier. It counts as global, like a pointer. */
    bool is_image = access != CL_KERNEL_ARG_ACCESS_NONE && !strchr(type, '*');
    parameter->space = is_image                                  ? SPACE_IMAGE
                       : space == CL_KERNEL_ARG_ADDRESS_GLOBAL   ? SPACE_GLOBAL
                       : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? SPACE_CONSTANT
                       : space == CL_KERNEL_ARG_ADDRESS_LOCAL    ? SPACE_LOCAL
                                                                 : SPACE_PRIVATE;
    return opencl_accepts(code, "clGetKernelArgInfo", error);
}

static bool kernel_describe(const struct opencl_state *cl, cl_kernel kernel,
                            struct signature *signature, struct error *error)
{
    cl_uint count = 0;
    cl_ulong local_memory = 0;
    bool ok = opencl_ok(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                        "clGetKernelInfo", error) &&
              opencl_ok(clGetKernelWorkGroupInfo(kernel, cl->device, CL_KERNEL_LOCAL_MEM_SIZE,
                                                 sizeof local_memory, &local_memory, NULL),
                        "clGetKernelWorkGroupInfo", error) &&
              opencl_ok(clGetKernelWorkGroupInfo(
                            kernel, cl->device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                            sizeof signature->required_local, signature->required_local, NULL),
                        "clGetKernelWorkGroupInfo", error);
    signature->parameter_count = count;
    signature->local_memory_bytes = (size_t)local_memory;
    for (cl_uint i = 0; ok && i < MIN_OF(count, PARAMETERS_MOST); i++)
        ok = parameter_describe(kernel, i, &signature->parameters[i], error);
    return ok;
}

bool opencl_describe(void *state, const char *kernel, struct signature *signature,
                     struct error *error)
{
    const struct opencl_state *cl = state;
    cl_int code;
    cl_kernel made = clCreateKernel(cl->program, kernel, &code);
    signature->found = code == CL_SUCCESS;
    if (code != CL_INVALID_KERNEL_NAME &&
        !(opencl_accepts(code, "clCreateKernel", error) &&
          kernel_describe(cl, made, signature, error) &&
          opencl_ok(clReleaseKernel(made), "clReleaseKernel", error)))
        return false;
    char names[64 * KIB] = "";
    code = clGetProgramInfo(cl->program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    text_copy(signature->kernels, sizeof signature->kernels, names);
    return opencl_accepts(code, "clGetProgramInfo", error);
}
