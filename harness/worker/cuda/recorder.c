#include "harness/worker/cuda/recorder.h"

#include "harness/base/text.h"
#include "harness/worker/cuda/allocations.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORDS_FILLED_MOST 8
#define KERNELS_WITH_MORE_SHARED_MOST 64

static struct {
    struct host_recording *recording; /* NULL while a library's constructors run */
    struct shape shape;
    const char *base;
    const struct ptx_kernels *kernels;
    struct {
        const void *kernel;
        size_t bytes;
    } allowed[KERNELS_WITH_MORE_SHARED_MOST];
    size_t allowed_count;
    bool has_launched;
    struct cuda_fault empty_launch;
} recorder;

static uint64_t offset_of(const void *code)
{
    return code ? (uintptr_t)code - (uintptr_t)recorder.base : 0;
}

/* Makes the fault's site an offset, as those of the steps are. */
static void fault_place(void)
{
    uintptr_t *site = &recorder.recording->fault.sites[0];
    *site -= *site ? (uintptr_t)recorder.base : 0;
}

static _Noreturn void recording_end(void)
{
    if (recorder.recording)
        fault_place();
    _exit(EXIT_FAILURE);
}

/* A constructor may allocate, but it has no recording to put a step or a fault in. */
static struct host_recording *recording_require(void)
{
    if (!recorder.recording)
        recording_end();
    return recorder.recording;
}

#define recording_fail(...) \
    (cuda_fault_set(&recording_require()->fault, __VA_ARGS__), recording_end())
#define recording_refuse(site, ...) \
    recording_fail(VERDICT_LAUNCH_ERROR, FINDING_CANNOT_RECORD, site, __VA_ARGS__)

static void allocation_list(struct allocation *allocation, const void *site)
{
    struct cuda_record *record = &recording_require()->record;
    if (record->buffer_count == PLAN_BUFFERS_MOST)
        recording_refuse(site, "The host code uses more than %d allocations.",
                         PLAN_BUFFERS_MOST - MATRIX_COUNT);
    allocation->is_listed = true;
    allocation->index = record->buffer_count++;
    record->buffers[allocation->index].bytes = allocation->bytes;
    record->buffers[allocation->index].site = offset_of(allocation->site);
    record->buffers[allocation->index].variable = allocation->variable;
}

static struct cuda_place place_of(struct allocation *allocation, uintptr_t address, size_t pitch,
                                  const void *site)
{
    if (allocation->is_freed)
        recording_fail(VERDICT_MEMORY_ERROR, FINDING_CANNOT_RECORD, site,
                       "This uses memory that has been freed.");
    if (!allocation->is_listed)
        allocation_list(allocation, site);
    return (struct cuda_place){allocation->index, (int64_t)(address - allocation->start), pitch};
}

/* Whether `next` is the row after those at `place`. Two single rows set the pitch. */
static bool row_follows(struct cuda_place *place, const struct cuda_step *last,
                        struct cuda_place next)
{
    if (last->rows == 1 && next.offset >= place->offset + (int64_t)last->width)
        place->pitch = (uint64_t)(next.offset - place->offset);
    return next.buffer == place->buffer &&
           next.offset == place->offset + (int64_t)(last->rows * place->pitch);
}

/* A loop that copies a matrix row by row makes one step. */
static bool step_extend(struct cuda_step *last, const struct cuda_step *next)
{
    struct cuda_step joined = *last;
    bool copies = next->kind == STEP_COPY;
    if (next->kind == STEP_LAUNCH || last->kind != next->kind || last->site != next->site ||
        next->rows != 1 || last->width != next->width || last->pattern != next->pattern ||
        !row_follows(&joined.to, last, next->to) ||
        (copies && !row_follows(&joined.from, last, next->from)))
        return false;
    joined.rows++;
    *last = joined;
    return true;
}

static void step_add(struct cuda_step step, const void *site)
{
    struct cuda_record *record = &recording_require()->record;
    step.site = offset_of(site);
    if (record->step_count > 0 && step_extend(&record->steps[record->step_count - 1], &step))
        return;
    if (record->step_count++ == PLAN_STEPS_MOST) {
        recorder.recording->finished = true; /* the supervisor says that these are too many */
        recording_end();
    }
    record->steps[record->step_count - 1] = step;
}

