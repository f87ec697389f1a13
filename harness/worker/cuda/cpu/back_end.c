/* CUDA on a CPU: g++ builds the file, and its kernels run here, in the arena itself. As the
 * simulated device it watches every access, and reports what it sees or records it. */
#include "harness/worker/back_end.h"

#include "harness/base/text.h"
#include "harness/worker/cuda/cpu/inspector.h"
#include "harness/worker/cuda/cpu/tracer.h"
#include "harness/worker/cuda/program.h"

#include <string.h>

/* Up to this M·N·K every block is watched, even when a quick run is asked for. */
#define WHOLE_VOLUME (1 << 26)

/* What host code is told, and what launches are held to: an H100. */
static const struct gemmgrade_gpu pretended_gpu = {132, 9, 0, 227 * KIB};

struct cpu_state {
    struct cuda_program program;
    struct cpu_library library;
    bool records; /* for the profile, and inspects nothing */
    char *arena;
    const struct plan *plan;
    struct memory_map map;
};

/* For a machine that has no OpenCL driver for its CPU. */
static void cpu_list(struct device_addresses *found)
{
    struct device_address address = {{"CPU", DEVICE_CPU, .driver = "g++"}, .identity = "cpu"};
    address_offer(found, &address, BACK_END_CUDA_CPU);
}

static bool cpu_open(void *state, const struct open_request *request, char *arena,
                     struct device_limits *limits, struct error *error)
{
    struct cpu_state *cpu = state;
    cpu->arena = arena;
    cpu->records = request->records;
    cpu->program.build = (struct cuda_build){request->simulated ? TARGET_CPU_WATCHED : TARGET_CPU,
                                             .gpu = pretended_gpu};
    *limits = (struct device_limits){
        BLOCK_THREADS_MOST, {1024, 1024, 64}, (size_t)pretended_gpu.shared_bytes_on_request};
    return (cpu->program.job = host_job_create(error)) != NULL;
}

static bool cpu_build(void *state, const struct buffer *text, bool unoptimised, struct buffer *log,
                      struct error *error)
{
    struct cpu_state *cpu = state;
    (void)unoptimised;
    return program_build(&cpu->program, text, log, error) &&
           cpu_library_load(&cpu->library, cpu->program.products.library, pretended_gpu, error) &&
           program_check_shared(&cpu->program, cpu_library_shared_bytes_most(&cpu->library), error);
}

static bool cpu_record(void *state, struct shape shape, start_notice *notice, struct buffer *out,
                       struct error *error)
{
    struct cpu_state *cpu = state;
    struct cuda_record *record = &cpu->program.record;
    program_begin_recording(&cpu->program, shape);
    if ((notice && !notice(error)) || !host_code_run(cpu->program.job, error) ||
        !program_take_record(&cpu->program, error))
        return false;
    for (size_t i = 0; i < MIN_OF(record->step_count, PLAN_STEPS_MOST); i++) {
        struct cuda_launch *launch = &record->steps[i].launch;
        if (record->steps[i].kind == STEP_LAUNCH && launch->function)
            launch->static_bytes = cpu_library_shared_bytes(&cpu->library, launch->function);
    }
    buffer_append(out, record, sizeof *record);
    return buffer_check(out, error);
}

static bool cpu_bind(void *state, const struct plan *plan, struct error *error)
{
    struct cpu_state *cpu = state;
    struct arena_layout layout = layout_of_plan(plan);
    cpu->plan = plan;
    cpu->map = (struct memory_map){&cpu->library, .buffer_count = plan->buffer_count};
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        if (buffer->variable > cpu->library.size)
            return error_submission(error, "the host code names a variable that the file lacks");
        char *start = buffer->variable ? cpu->library.base + buffer->variable
                                       : cpu->arena + layout.buffers[i].offset;
        cpu->map.buffers[i] = (struct global_buffer){start, layout.buffers[i].size, buffer->name};
    }
    memory_map_add_variables(&cpu->map);
    return true;
}

