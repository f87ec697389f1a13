#include "harness/plan/host.h"

#include "harness/plan/binder.h"
#include "harness/plan/plan_check.h"
#include "harness/source/token.h"

#include <string.h>

#define FLOATS_LARGEST ((int64_t)1 << 40) /* past any limit, and safe to add up */
#define LOCAL_BYTES_LARGEST (1 << 30)

static const struct size_list local_list = {"the work-group's size", 1, LOCAL_LARGEST, ""};
static const struct size_list global_list = {
    "the global size", 1, GLOBAL_LARGEST,
    " Division rounds down: write CEIL_DIV(M, 4) rather than M / 4. Put a launch that may have "
    "nothing to do under an if."};

/* Never 0, which would mean that no host function asked for this. */
static int line_read(int64_t line)
{
    return (int)MAX_OF(1, MIN_OF(line, INT32_MAX));
}

/* By the variable to which its line assigns it, or else by a number. */
static void scratch_name(struct plan *plan, size_t index, const struct unit *unit)
{
    struct plan_buffer *buffer = &plan->buffers[index];
    struct finding place = {0};
    size_t earlier = 0;
    for (size_t i = MATRIX_COUNT; i < index; i++)
        earlier += plan->buffers[i].line == buffer->line;
    text_format(buffer->name, sizeof buffer->name, "#%zu", index - MATRIX_COUNT + 1);
    unit_locate(unit, buffer->line, &place);
    struct lexer lexer = {.next = place.source};
    struct token name = {.text = ""}, sign = name;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;
         name = sign, sign = token)
        if (token_is(&token, "SGEMM_SCRATCH") && earlier-- == 0 && token_is(&sign, "=") &&
            name.kind == TOKEN_NAME)
            text_copy(buffer->name, sizeof buffer->name, token_spelled(&name).text);
}

static bool bytes_read(int64_t floats, size_t *bytes, struct finding *fault)
{
    if (floats < 0)
        return fault_describe(fault,
                              "The number of floats comes to %lld at %s. Has an int overflowed?",
                              (long long)floats, shape_shown(fault->shape).text);
    *bytes = (size_t)MIN_OF(floats, FLOATS_LARGEST) * sizeof(float);
    return true;
}

static bool scratch_read(const struct host_record *record, const struct unit *unit,
                         struct plan *plan, struct finding *fault)
{
    if (record->scratch_count < 0 || record->scratch_count > SCRATCH_MOST)
        return fault_describe(fault,
                              "The host function asks for more than %d scratch buffers at %s.",
                              SCRATCH_MOST, shape_shown(plan->shape).text);
    for (int64_t i = 0; i < record->scratch_count; i++) {
        struct plan_buffer *buffer = &plan->buffers[plan->buffer_count];
        *buffer = (struct plan_buffer){.line = line_read(record->scratch[i].line)};
        scratch_name(plan, plan->buffer_count++, unit);
        if (!bytes_read(record->scratch[i].floats, &buffer->bytes, fault)) {
            unit_locate(unit, buffer->line, fault);
            return false;
        }
    }
    return true;
}

static bool buffer_read(const struct recorded_value *value, const struct plan *plan, size_t *buffer,
                        struct finding *fault)
{
    if (value->kind != ARGUMENT_BUFFER || value->whole < 1 ||
        value->whole > (int64_t)plan->buffer_count)
        return fault_describe(fault, "A buffer must be A, B, C or what SGEMM_SCRATCH gave.");
    *buffer = (size_t)value->whole - 1;
    return true;
}

static bool launch_read(const struct recorded_step *recorded, struct step *step,
                        struct finding *fault)
{
    int globals, locals;
    struct geometry *geometry = &step->geometry;
    /* The name may be in quotes, as it is for clCreateKernel. */
    text_format(step->kernel, sizeof step->kernel, "%.*s", KERNEL_NAME_SIZE - 1,
                recorded->kernel + (recorded->kernel[0] == '"'));
    step->kernel[strcspn(step->kernel, "\"")] = '\0';
    text_make_safe_line(step->kernel);
    if (!sizes_read(recorded->global, &global_list, &globals, geometry->global, fault) ||
        !sizes_read(recorded->local, &local_list, &locals, geometry->local, fault))
        return false;
    geometry->dimensions = MAX_OF(1, MAX_OF(globals, locals));
    geometry_round_up(geometry);
    return true;
}

static bool step_read(const struct recorded_step *recorded, const struct plan *plan,
                      struct step *step, struct finding *fault)
{
    const struct recorded_value *values = recorded->values;
    *step = (struct step){STEP_LAUNCH, .line = line_read(recorded->line)};
    if (recorded->kind != STEP_COPY && recorded->kind != STEP_FILL)
        return launch_read(recorded, step, fault);
    step->kind = (enum step_kind)recorded->kind;
    step->value = values[1].real;
    if (step->kind == STEP_FILL && values[1].kind != ARGUMENT_SCALAR)
        return fault_describe(fault, "SGEMM_FILL takes a buffer, how many floats, and a number.");
    return buffer_read(&values[0], plan, &step->to, fault) &&
           (step->kind == STEP_FILL || buffer_read(&values[1], plan, &step->from, fault)) &&
           bytes_read(values[2].whole, &step->bytes, fault);
}

