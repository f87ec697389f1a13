#include "harness/infer/tracer.h"

#define FLOATS_IN_A_LINE 32

bool tracer_step(struct tracer *tracer, long count)
{
    tracer->steps_left -= count;
    tracer->work_left -= count;
    bool spent = tracer->steps_left < 0 || tracer->work_left < 0;
    tracer->trace.lost |= spent;
    return !spent;
}

static void cell_store(struct tracer *tracer, int array, int index)
{
    struct trace *trace = &tracer->trace;
    if (index >= 0 && index < tracer->arrays[array].size) {
        uint16_t *stamp = &tracer->stamps[tracer->arrays[array].first_stamp + index];
        if (*stamp == tracer->stamp)
            return;
        *stamp = tracer->stamp;
    }
    tracer->new_stores++;
    tracer->arrays[array].reached = MAX_OF(tracer->arrays[array].reached, index + 1);
    if (array != ARRAY_C)
        return;
    trace->lowest = trace->stored ? MIN_OF(trace->lowest, index) : index;
    trace->highest = trace->stored ? MAX_OF(trace->highest, index) : index;
    trace->stored++;
}

void tracer_access(struct tracer *tracer, struct value pointer, bool stores)
{
    int width = MIN_OF(pointer.stride, 16);
    if (!pointer.known || pointer.number > INT32_MAX - 32) {
        tracer->trace.lost |= stores && pointer.array == ARRAY_C;
        return;
    }
    if (pointer.array && pointer.array < ARRAY_C) {
        if (tracer->trace.read_count < READS_KEPT)
            tracer->trace.lines_read[tracer->trace.read_count++] =
                pointer.number / FLOATS_IN_A_LINE * ARRAY_C + pointer.array;
        return;
    }
    if (pointer.array > ARRAY_C &&
        (pointer.number < 0 || pointer.number + width > tracer->arrays[pointer.array].size)) {
        tracer->trace.leaves_local = true;
        return;
    }
    for (int i = 0; stores && pointer.array && i < width; i++)
        cell_store(tracer, pointer.array, (int)pointer.number + i);
}

struct variable *variable_find(struct tracer *tracer, const struct token *name)
{
    for (size_t i = tracer->variable_count; i-- > 0;)
        if (token_equal(tracer->variables[i].name, name))
            return &tracer->variables[i];
    return NULL;
}

void variable_set(struct variable *variable, struct value value)
{
    if (value.array && variable->stride) {
        value.stride = variable->stride;
        value.rank = 0;
    }
    variable->value = variable->real && !value.array ? (struct value){0} : value;
}

void variable_add(struct tracer *tracer, struct variable variable)
{
    variable_set(&variable, variable.value);
    if (tracer->variable_count < VARIABLES_MOST)
        tracer->variables[tracer->variable_count++] = variable;
}
