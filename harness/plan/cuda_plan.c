#include "harness/plan/cuda_plan.h"

#include "harness/plan/plan_check.h"

#include <inttypes.h>
#include <string.h>

#define BLOCK_THREADS_LARGEST 1024
#define BYTES_LARGEST ((uint64_t)1 << 40) /* so that no sum of sizes overflows */
#define ROWS_LARGEST ((uint64_t)1 << 22)

static const uint32_t block_largest[] = {1024, 1024, 64};
static const uint32_t grid_largest[] = {INT32_MAX, 65535, 65535};

static int line_of(uint64_t site)
{
    return site <= INT32_MAX ? (int)site : 0;
}

/* Takes `d_A` from `cudaMalloc(&d_A, …)`, `float *d_A = malloc(…)` or `…ToSymbol(d_A, …)`. */
static void buffer_name(struct plan_buffer *buffer, size_t index, const struct unit *unit)
{
    static const char name_parts[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    struct finding place = {0};
    unit_locate(unit, buffer->line, &place);
    const char *call = strstr(place.source, "alloc"), *equals = strchr(place.source, '=');
    const char *name = strchr(call ? call : place.source, '&');
    const char *to_symbol = strstr(place.source, "ToSymbol");
    if (buffer->variable) {
        name = to_symbol ? strchr(to_symbol, '(') : NULL;
        name = name ? name + strspn(name, " (") : NULL;
    } else if (name) {
        name += 1 + strspn(name + 1, " (");
    } else if (equals) {
        for (name = equals; name > place.source && name[-1] == ' ';)
            name--;
        while (name > place.source && strchr(name_parts, name[-1]))
            name--;
    }
    int length = name ? (int)strspn(name, name_parts) : 0;
    if (length > 0)
        text_format(buffer->name, sizeof buffer->name, "%.*s", length, name);
    else
        text_format(buffer->name, sizeof buffer->name, "number %zu", index - MATRIX_COUNT + 1);
}

static bool record_garbled(struct finding *fault)
{
    return fault_describe(fault, "The host code damaged the record of its own calls.");
}

static bool sizes_check(const struct cuda_launch *launch, struct finding *fault)
{
    const uint32_t *block = launch->block, *grid = launch->grid;
    struct short_text shape = shape_shown(fault->shape);
    if ((double)block[0] * block[1] * block[2] > BLOCK_THREADS_LARGEST)
        return fault_describe(fault,
                              "A block of %" PRIu32 "×%" PRIu32 "×%" PRIu32 " is more than the %d "
                              "threads that a GPU allows, at %s (M×N×K).",
                              block[0], block[1], block[2], BLOCK_THREADS_LARGEST, shape.text);
    for (int i = 0; i < 3; i++) {
        bool block_fits = block[i] <= block_largest[i];
        if (block[i] == 0 || grid[i] == 0)
            return record_garbled(fault);
        if (!block_fits || grid[i] > grid_largest[i])
            return fault_describe(
                fault, "%sDim.%c is %" PRIu32 " at %s (M×N×K), and a GPU allows %" PRIu32 ".",
                block_fits ? "grid" : "block", "xyz"[i], block_fits ? grid[i] : block[i],
                shape.text, block_fits ? grid_largest[i] : block_largest[i]);
    }
    return true;
}

static bool shared_check(const struct cuda_launch *launch, struct finding *fault)
{
    uint64_t fixed = MIN_OF(launch->static_bytes, SHARED_BYTES_USUAL);
    uint64_t allowed =
        launch->dynamic_bytes_allowed ? launch->dynamic_bytes_allowed : SHARED_BYTES_USUAL - fixed;
    if (launch->dynamic_bytes <= allowed && allowed <= BYTES_LARGEST)
        return true;
    return fault_describe(fault,
                          "The launch asks for %" PRIu64
                          " bytes of dynamic shared memory, and may have %" PRIu64
                          ". To get more, call cudaFuncSetAttribute with "
                          "cudaFuncAttributeMaxDynamicSharedMemorySize first.",
                          launch->dynamic_bytes, allowed);
}

static bool launch_read(const struct cuda_launch *launch, const struct plan *plan,
                        struct step *step, struct finding *fault)
{
    text_format(step->kernel, sizeof step->kernel, "%.*s", (int)sizeof launch->name, launch->name);
    text_make_safe_line(step->kernel);
    if (launch->packed_bytes > PACKED_BYTES_MOST)
        return record_garbled(fault);
    if (!sizes_check(launch, fault) || !shared_check(launch, fault))
        return false;
    step->handle = launch->handle;
    step->local_memory_bytes = MIN_OF(launch->static_bytes, BYTES_LARGEST) + launch->dynamic_bytes;
    step->geometry.dimensions = 3;
    for (int i = 0; i < 3; i++) {
        step->geometry.local[i] = launch->block[i];
        step->geometry.global[i] = (size_t)launch->block[i] * launch->grid[i];
    }
    for (size_t at = 0, word = 0; at < launch->packed_bytes; at += sizeof(int64_t), word++) {
        struct argument *argument = &step->arguments[step->argument_count++];
        if (launch->buffers[word] == NO_BUFFER) {
            *argument = (struct argument){
                ARGUMENT_SCALAR, .size = MIN_OF(launch->packed_bytes - at, sizeof(int64_t))};
            memcpy(argument->bytes, &launch->words[word], sizeof(int64_t));
        } else if (launch->buffers[word] < plan->buffer_count) {
            *argument = (struct argument){ARGUMENT_BUFFER, launch->buffers[word],
                                          .offset = launch->words[word]};
        } else {
            return record_garbled(fault);
        }
    }
    step->arguments[step->argument_count++] =
        (struct argument){ARGUMENT_LOCAL, .size = launch->dynamic_bytes};
    return true;
}

static bool place_read(const struct cuda_place *place, const struct plan *plan, size_t *buffer,
                       struct rows_start *start, struct finding *fault)
{
    if (place->buffer >= plan->buffer_count)
        return record_garbled(fault);
    *buffer = place->buffer;
    *start = (struct rows_start){MIN_OF((uint64_t)place->offset, BYTES_LARGEST),
                                 MIN_OF(place->pitch, BYTES_LARGEST)};
    return place->offset >= 0 ||
           fault_describe(fault, "It begins before the start of %s at %s (M×N×K).",
                          buffer_shown(plan, *buffer).text, shape_shown(plan->shape).text);
}

static bool step_read(const struct cuda_step *recorded, const struct plan *plan, struct step *step,
                      struct finding *fault)
{
    *step = (struct step){STEP_LAUNCH, .line = line_of(recorded->site)};
    if (recorded->kind == STEP_LAUNCH)
        return launch_read(&recorded->launch, plan, step, fault);
    step->kind = recorded->kind == STEP_COPY ? STEP_COPY : STEP_FILL;
    step->bytes = MIN_OF(recorded->width, BYTES_LARGEST);
    step->further_rows = MIN_OF(recorded->rows - 1, ROWS_LARGEST);
    memcpy(&step->value, &recorded->pattern, sizeof step->value);
    if (step->bytes == 0 || (recorded->rows > 1 && recorded->width > recorded->to.pitch))
        return record_garbled(fault);
    return place_read(&recorded->to, plan, &step->to, &step->to_start, fault) &&
           (step->kind == STEP_FILL ||
            place_read(&recorded->from, plan, &step->from, &step->from_start, fault));
}

bool cuda_plan_read(const struct cuda_record *record, struct shape shape, const struct unit *unit,
                    const struct limits *limits, struct plan *plan, struct finding *fault)
{
    *fault = (struct finding){FINDING_BAD_PLAN, .shape = shape};
    plan_init(plan, shape);
    if (!step_count_check(record->step_count, limits, fault))
        return false;
    if (record->buffer_count > PLAN_BUFFERS_MOST || record->step_count > PLAN_STEPS_MOST)
        return record_garbled(fault);
    for (size_t i = MATRIX_COUNT; i < record->buffer_count; i++) {
        size_t floats = (MIN_OF(record->buffers[i].bytes, BYTES_LARGEST) + 3) / sizeof(float);
        struct plan_buffer *buffer = &plan->buffers[plan->buffer_count++];
        *buffer = (struct plan_buffer){.bytes = floats * sizeof(float),
                                       .line = line_of(record->buffers[i].site),
                                       .variable = record->buffers[i].variable};
        buffer_name(buffer, i, unit);
    }
    for (size_t i = 0; i < record->step_count; i++)
        if (!step_read(&record->steps[i], plan, &plan->steps[plan->step_count++], fault)) {
            finding_name_step(fault, plan, i, unit);
            return false;
        }
    return plan_check(plan, unit, limits, fault);
}