static void fill_add(struct allocation *to, const struct gemmgrade_transfer *what, uint32_t pattern,
                     const void *site)
{
    step_add((struct cuda_step){STEP_FILL,
                                .to = place_of(to, (uintptr_t)what->to, what->to_pitch, site),
                                .width = what->width, .rows = what->rows, .pattern = pattern},
             site);
}

/* Whether the bytes repeat their first four, and gives those. */
static bool pattern_find(const char *bytes, size_t count, uint32_t *pattern)
{
    *pattern = 0;
    memcpy(pattern, bytes, MIN_OF(count, sizeof *pattern));
    return count % sizeof *pattern == 0 &&
           memcmp(bytes, bytes + sizeof *pattern, count - sizeof *pattern) == 0;
}

/* From now on the host's memory is scratch, and touching it is touching a matrix. */
static void staging_begin(struct allocation *memory, const struct gemmgrade_transfer *first,
                          const void *site)
{
    char *start = (char *)first->to - ((uintptr_t)first->to - memory->start);
    uint32_t pattern;
    bool is_covered = first->to == start && first->width * first->rows >= memory->bytes;
    if (!is_covered && !pattern_find(start, memory->bytes, &pattern))
        recording_refuse(site, "This copies a matrix into memory that holds other numbers of the "
                               "host's.");
    if (mprotect(start, memory->bytes, PROT_NONE) != 0)
        recording_refuse(site, "This copies a matrix into memory that cannot be set aside.");
    memory->is_buffer = true;
    memory->site = site;
    struct gemmgrade_transfer whole = {start, memory->bytes, .width = memory->bytes, .rows = 1};
    if (!is_covered)
        fill_add(memory, &whole, pattern, site);
}

static bool pointer_is_among(const char *bytes, size_t count)
{
    const void *word;
    for (size_t at = 0; at + sizeof word <= count; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (allocation_find_buffer(word))
            return true;
    }
    return false;
}

/* A plan holds no data, but it can fill: with one value, or a few words one by one. */
static void host_data_copy(struct allocation *to, const struct gemmgrade_transfer *what,
                           const void *site)
{
    uint32_t pattern;
    bool is_solid = what->rows == 1 || what->from_pitch == what->width;
    if (is_solid && pattern_find(what->from, what->width * what->rows, &pattern)) {
        fill_add(to, what, pattern, site);
        return;
    }
    if (what->rows > 1 || what->width % sizeof pattern != 0 ||
        what->width > WORDS_FILLED_MOST * sizeof pattern)
        recording_refuse(site, "This copies numbers that the host worked out. Pass them as the "
                               "kernel's arguments, or work them out in a kernel.");
    if (pointer_is_among(what->from, what->width))
        recording_refuse(site, "This copies a pointer to the GPU's memory. Pass it as the kernel's "
                               "argument, by itself or in a struct.");
    for (size_t at = 0; at < what->width; at += sizeof pattern) {
        struct gemmgrade_transfer word = {(char *)what->to + at, .width = sizeof pattern,
                                          .rows = 1};
        memcpy(&pattern, (const char *)what->from + at, sizeof pattern);
        fill_add(to, &word, pattern, site);
    }
}

static bool copy_record(const struct gemmgrade_transfer *what, const void *site)
{
    if (what->width == 0 || what->rows == 0)
        return true;
    struct allocation *from = allocation_find_buffer(what->from),
                      *to = allocation_find((uintptr_t)what->to);
    if (!from && !(to && to->is_buffer))
        return false;
    if (!to)
        recording_fail(VERDICT_LAUNCH_ERROR, FINDING_HOST_TOUCHES_MATRIX, site,
                       "This copies a matrix to the host's own variables, or to a pointer that was "
                       "never allocated.");
    if (!from) {
        host_data_copy(to, what, site);
        return true;
    }
    if (!to->is_buffer)
        staging_begin(to, what, site);
    struct cuda_step step = {STEP_COPY, .width = what->width, .rows = what->rows};
    step.from = place_of(from, (uintptr_t)what->from, what->from_pitch, site);
    step.to = place_of(to, (uintptr_t)what->to, what->to_pitch, site);
    step_add(step, site);
    return true;
}