static bool cpu_transfer(void *state, enum transfer direction, struct error *error)
{
    (void)state, (void)direction, (void)error;
    return true;
}

static void rows_write(const struct cpu_state *cpu, const struct step *step)
{
    const char *pattern = (const char *)&step->value;
    for (size_t row = 0; row <= step->further_rows; row++) {
        char *to =
            cpu->map.buffers[step->to].start + step->to_start.offset + row * step->to_start.pitch;
        if (step->kind == STEP_COPY)
            memmove(to,
                    cpu->map.buffers[step->from].start + step->from_start.offset +
                        row * step->from_start.pitch,
                    step->bytes);
        for (size_t i = 0; step->kind == STEP_FILL && i < step->bytes; i++)
            to[i] = pattern[i % sizeof step->value];
    }
}

static struct cpu_launch launch_prepare(struct cpu_state *cpu, const struct step *step)
{
    uint64_t addresses[PLAN_BUFFERS_MOST];
    struct cpu_launch launch = {.place = cpu->library.place};
    void *code = cpu->library.base + step->handle;
    memcpy(&launch.run, &code, sizeof code);
    for (size_t i = 0; i < cpu->map.buffer_count; i++)
        addresses[i] = (uintptr_t)cpu->map.buffers[i].start;
    step_pack_arguments(step, addresses, launch.closure, &cpu->map.dynamic_bytes);
    for (int i = 0; i < 3; i++) {
        launch.block[i] = (unsigned)step->geometry.local[i];
        launch.grid[i] = (unsigned)(step->geometry.global[i] / step->geometry.local[i]);
    }
    cpu_library_spoil_shared(&cpu->library, cpu->map.dynamic_bytes);
    return launch;
}

static bool step_run(struct cpu_state *cpu, const struct step *step, bool quick,
                     struct error *error)
{
    struct cuda_fault *fault = &cpu->program.fault;
    if (step->kind != STEP_LAUNCH) {
        rows_write(cpu, step);
        return true;
    }
    struct cpu_launch launch = launch_prepare(cpu, step);
    if (quick && shape_volume(cpu->plan->shape) > WHOLE_VOLUME)
        launch.blocks = BLOCKS_FIRST_AND_LAST;
    struct trace_order order = {cpu->program.products.library, step->local_memory_bytes,
                                RECORD_FILE};
    if (!(cpu->records ? tracer_run(&launch, &cpu->map, order, fault, error)
          : cpu->program.build.target == TARGET_CPU_WATCHED
              ? inspector_run(&launch, &cpu->map, fault, error)
              : threads_run(&launch, fault, error)))
        return false;
    for (size_t i = 0; fault->found && i < COUNT_OF(fault->sites); i++)
        fault->sites[i] -= fault->sites[i] ? (uintptr_t)cpu->library.base : 0;
    return !fault->found || error_submission(error, "the kernel failed");
}

static bool cpu_run(void *state, const struct run_request *run, start_notice *notice,
                    struct worker_reply *reply, struct error *error)
{
    struct cpu_state *cpu = state;
    bool ok = !notice || notice(error);
    (void)reply;
    for (size_t i = 0; ok && i < run->step_count; i++)
        ok = step_run(cpu, &cpu->plan->steps[run->first_step + i], run->quick, error);
    return ok;
}

static bool cpu_report(void *state, struct worker_report *report)
{
    return program_report(&((struct cpu_state *)state)->program, report);
}

const struct back_end cuda_cpu_back_end = {
    .language = LANGUAGE_CUDA,
    .state_size = sizeof(struct cpu_state),
    .list = cpu_list,
    .open = cpu_open,
    .build = cpu_build,
    .record = cpu_record,
    .bind = cpu_bind,
    .transfer = cpu_transfer,
    .run = cpu_run,
    .report = cpu_report,
};
