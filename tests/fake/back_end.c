/* A GPU that behaves as a test tells it to. Whatever the kernel, it multiplies correctly, in memory
 * of its own.
 *
 * The file "behaviour" lies beside the program. It is one line of four whole numbers:
 *
 *     how many microseconds a launch takes
 *     how many the GPU's own clock reports
 *     the M at which a launch loses the context, or 0
 *     the M at which a copy loses it, or 0
 *
 * A confined worker cannot read the file, so the line travels as the device's identity. */
#include "harness/worker/back_end.h"
#include "harness/base/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MEMORY_BYTES (1 * MIB)

struct fake_gpu {
    long taken, reported, launch_fault_at, copy_fault_at;
    bool lost;
    char *arena;
    struct shape shape;
    float memory[MEMORY_BYTES / sizeof(float)];
};

static bool behaviour_read(struct buffer *line, struct error *error)
{
    char program[PATH_SIZE], folder[PATH_SIZE], path[PATH_SIZE];
    if (!process_program(program, error))
        return false;
    path_folder(folder, program);
    return path_join(path, folder, "behaviour", error) && file_read(path, line, error);
}

static void fake_list(struct device_addresses *found)
{
    struct buffer line = buffer_with_cap(KIB);
    struct error error;
    if (behaviour_read(&line, &error)) {
        struct device_address *address = &found->addresses[found->count++];
        address->device = (struct device){"Fake GPU", DEVICE_GPU, "1", 0};
        text_copy(address->identity, sizeof address->identity, buffer_text(&line));
    }
    buffer_free(&line);
}

static bool fake_open(void *state, const struct open_request *request, char *arena,
                      struct device_limits *limits, struct error *error)
{
    struct fake_gpu *gpu = state;
    char *rest;
    gpu->taken = strtol(request->address.identity, &rest, 10);
    gpu->reported = strtol(rest, &rest, 10);
    gpu->launch_fault_at = strtol(rest, &rest, 10);
    gpu->copy_fault_at = strtol(rest, &rest, 10);
    gpu->arena = arena;
    *limits = (struct device_limits){1024, {1024, 1024, 64}, .local_memory_bytes = 48 * KIB};
    return !*rest || error_system(error, "the behaviour is not four numbers");
}

static bool context_check(const struct fake_gpu *gpu, struct error *error)
{
    return !gpu->lost || error_system(error, "the context is lost");
}

static bool fake_build(void *state, const struct buffer *text, bool unoptimised, struct buffer *log,
                       struct error *error)
{
    (void)text, (void)unoptimised, (void)log;
    return context_check(state, error);
}

static bool fake_record(void *state, struct shape shape, start_notice *notice,
                        struct buffer *record, struct error *error)
{
    const struct plan_answer answer = {
        {[PLAN_AT_LOCAL] = 2, 1, [PLAN_AT_GLOBAL] = 2, shape.m, [PLAN_AT_NAME] = 'k'}};
    buffer_append(record, &answer, sizeof answer);
    return context_check(state, error) && notice(error);
}

static bool fake_describe(void *state, const char *kernel, struct signature *signature,
                          struct error *error)
{
    (void)kernel;
    *signature = (struct signature){.found = true, .parameter_count = 6};
    for (int i = 0; i < MATRIX_COUNT; i++) {
        signature->parameters[i] = (struct parameter){"matrix", "float*", SPACE_GLOBAL};
        signature->parameters[MATRIX_COUNT + i] = (struct parameter){"size", "int", SPACE_PRIVATE};
    }
    return context_check(state, error);
}

static bool fake_bind(void *state, const struct plan *plan, struct error *error)
{
    struct fake_gpu *gpu = state;
    gpu->shape = plan->shape;
    return context_check(gpu, error) &&
           (layout_of(plan->shape).size <= MEMORY_BYTES || error_memory(error));
}

static bool fake_transfer(void *state, enum transfer direction, struct error *error)
{
    struct fake_gpu *gpu = state;
    if (direction == TRANSFER_TO_DEVICE)
        memcpy(gpu->memory, gpu->arena, MEMORY_BYTES);
    else
        memcpy(gpu->arena, gpu->memory, MEMORY_BYTES);
    gpu->lost |= gpu->shape.m == gpu->copy_fault_at;
    return context_check(gpu, error);
}

static float *matrix_of(struct fake_gpu *gpu, enum matrix matrix)
{
    return gpu->memory + layout_of(gpu->shape).buffers[matrix].offset / sizeof(float);
}

static void matrices_multiply(struct fake_gpu *gpu)
{
    const float *a = matrix_of(gpu, MATRIX_A), *b = matrix_of(gpu, MATRIX_B);
    float *c = matrix_of(gpu, MATRIX_C);
    struct shape shape = gpu->shape;
    for (int cell = 0; cell < shape.m * shape.n; cell++) {
        c[cell] = 0;
        for (int k = 0; k < shape.k; k++)
            c[cell] += a[cell / shape.n * shape.k + k] * b[k * shape.n + cell % shape.n];
    }
}

static bool fake_run(void *state, const struct run_request *run, start_notice *notice,
                     struct worker_reply *reply, struct error *error)
{
    struct fake_gpu *gpu = state;
    (void)run;
    if (!context_check(gpu, error) || (notice && !notice(error)))
        return false;
    if (gpu->shape.m == gpu->launch_fault_at) {
        gpu->lost = true;
        reply->status = REPLY_FAULTED;
        return error_submission(error, "an illegal address");
    }
    matrices_multiply(gpu);
    reply->nanoseconds = (uint64_t)gpu->reported * 1000;
    return usleep((useconds_t)gpu->taken) == 0 || error_errno(error, "usleep");
}

static const struct back_end fake_back_end = {
    .state_size = sizeof(struct fake_gpu),
    .list = fake_list,
    .open = fake_open,
    .build = fake_build,
    .record = fake_record,
    .describe = fake_describe,
    .bind = fake_bind,
    .transfer = fake_transfer,
    .run = fake_run,
};

const struct back_end *const back_ends[] = {&fake_back_end, NULL};