static bool fill_record(const struct gemmgrade_transfer *what, int byte, const void *site)
{
    struct allocation *to = allocation_find_buffer(what->to);
    if (to && what->width > 0 && what->rows > 0)
        fill_add(to, what, (unsigned char)byte * 0x01010101U, site);
    return to != NULL;
}

static void *allocation_require(const struct allocation *made, const void *site)
{
    if (!made)
        recording_refuse(site, "The host code allocates more than %d times.",
                         ALLOCATIONS_MOST - MATRIX_COUNT);
    return allocation_pointer(made);
}

static void *device_allocate(size_t bytes, const void *site)
{
    return allocation_require(allocation_on_device(bytes, site), site);
}

/* A GPU knows a variable by its name, and a CPU by its place in the library. */
static void *variable_find(const void *on_host, const char *name, size_t bytes, const void *site)
{
    uint64_t variable = name ? ptx_name_hash(name, strlen(name)) : offset_of(on_host);
    return allocation_require(allocation_of_variable(variable, bytes, site), site);
}

static bool memory_is_buffer(const void *memory)
{
    return allocation_find_buffer(memory) != NULL;
}

static void shared_allow(const void *kernel, int bytes)
{
    size_t i = 0;
    while (i < recorder.allowed_count && recorder.allowed[i].kernel != kernel)
        i++;
    if (i == KERNELS_WITH_MORE_SHARED_MOST)
        return;
    recorder.allowed_count = MAX_OF(recorder.allowed_count, i + 1);
    recorder.allowed[i].kernel = kernel;
    recorder.allowed[i].bytes = (size_t)bytes;
}

/* A kernel that is not known gets the most that any was allowed. */
static size_t shared_allowed(const void *kernel)
{
    size_t most = 0;
    for (size_t i = 0; i < recorder.allowed_count; i++)
        if (!kernel || recorder.allowed[i].kernel == kernel)
            most = MAX_OF(most, recorder.allowed[i].bytes);
    return most;
}

static void arguments_pack(const struct gemmgrade_launch *call, struct cuda_launch *launch,
                           const void *site)
{
    const struct ptx_kernel *kernel =
        recorder.kernels ? ptx_kernel_find(recorder.kernels, call->name) : NULL;
    if (recorder.kernels && !kernel)
        recording_refuse(site, "This launches something that is not a kernel of the file.");
    size_t size = kernel ? kernel->packed_bytes : call->closure_size;
    if (size > PACKED_BYTES_MOST)
        recording_refuse(site, "A launch's arguments may take %zu bytes, and these take more.",
                         PACKED_BYTES_MOST);
    launch->packed_bytes = (uint32_t)size;
    if (kernel) {
        launch->handle = (uint64_t)(kernel - recorder.kernels->kernels);
        ptx_name_shown(call->name, launch->name, sizeof launch->name);
        for (size_t i = 0; i < kernel->parameter_count; i++)
            memcpy((char *)launch->words + kernel->parameters[i].offset, call->arguments[i],
                   kernel->parameters[i].size);
    } else {
        launch->handle = (uintptr_t)call->run - (uintptr_t)recorder.base;
        launch->function = offset_of(call->kernel);
        text_format(launch->name, sizeof launch->name, "%.*s", (int)strcspn(call->name, "<"),
                    call->name);
        memcpy(launch->words, call->closure, size);
    }
}