bool host_plan_read(const struct host_record *record, struct shape shape, const struct unit *unit,
                    const struct limits *limits, struct plan *plan, struct finding *fault)
{
    *fault = (struct finding){.kind = FINDING_BAD_PLAN, .shape = shape};
    plan_init(plan, shape);
    if (!step_count_check((size_t)record->step_count, limits, fault) ||
        !scratch_read(record, unit, plan, fault))
        return false;
    for (size_t i = 0; i < (size_t)record->step_count; i++)
        if (!step_read(&record->steps[i], plan, &plan->steps[plan->step_count++], fault)) {
            finding_name_step(fault, plan, i, unit);
            return false;
        }
    return plan_check(plan, unit, limits, fault);
}

static enum argument_kind kind_wanted(const struct parameter *parameter)
{
    if (parameter->space == SPACE_PRIVATE)
        return ARGUMENT_SCALAR;
    return parameter->space == SPACE_LOCAL ? ARGUMENT_LOCAL : ARGUMENT_BUFFER;
}

/* Says what each argument needs, as the fault's detail. */
static void parameters_list(const struct binder *binder)
{
    static const char *const needs[] = {[ARGUMENT_BUFFER] = "A, B, C or scratch",
                                        [ARGUMENT_SCALAR] = "a number",
                                        [ARGUMENT_LOCAL] = "SGEMM_LOCAL_BYTES(bytes)"};
    for (size_t i = 0; i < binder->signature->parameter_count; i++) {
        const struct parameter *parameter = &binder->signature->parameters[i];
        buffer_printf(binder->detail, "%2zu  %s %s: %s\n", i + 1, parameter->type, parameter->name,
                      needs[kind_wanted(parameter)]);
    }
}

static bool argument_bind(struct binder *binder, const struct recorded_value *value, size_t place,
                          struct plan *plan, struct step *step)
{
    const struct parameter *parameter = &binder->signature->parameters[place];
    size_t buffer;
    if (value->kind != (int32_t)kind_wanted(parameter)) {
        parameters_list(binder);
        return fault_describe(
            binder->fault,
            "Argument %zu, %s, is given the wrong kind of thing. The kernel takes:", place + 1,
            parameter->name);
    }
    if (value->kind == ARGUMENT_SCALAR)
        return binder_give_scalar(binder, step, place, (struct scalar){value->whole, value->real});
    if (value->kind == ARGUMENT_BUFFER) {
        if (!buffer_read(value, plan, &buffer, binder->fault))
            return false;
        plan->buffers[buffer].holds_integers |= !binder_points_to_floats(binder, place);
        return binder_give_buffer(binder, step, place, buffer);
    }
    if (value->whole < 1 || value->whole > LOCAL_BYTES_LARGEST)
        return fault_describe(
            binder->fault,
            "SGEMM_LOCAL_BYTES for %s comes to %lld at %s, but must be from 1 to %d.",
            parameter->name, (long long)value->whole, shape_shown(plan->shape).text,
            LOCAL_BYTES_LARGEST);
    step->arguments[place] = (struct argument){ARGUMENT_LOCAL, .size = (size_t)value->whole};
    step->local_memory_bytes += (size_t)value->whole;
    return true;
}

static bool arguments_bind(struct binder *binder, const struct recorded_step *recorded,
                           struct plan *plan, struct step *step)
{
    if (!binder->signature->found) {
        char names[200];
        binder_list_kernels(binder, names, sizeof names);
        binder->fault->kind = FINDING_KERNEL_NOT_FOUND;
        return fault_describe(binder->fault, "There is no kernel named %s. The file has: %s.",
                              step->kernel, *names ? names : "none");
    }
    if (!binder_start(binder, step))
        return false;
    if (recorded->value_count != (int64_t)step->argument_count) {
        parameters_list(binder);
        return fault_describe(binder->fault,
                              "SGEMM_LAUNCH gives %lld arguments after the two sizes, but the "
                              "kernel takes %zu:",
                              (long long)recorded->value_count, step->argument_count);
    }
    for (size_t i = 0; i < step->argument_count; i++)
        if (!argument_bind(binder, &recorded->values[i], i, plan, step))
            return false;
    return true;
}

bool host_launch_bind(const struct host_record *record, size_t step,
                      const struct signature *signature, const struct unit *unit, struct plan *plan,
                      struct finding *fault, struct buffer *detail)
{
    *fault = (struct finding){.kind = FINDING_BAD_SIGNATURE, .shape = plan->shape};
    buffer_clear(detail);
    struct binder binder = {signature, unit->source, fault, .detail = detail};
    bool ok = arguments_bind(&binder, &record->steps[step], plan, &plan->steps[step]);
    if (!ok)
        finding_name_step(fault, plan, step, unit);
    return binder_finish(&binder, ok);
}