static bool launch_record(const struct gemmgrade_launch *call, const void *site)
{
    struct cuda_step step = {STEP_LAUNCH, .launch.dynamic_bytes = call->shared_bytes,
                             .launch.dynamic_bytes_allowed = shared_allowed(call->kernel)};
    struct cuda_launch *launch = &step.launch;
    for (int i = 0; i < 3; i++) {
        launch->grid[i] = call->grid[i];
        launch->block[i] = call->block[i];
        if (call->grid[i] > 0 && call->block[i] > 0)
            continue;
        cuda_fault_set(&recorder.empty_launch, VERDICT_LAUNCH_ERROR, FINDING_LAUNCH_REFUSED, site,
                       "%sDim.%c is 0 at %s (M×N×K), so CUDA refuses this launch. Division rounds "
                       "down, and (size + tile - 1) / tile rounds up.",
                       call->grid[i] ? "block" : "grid", "xyz"[i],
                       shape_shown(recorder.shape).text);
        return false;
    }
    arguments_pack(call, launch, site);
    for (size_t i = 0; i < PACKED_WORDS_MOST; i++) {
        uintptr_t word = (uintptr_t)launch->words[i];
        struct allocation *into = allocation_find(word);
        launch->buffers[i] = NO_BUFFER;
        if (!into || !into->is_buffer)
            continue;
        struct cuda_place place = place_of(into, word, 0, site);
        launch->buffers[i] = (uint8_t)place.buffer;
        launch->words[i] = place.offset;
    }
    recorder.has_launched = true;
    step_add(step, site);
    return true;
}

static void host_stop(enum gemmgrade_stop why, const char *what, const void *site)
{
    struct cuda_fault *fault = &recording_require()->fault;
    if (why == GEMMGRADE_STOP_NEEDS_GPU)
        cuda_fault_need_gpu(fault, what, site);
    else if (why == GEMMGRADE_STOP_UNDEFINED)
        cuda_fault_undefined(fault, site);
    else if (why == GEMMGRADE_STOP_LIBRARY)
        recording_fail(VERDICT_BUILD_ERROR, FINDING_LIBRARY_CALL, site,
                       "This calls the %.20s library.", what);
    else if (why == GEMMGRADE_STOP_UNRECORDABLE)
        recording_refuse(site, "%.80s cannot be recorded.", what);
    else if (recorder.empty_launch.found) /* which is most likely why it stops */
        *fault = recorder.empty_launch;
    else if (why == GEMMGRADE_STOP_ASSERTION)
        recording_fail(VERDICT_LAUNCH_ERROR, FINDING_HOST_STOPPED, site,
                       "The host code's assertion `%.200s` fails.", what);
    else
        recording_fail(VERDICT_LAUNCH_ERROR, FINDING_HOST_STOPPED, site,
                       "The host code calls %.20s.", what);
    recording_end();
}

void recorder_crash(int signal_number, const void *address, const void *site)
{
    const struct allocation *touched = allocation_find_buffer(address);
    bool is_matrix = touched && touched->is_listed && touched->index < MATRIX_COUNT;
    if (touched)
        recording_fail(VERDICT_LAUNCH_ERROR, FINDING_HOST_TOUCHES_MATRIX, site,
                       "The host code reads or writes %s.",
                       is_matrix ? (const char *[]){"A", "B", "C"}[touched->index]
                                 : "memory that is meant for a matrix");
    recording_fail(VERDICT_CRASHED, FINDING_HOST_STOPPED, site, "The host code crashed: %s.",
                   strsignal(signal_number));
}

void recorder_begin(struct host_recording *recording, struct shape shape, const char *base,
                    const struct ptx_kernels *kernels, float *matrices[MATRIX_COUNT])
{
    recorder.recording = recording;
    recorder.shape = shape;
    recorder.base = base;
    recorder.kernels = kernels;
    for (enum matrix matrix = MATRIX_A; matrix < MATRIX_COUNT; matrix++) {
        struct sides sides = sides_of(shape, matrix);
        struct allocation *made =
            allocation_of_matrix(matrix, sides.rows * sides.columns * sizeof(float));
        matrices[matrix] = allocation_pointer(made);
        allocation_list(made, NULL);
    }
}

void recorder_finish(void)
{
    if (!recorder.has_launched && recorder.empty_launch.found)
        recorder.recording->fault = recorder.empty_launch;
    fault_place();
    recorder.recording->finished = true;
}

const struct gemmgrade_host_calls recorder_calls = {
    .allocate = device_allocate,
    .variable = variable_find,
    .release = allocation_release,
    .copy = copy_record,
    .fill = fill_record,
    .owns = memory_is_buffer,
    .allocate_on_host = allocation_on_host,
    .launch = launch_record,
    .allow_shared = shared_allow,
    .stop = host_stop,
};
